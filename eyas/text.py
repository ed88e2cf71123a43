"""Small changes to text that many parts need."""

import io
import re
from collections.abc import Iterable

_QUOTES = ('""', "''", "``", "“”", "‘’", "„“", "«»")
_CONTROL_TO_SPACE = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


def one_line(text: str) -> str:
    return " ".join(text.translate(_CONTROL_TO_SPACE).split())


def split_lines(text: str) -> list[str]:
    """With their ends, and as grep and git count them. `str.splitlines` also breaks at form feeds and the like."""
    return io.StringIO(text, newline="\n").readlines()


def unquoted(text: str) -> str:
    """A pasted value comes with spaces and quotes."""
    text = text.strip()
    return text[1:-1].strip() if len(text) > 1 and text[0] + text[-1] in _QUOTES else text


def fenced(code: str, language: str) -> str:
    """A Markdown code block that nothing in it can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"


def with_plain_line_ends(text: str) -> str:
    return re.sub(r"\r\r\n|\r\n?", "\n", text)


def spliced(text: str, replacements: Iterable[tuple[int, int, str]]) -> str:
    """Each is a start, an end and what goes there, in order. With none, it is the very same string."""
    parts: list[str] = []
    position = 0
    for start, end, new in replacements:
        parts += (text[position:start], new)
        position = end
    return "".join((*parts, text[position:])) if parts else text


def fair_share(sizes: Iterable[float], room: float) -> float | None:
    """The size to cut the long ones to, so that the short ones stay whole. None where all fit."""
    rising = sorted(sizes)
    for index, size in enumerate(rising):
        if size > (share := room / (len(rising) - index)):
            return share
        room -= size
    return None
