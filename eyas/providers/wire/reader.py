"""What reading any protocol's stream has in common. Bytes go in and events come out; there is no I/O."""

from abc import ABC, abstractmethod
from typing import Any

import msgspec

from eyas.conversations.blocks import Text, Thinking, ToolCall, new_call_id
from eyas.conversations.outcome import StopReason, Usage
from eyas.providers.events import Event
from eyas.providers.failures import ProviderError
from eyas.providers.registry import Quirks
from eyas.providers.wire.framing import MAX_PAYLOAD_BYTES, Lines, PayloadTooLarge, ServerSentEvents
from eyas.providers.wire.prompt import sealed

MAX_ANSWER_CHARACTERS = 16 * 2**20
# Of all that comes, since a call's arguments and a thought's signature are no part of the answer's text.
MAX_STREAM_BYTES = 128 * 2**20
_QUOTED_BYTES = 300
# More than a turn may make, so whatever is dropped would not have run.
MAX_CALLS = 128
MAX_DEPTH = 32
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError, OverflowError)


def _is_deeper(value: Any, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    return depth == 0 or any(
        _is_deeper(inner, depth - 1) for inner in (value.values() if isinstance(value, dict) else value)
    )


class Reader(ABC):
    framing: type[Lines] = ServerSentEvents
    # Gateways add "[DONE]" to other protocols too, where it proves nothing.
    ends_at_done = False

    def __init__(self, quirks: Quirks, model: str) -> None:
        self.quirks, self.model = quirks, model
        # Nothing more is to come: the protocol's last event, or an error, has been read.
        self.over = False
        self.stop_reason: StopReason | None = None
        self.error: ProviderError | None = None
        # The newest totals, until they are passed on.
        self.usage: Usage | None = None
        self._framing = self.framing()
        self._events: list[Event] = []
        # The run of text or thinking that this read has brought so far.
        self._pieces: list[str] = []
        self._thinking = False
        self._calls: list[ToolCall] = []
        self._characters = self._bytes = 0
        self._beginning = b""
        self._understood = False

    @abstractmethod
    def read(self, payload: bytes) -> None:
        """Take in one JSON payload, by way of the methods below."""

    def conclude(self) -> None:  # noqa: B027
        """Hand over whatever was held back for the end of the stream."""

    def take_usage(self) -> Usage | None:
        usage, self.usage = self.usage, None
        return usage

    def feed(self, data: bytes) -> list[Event]:
        """One read's tokens come out as one event."""
        if len(self._beginning) < _QUOTED_BYTES:
            self._beginning += data[:_QUOTED_BYTES]
        try:
            self._read_all(self._framing.feed(data))
        except _UNREADABLE as error:
            detail = f"The stream holds something unreadable: {error}"
            self.fail(self._web_page() or ProviderError("other", "bad_stream", detail))
        except PayloadTooLarge:
            self.fail(ProviderError("other", "bad_stream", f"One event is over {MAX_PAYLOAD_BYTES:,} bytes."))
        events = self._take()
        if self._characters > MAX_ANSWER_CHARACTERS:
            self.fail(ProviderError("other", "bad_stream", f"Over {MAX_ANSWER_CHARACTERS:,} characters came."))
        self._bytes += len(data)
        if self._bytes > MAX_STREAM_BYTES:
            self.fail(ProviderError("other", "bad_stream", f"Over {MAX_STREAM_BYTES:,} bytes came."))
        return events

    def finish(self) -> list[Event]:
        """Call once, at the end. After it, there is either an `error` or a `stop_reason`."""
        try:  # noqa: SIM105
            self._read_all(self._framing.flush())
        except _UNREADABLE:
            pass  # Cut off in mid-event, which the missing ending shows.
        self.conclude()
        if self.error is None and not self.over and self.stop_reason is None:
            cut = ProviderError("incomplete", "stream_cut", "The stream ended before the answer did.", passing=True)
            self.error = self._web_page() or cut
        if self.error is None:
            self.stop_reason = self.stop_reason or "end_turn"
            # Calls count only in an answer that ended well; some servers end those with a plain stop.
            if self._calls and self.stop_reason in ("end_turn", "tool_use"):
                self.stop_reason = "tool_use"
                for call in self._calls:
                    self.emit(call)
        return self._take()

    def say(self, text: str) -> None:
        if self._thinking:
            self._end_run()
            self._thinking = False
        self._pieces.append(text)

    def think(self, text: str) -> None:
        if not self._thinking:
            self._end_run()
            self._thinking = True
        self._pieces.append(text)

    def emit(self, event: Event) -> None:
        self._end_run()
        self._events.append(event)

    def end_thought(self, replay: Any) -> None:
        """`replay` is what the provider wants back with it."""
        self.emit(Thinking("", sealed(self.model, replay)))

    def call(self, call_id: str | None, name: str, arguments: str | dict[str, Any], replay: Any = None) -> None:
        """A whole tool call. Arguments that are no JSON object are kept as they came, never mended."""
        if len(self._calls) >= MAX_CALLS:
            return
        if not call_id or any(call.id == call_id for call in self._calls):
            call_id = new_call_id()
        replay = None if replay is None else sealed(self.model, replay)
        try:
            if isinstance(arguments, str):
                arguments = msgspec.json.decode(arguments.strip() or "{}", type=dict[str, Any] | None) or {}
            malformed = "(nested too deeply)" if _is_deeper(arguments, MAX_DEPTH) else None
        except (msgspec.DecodeError, RecursionError):
            malformed = str(arguments)
        self._calls.append(ToolCall(call_id, name, {} if malformed else dict(arguments), replay, malformed))  # type: ignore[arg-type]

    def fail(self, error: ProviderError) -> None:
        self.over, self.error = True, self.error or error

    def _read_all(self, payloads: list[bytes]) -> None:
        for payload in payloads:
            if self.over:
                return
            if payload == b"[DONE]":
                self.over = self.ends_at_done
            else:
                self.read(payload)
            self._understood = True

    def _end_run(self) -> None:
        if text := "".join(self._pieces):
            self._characters += len(text)
            self._events.append(Thinking(text) if self._thinking else Text(text))
        self._pieces.clear()

    def _take(self) -> list[Event]:
        self._end_run()
        events, self._events = self._events, []
        if usage := self.take_usage():
            events.append(usage)
        return events

    def _web_page(self) -> ProviderError | None:
        if self._understood or not self._beginning.lstrip().startswith(b"<"):
            return None
        quoted = self._beginning[:_QUOTED_BYTES].decode(errors="replace")
        return ProviderError("other", "not_an_api", f"The address serves a web page, not an API: {quoted}")


def usage_of(
    prompt: int | None,
    output: int | None,
    read: int | None = None,
    written: int | None = None,
    reasoning: int | None = None,
) -> Usage | None:
    """From a prompt count that includes the cached tokens. Zeros are a placeholder, not a report."""
    if not prompt and not output:
        return None
    read, written = read or 0, written or 0
    return Usage(max(0, (prompt or 0) - read - written), output or 0, read, written, reasoning or 0)
