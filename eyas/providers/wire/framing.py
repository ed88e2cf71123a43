"""Cuts a byte stream into JSON payloads. Nothing is decoded here, so a split character is never a problem."""

import msgspec

MAX_PAYLOAD_BYTES = 32 * 2**20

# The events that come once a token. Any other is read in the general way, which is slower.
_PLAIN_HEADS = {
    b"event: content_block_delta",
    b"event: response.output_text.delta",
    b"event: response.reasoning_text.delta",
    b"event: response.reasoning_summary_text.delta",
    b"event: response.function_call_arguments.delta",
}


class PayloadTooLarge(Exception):
    pass


class Lines:
    """The pieces between separators. A long piece costs time in step with its length, however it trickles in."""

    separator = b"\n"

    def __init__(self) -> None:
        self._unfinished = bytearray()

    def feed(self, data: bytes) -> list[bytes]:
        return [line for line in self._finished(data).split(self.separator) if line.strip()]

    def flush(self) -> list[bytes]:
        """What the stream ended on without a separator."""
        return self.feed(self.separator)

    def _finished(self, data: bytes) -> bytes:
        """All up to the last separator, which is left off."""
        if self._unfinished:
            self._unfinished += data
            if self._unfinished.find(self.separator, -len(data) - len(self.separator)) < 0:
                if len(self._unfinished) > MAX_PAYLOAD_BYTES:
                    self._unfinished.clear()
                    raise PayloadTooLarge
                return b""
            data = bytes(self._unfinished)
        finished, _, rest = data.rpartition(self.separator)
        self._unfinished = bytearray(rest)
        return finished


class ServerSentEvents(Lines):
    """The data of each event. Comments, and named events that carry no JSON object, are skipped."""

    separator = b"\n\n"

    def __init__(self) -> None:
        super().__init__()
        self._after_cr = False

    def feed(self, data: bytes) -> list[bytes]:
        if self._after_cr:
            data = data.removeprefix(b"\n")
        self._after_cr = data.endswith(b"\r")
        if b"\r" in data:
            # On bytes this cuts at CR, LF and CRLF only, in a third of the time that replacing takes.
            data = b"\n".join(data.splitlines()) + b"\n" * data.endswith((b"\r", b"\n"))
        events = self._finished(data)
        return _plain_payloads(events) or [*filter(None, map(_payload, events.split(self.separator)))]

    def flush(self) -> list[bytes]:
        self._after_cr = False
        return super().flush()


def _plain_payloads(events: bytes) -> list[bytes] | None:
    """In nearly every read, each event is one line of JSON, perhaps after a line that repeats its type."""
    lines = events.split(b"\n")
    heads = lines[::3] if lines[0] in _PLAIN_HEADS else []
    step = 3 if heads else 2
    payloads = [line[6:] for line in lines[step - 2 :: step] if line[:7] == b"data: {" or line == b"data: [DONE]"]
    is_plain = len(payloads) * step == len(lines) + 1 and _PLAIN_HEADS.issuperset(heads)
    return payloads if is_plain and not any(lines[step - 1 :: step]) else None


def _payload(event: bytes) -> bytes:
    event = event.lstrip().removeprefix(b"\xef\xbb\xbf").lstrip()
    if event.startswith(b"{"):
        return event  # The server ignored the wish for a stream, or reports an error without one.
    name, lines = b"message", []
    for line in event.split(b"\n"):
        field, _, value = line.partition(b":")
        if field == b"data":
            lines.append(value.removeprefix(b" "))
        elif field == b"event":
            name = value.strip()
    data = b"\n".join(lines).strip()
    if name == b"error" and b'"error"' not in data:
        return msgspec.json.encode({"type": "error", "error": {"message": data.decode(errors="replace")}})
    return data if name == b"message" or data.startswith(b"{") else b""
