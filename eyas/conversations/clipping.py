"""Shortens text that is still to pass the privacy scan."""

import re

_LONGEST_VALUE = 80
_WORD = re.compile(r"[!-~]+\s*|.\s*", re.DOTALL)


def clipped(text: str, length: int) -> str:
    """Never inside a number or an address: half of one is recognised as nothing, and would go out unmasked."""
    if len(text) <= length:
        return text
    start = max(0, length - _LONGEST_VALUE)
    words = _WORD.findall(text, start, length)[:-1]
    while any(character.isdigit() for character in "".join(words[-2:])):
        words.pop()
    return (text[:start] + "".join(words)).rstrip() + " […]"
