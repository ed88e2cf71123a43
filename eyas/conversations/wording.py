"""How text is cut into words for the search over conversations, and how a match is shown.

Unlike recall from memory, it keeps every word and their order, since people search for what they remember reading.
"""

import re
import unicodedata
from bisect import bisect_right
from itertools import accumulate

from eyas.record import Record

# Further words of a query only narrow it, and each costs time.
MOST_WORDS = 12
_LEAD, _SNIPPET = 40, 170

# Accents, Hebrew points, Arabic vowel signs, the soft hyphen, joiners and emoji variants.
_IGNORED = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\xad\u200c\u200d\ufe0e\ufe0f]")
# Thai, Lao, Myanmar and Khmer. The wide scripts of East Asia have no spaces between words either.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
_EMOJI = range(0x1F000, 0x1FB00)
_PLAIN_LETTERS = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})


class _Folding(dict[int, str]):
    """For `str.translate`. One character at a time, so that a place in the result leads back to one in the text."""

    def __missing__(self, code: int) -> str:
        folded = _fold_one(chr(code))
        if code <= 0xFFFF or code in _EMOJI:
            self[code] = folded
        return folded


def _fold_one(character: str) -> str:
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", character).casefold()).translate(_PLAIN_LETTERS)
    if not bare:
        return ""
    kind = unicodedata.category(bare[0])
    # These tell C++ from C#, and 5% from $5. Markdown's own marks are left out.
    if bare in "#%&@" or (kind in ("Sm", "Sc", "So") and bare not in "|~"):
        return f" {bare[0]} " if not bare[0].isascii() else f" \u00a7{ord(bare[0])}\u00a7 "
    letters = "".join(one if unicodedata.category(one)[0] in "LMN" else " " for one in bare)
    stands_alone = unicodedata.east_asian_width(bare[0]) == "W" or _UNSPACED.match(bare)
    return f" {letters} " if stands_alone else letters


_FOLDING = _Folding()


def folded(text: str) -> str:
    """Its terms, with spaces between them. A term holds no ASCII but small letters and digits."""
    return unicodedata.normalize("NFC", text).translate(_FOLDING)


def phrases(query: str) -> list[list[str]]:
    """For each word of a query, the terms that have to follow one another. The last of them may be unfinished."""
    words = dict.fromkeys(tuple(folded(word).split()) for word in query.split())
    return [list(terms) for terms in words if terms][:MOST_WORDS]


class Stretch(Record, frozen=True):
    text: str
    is_match: bool


def snippet(text: str, wanted: list[list[str]]) -> list[Stretch]:
    """A line's worth of the text, from shortly before the first match."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    pattern = _pattern(wanted)
    first = _first_match(text, pattern)
    start = 0 if first <= _LEAD else text.find(" ", first - _LEAD, first) + 1 or first - _LEAD
    shown = "…" * (start > 0) + text[start : start + _SNIPPET] + "…" * (start + _SNIPPET < len(text))
    edges = [0, *(edge for span in _matches(shown, pattern) for edge in span), len(shown)]
    stretches = [Stretch(shown[edges[at] : edges[at + 1]], at % 2 == 1) for at in range(len(edges) - 1)]
    return [stretch for stretch in stretches if stretch.text]


def snippet_of_markdown(markdown: str, wanted: list[list[str]]) -> list[Stretch]:
    """Its source shows only where the match is in nothing else, as in a link's address."""
    # It takes long to load, and the index needs none of it.
    from eyas.conversations.plain_text import plain_around

    markdown = unicodedata.normalize("NFC", markdown)
    shown = snippet(plain_around(markdown, _first_match(markdown, _pattern(wanted))), wanted)
    return shown if any(stretch.is_match for stretch in shown) else snippet(markdown, wanted)


def _pattern(wanted: list[list[str]]) -> re.Pattern[str]:
    longest_first = sorted((" +".join(map(re.escape, terms)) for terms in wanted), key=len, reverse=True)
    return re.compile(f"(?<![^ ])(?:{'|'.join(longest_first) or '(?!)'})")


def _first_match(text: str, pattern: re.Pattern[str], step: int = 2000) -> int:
    """Places are traced back only within the step that holds it, since that is slow."""
    start = 0
    while start < len(text):
        piece = text[start : start + 2 * step]
        if pattern.search(piece.translate(_FOLDING)):
            return start + _matches(piece, pattern)[0][0]
        start = text.find(" ", start + step, start + step + _SNIPPET) + 1 or start + step
    return 0


def _matches(text: str, pattern: re.Pattern[str]) -> list[tuple[int, int]]:
    pieces = [_FOLDING[ord(character)] for character in text]
    ends = list(accumulate(map(len, pieces)))
    spans: list[tuple[int, int]] = []
    for match in pattern.finditer("".join(pieces)):
        start = max(bisect_right(ends, match.start()), spans[-1][1] if spans else 0)
        spans.append((start, bisect_right(ends, match.end() - 1) + 1))
    return spans
