"""Small changes to text that many parts need."""

import io

_CONTROL_TO_SPACE = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


def one_line(text: str) -> str:
    return " ".join(text.translate(_CONTROL_TO_SPACE).split())


def split_lines(text: str) -> list[str]:
    """With their ends, and as grep and git count them. `str.splitlines` also breaks at form feeds and the like."""
    return io.StringIO(text, newline="\n").readlines()
