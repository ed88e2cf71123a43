"""Shortens text that is still to pass the privacy scan."""

import re

from eyas.privacy.policy import Policy
from eyas.privacy.scan import scan

# Enough for any value, and for the keyword before it.
_AROUND = 200
_WORD_SO_FAR = re.compile(r"[!-~]{0,80}$")
_EVERY_TYPE = Policy()


def clipped(text: str, length: int) -> str:
    """Never inside a word, a number or an address: half of one is recognised as nothing, and would go out unmasked."""
    if len(text) <= length:
        return text
    if word := _WORD_SO_FAR.search(text, max(0, length - 80), length):
        length = word.start()
    start = max(0, length - _AROUND)
    for finding in scan(text[start : length + _AROUND], _EVERY_TYPE):
        if start + finding.start < length < start + finding.end:
            length = start + finding.start
    return text[:length].rstrip() + " […]"
