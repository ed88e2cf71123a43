"""JSON as JavaScript writes it."""

import re

# Whole pairs and escaped backslashes are matched too, so that no part of them is taken for a half.
_ESCAPES = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)


def without_half_pairs(data: bytes) -> bytes:
    """Half of a surrogate pair, which a string that was cut can end in, becomes U+FFFD."""
    return _ESCAPES.sub(lambda found: rb"\ufffd" if found[1] else found[0], data)
