"""JSON as JavaScript and models write it."""

import json
import re
from collections.abc import Iterator
from typing import Any

# Whole pairs and escaped backslashes are matched too, so that no part of them is taken for a half.
_ESCAPES = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)
_THINKING = re.compile(r"<think>.*?(?:</think>|$)", re.DOTALL)


def without_half_pairs(data: bytes) -> bytes:
    """Half of a surrogate pair, which a string that was cut can end in, becomes U+FFFD."""
    return _ESCAPES.sub(lambda found: rb"\ufffd" if found[1] else found[0], data)


def objects_in(answer: str) -> Iterator[dict[str, Any]]:
    """Every whole object, nested ones too: models wrap JSON in prose and fences, and a cap cuts it off."""
    decoder, text = json.JSONDecoder(strict=False), _THINKING.sub("", answer)
    for brace in re.finditer(r"\{", text):
        try:
            yield decoder.raw_decode(text, brace.start())[0]
        except (ValueError, RecursionError):
            continue
