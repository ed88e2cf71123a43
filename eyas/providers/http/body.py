"""Where an HTTP/1.1 body ends. Done by hand because h11's event per chunk costs nine times as much."""

from collections.abc import Mapping

_LONGEST_LINE = 8192


class BadFraming(Exception):
    pass


class SizedBody:
    """With no length, the body ends where the connection does."""

    def __init__(self, length: int | None) -> None:
        self._left = length
        self.ends_at_close = length is None
        self.complete = length == 0

    def feed(self, data: bytes) -> bytes:
        if self._left is not None:
            data = data[: self._left]
            self._left -= len(data)
            self.complete = self._left == 0
        return data


class ChunkedBody:
    ends_at_close = False

    def __init__(self) -> None:
        self.complete = False
        self._unfinished_line = b""
        self._left = 0
        self._in_trailer = False

    def feed(self, data: bytes) -> bytes:
        data = self._unfinished_line + data
        pieces, at, left, end = [], 0, self._left, len(data)
        while at < end and not self.complete:
            if left:
                piece = data[at : at + left]
                pieces.append(piece)
                at += len(piece)
                left -= len(piece)
                continue
            line_end = data.find(b"\n", at)
            if line_end < 0:
                break
            line, at = data[at:line_end].rstrip(), line_end + 1
            if self._in_trailer:
                self.complete = not line
            elif line:  # A blank one closes the chunk before.
                left = _chunk_size(line)
                self._in_trailer = left == 0
        self._left, self._unfinished_line = left, data[at:]
        if len(self._unfinished_line) > _LONGEST_LINE:
            raise BadFraming("a chunk's size line does not end")
        return b"".join(pieces)


def _chunk_size(line: bytes) -> int:
    try:
        size = int(line.partition(b";")[0], 16)
    except ValueError:
        size = -1
    if size < 0:
        raise BadFraming("a chunk has no size")
    return size


def body_of(status: int, headers: Mapping[str, str]) -> SizedBody | ChunkedBody:
    """h11 has checked both headers."""
    if status in (204, 304):
        return SizedBody(0)
    if "transfer-encoding" in headers:
        return ChunkedBody()
    return SizedBody(int(headers["content-length"]) if "content-length" in headers else None)
