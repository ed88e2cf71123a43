"""The forms of a text that the detectors read. Each keeps every character at its offset."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from string import ascii_letters, digits
from typing import Any, TypeAlias

# Start, end, type and normalised value.
Hit: TypeAlias = tuple[int, int, str, str]

_SPACES = "\u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u200b\u202f\u205f\u2060\u3000"
_DASHES = "\u00ad\u2010\u2011\u2012\u2013\u2212"
_FULL_WIDTH = digits + ascii_letters + "@+-./()"
_EVEN = {
    **dict.fromkeys(map(ord, _SPACES), " "),
    **dict.fromkeys(map(ord, _DASHES), "-"),
    **{ord(character) + 0xFEE0: character for character in _FULL_WIDTH},
    **{zero + digit: str(digit) for zero in (0x0660, 0x06F0, 0x0966) for digit in range(10)},
}
_UNEVEN = re.compile(f"[{''.join(map(chr, _EVEN))}]")
_FOLD = bytes(ord(unicodedata.normalize("NFD", chr(byte).lower())[0]) for byte in range(256))

_GOES_ON = re.compile(rb"[a-z0-9_%]|[-./:][0-9]|-[a-z0-9]*[0-9]|,[0-9]{1,2}(?![0-9]) ?(?:eur|\$)")
_CAME_BEFORE = re.compile(rb"(?<=[a-z0-9_$])|(?<=[0-9][.:])|(?<=[a-z0-9][-/+])")
_OTHER_LABEL = re.compile(
    rb"(?<![a-z])(?:id|uid|order|invoice|tracking|ref|reference|serial|seed|isbn|sku|version|build|ticket|part"
    rb"|(?:bestell|rechnung|auftrag|artikel|kunden|sendung)[a-z]*|commande|facture)"
    rb"(?:[ _.-]?(?:number|no|nr|nummer))?[ :=#.\"']{1,5}\Z"
)


def evened(text: str) -> str:
    """With plain spaces, dashes and digits for their typographic, full-width, Arabic and Devanagari forms."""
    if not text.isascii():
        position = 0
        # Each round removes one kind for good, so the search reads the text once.
        while match := _UNEVEN.search(text, position):
            text, position = text.replace(match[0], _EVEN[ord(match[0])]), match.end()
    return text


def folded(even: str) -> bytes:
    """One byte a character: lower case, without accents, `$` for `€`, and `?` for what Latin-1 lacks."""
    data = even.replace("€", "$").encode("latin-1", "replace").translate(_FOLD)
    if b"\\" in data:
        # In JSON a value at the start of a line follows the letter n.
        data = data.replace(b"\\n", b" \n").replace(b"\\r", b" \r").replace(b"\\t", b" \t")
    return data


def compact(typed: bytes) -> str:
    return typed.translate(None, b" \t\r\n-./()+").upper().decode("latin-1")


def ends_at(data: bytes, end: int) -> bool:
    """False where a word, a decimal, a time or an id goes on."""
    return not _GOES_ON.match(data, end)


def stands_alone(data: bytes, start: int, end: int) -> bool:
    return not _CAME_BEFORE.match(data, start) and ends_at(data, end)


def named_otherwise(data: bytes, start: int) -> bool:
    """After "order" or "id", a number that fits by chance is just that."""
    return bool(_OTHER_LABEL.search(data, max(0, start - 32), start))


class Sieve:
    """An RE2 expression over folded text, compiled on first use.

    It reads hundreds of megabytes a second without the interpreter's lock, and each match then costs
    microseconds. So a sieve rules out as much as it can before Python sees it.
    """

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern

    @cached_property
    def _compiled(self) -> Any:
        import re2

        options = re2.Options()
        options.encoding = re2.Options.Encoding.LATIN1
        options.never_capture = True
        options.max_mem = 4 << 20
        return re2.compile(self._pattern.encode("latin-1"), options)

    def spans(self, data: bytes) -> Iterator[tuple[int, int]]:
        for match in self._compiled.finditer(data):
            yield match.span()

    def first(self, data: bytes, position: int) -> tuple[int, int] | None:
        match = self._compiled.search(data, position)
        return None if match is None else match.span()
