"""An HTTP/1.1 response from its bytes. With llhttp, since a token is a chunk and h11 takes 8 µs for each."""

from httptools import HttpParserError, HttpParserUpgrade, HttpResponseParser

# Of bytes in a row that bring no content: a head, a trailer, or a chunk's size line.
LONGEST_FRAMING = 256 * 2**10


class ResponseParser:
    def __init__(self) -> None:
        # Zero until the head is whole.
        self.status = 0
        # Names in lower case.
        self.headers: dict[str, str] = {}
        self.is_complete = self.keeps_alive = False
        # Why nothing more can be read. What came before it still counts.
        self.fault: str | None = None
        self._content: list[bytes] = []
        self._framing_bytes = 0
        self.on_body = self._content.append
        self._parser = HttpResponseParser(self)
        # Their danger is to a proxy, which passes on what it has read.
        self._parser.set_dangerous_leniencies(
            lenient_chunked_length=True, lenient_optional_cr_before_lf=True, lenient_spaces_after_chunk_size=True
        )

    @property
    def ends_at_close(self) -> bool:
        return "content-length" not in self.headers and "transfer-encoding" not in self.headers

    def feed(self, data: bytes) -> bytes:
        """Returns the content that these bytes bring."""
        try:
            self._parser.feed_data(data)
        except (HttpParserError, HttpParserUpgrade) as error:
            self.fault = str(error)
        content = b"".join(self._content)
        self._content.clear()
        self._framing_bytes = 0 if content else self._framing_bytes + len(data)
        if self._framing_bytes > LONGEST_FRAMING:
            self.fault = "its framing does not end"
        return content

    def on_message_begin(self) -> None:
        if self.is_complete:
            raise HttpParserError("a second response")
        self.headers.clear()

    def on_header(self, name: bytes, value: bytes) -> None:
        self.headers[name.decode("latin-1").lower()] = value.decode("latin-1").strip()

    def on_headers_complete(self) -> None:
        if (status := self._parser.get_status_code()) >= 200:
            self.status, self.keeps_alive = status, self._parser.should_keep_alive()

    def on_message_complete(self) -> None:
        self.is_complete = self.status != 0
