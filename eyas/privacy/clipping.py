"""Shortens text that is still to pass the privacy scan."""

import re

from eyas.privacy.policy import Policy
from eyas.privacy.scan import scan

# The characters that must be known on the far side of a cut: enough for any value, and for the keyword before it.
CONTEXT = 400
CONTEXT_BYTES = 4 * CONTEXT
MORE = " […]"
_WORD_SO_FAR = re.compile(r"[!-~]{0,80}$")
_REST_OF_WORD = re.compile(r"(?<=[!-~])[!-~]{1,80}")
_START_OF_VALUE = re.compile(r"\S*\d|\S*\Z")
_EVERY_TYPE = Policy()


def clipped(text: str, length: int) -> str:
    """The head, and a mark if there was more."""
    return text if len(text) <= length else head(text, length).rstrip() + MORE


def head(text: str, length: int) -> str:
    """Never ends in a word, a number or an address: half of one is recognised as nothing, and would go out unmasked."""
    if len(text) <= length:
        return text
    if word := _WORD_SO_FAR.search(text, max(0, length - 80), length):
        length = word.start()
    spans = _values(text, length - CONTEXT, length + CONTEXT)
    return text[: next((start for start, end in spans if start < length < end), length)]


def tail(text: str, length: int) -> str:
    """The same for the end. A value whose keyword is cut off goes too, since nothing would recognise it."""
    if (cut := len(text) - length) <= 0:
        return text
    if word := _REST_OF_WORD.match(text, cut):
        cut = word.end()
    while True:
        stop = cut + 2 * CONTEXT
        near = {(start, end) for start, end in _values(text, cut - CONTEXT, stop) if cut < end <= cut + CONTEXT}
        if not (lost := near.difference(_values(text, cut, stop))):
            return text[cut:]
        cut = max(end for _, end in lost)


def head_within(text: str, size: int) -> str:
    """`size` is in bytes of UTF-8."""
    return head(text, len(text[:size].encode(errors="replace")[:size].decode(errors="ignore")))


def tail_within(text: str, size: int) -> str:
    return tail(text, len(text[-size:].encode(errors="replace")[-size:].decode(errors="ignore")))


def broken_off(text: str) -> str:
    """For a text whose rest is unknown: without what could be the beginning of a value."""
    value = _START_OF_VALUE.search(text, max(len(text) - 80, text.rfind("\n") + 1))
    return head(text, value.start()) if value else text


def _values(text: str, start: int, stop: int) -> list[tuple[int, int]]:
    start = max(0, start)
    return [(start + finding.start, start + finding.end) for finding in scan(text[start:stop], _EVERY_TYPE)]
