"""The end of a terminal's output. A position counts bytes from its very beginning."""

import re

LIMIT = 2**20

# Such as the alternate screen, mouse reports and bracketed paste.
_MODE = re.compile(rb"\x1b\[\?(\d{1,4}(?:;\d{1,4}){0,15})([hl])")
_LONGEST_SEQUENCE = 256


class Scrollback:
    def __init__(self, limit: int = LIMIT) -> None:
        self._limit, self._kept = limit, bytearray()
        self._modes: dict[bytes, bytes] = {}
        self.start = 0

    @property
    def end(self) -> int:
        return self.start + len(self._kept)

    def add(self, data: bytes) -> None:
        self._kept += data
        if (cut := len(self._kept) - self._limit) > 0:
            # Before an escape sequence if one is near, so as not to cut it in two.
            if (sequence := self._kept.find(b"\x1b", cut, cut + _LONGEST_SEQUENCE)) == -1:
                sequence = self._kept.rfind(b"\x1b", max(0, cut - _LONGEST_SEQUENCE), cut)
            cut = cut if sequence == -1 else sequence
            for numbers, switch in _MODE.findall(bytes(self._kept[:cut])):
                self._modes.update(dict.fromkeys(numbers.split(b";"), switch))
            del self._kept[:cut]
            self.start += cut

    def read(self, position: int, size: int) -> bytes:
        return bytes(self._kept[position - self.start : position - self.start + size])

    def modes(self) -> bytes:
        """What the output that has been dropped had switched on or off."""
        return b"".join(b"\x1b[?%b%b" % mode for mode in self._modes.items())
