"""JSON as JavaScript and models write it."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

# Whole pairs and escaped backslashes are matched too, so that no part of them is taken for a half.
_ESCAPE = r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f].."
_IN_TEXT, _IN_BYTES = re.compile(_ESCAPE, re.IGNORECASE), re.compile(_ESCAPE.encode(), re.IGNORECASE)
_THINKING = re.compile(r"<think>.*?(?:</think>|$)", re.DOTALL)
# Each try that fails takes time in step with the whole text.
MOST_OBJECTS = 1000


def without_half_pairs(data: bytes) -> bytes:
    """Half of a surrogate pair, which a string that was cut can end in, becomes U+FFFD."""
    return _IN_BYTES.sub(lambda found: found[1] or rb"\ufffd", data)


def half_pairs_dropped(source: str) -> str:
    """JSON can spell half of an emoji, which no UTF-8 can hold."""
    return _IN_TEXT.sub(r"\1", source)


def objects_in(answer: str) -> Iterator[dict[str, Any]]:
    """Every whole object, nested ones too: models wrap JSON in prose and fences, and a cap cuts it off."""
    decoder, text = json.JSONDecoder(strict=False), half_pairs_dropped(_THINKING.sub("", answer))
    for brace in islice(re.finditer(r'\{\s*["}]', text), MOST_OBJECTS):
        try:
            yield decoder.raw_decode(text, brace.start())[0]
        except (ValueError, RecursionError):
            continue


def map_strings(value: Any, change: Callable[[str], str], *, keys_too: bool = False) -> Any:
    if isinstance(value, dict):
        return {
            change(key) if keys_too else key: map_strings(inner, change, keys_too=keys_too)
            for key, inner in value.items()
        }
    if isinstance(value, list | tuple):
        return [map_strings(inner, change, keys_too=keys_too) for inner in value]
    return change(value) if isinstance(value, str) else value


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from strings_in(inner)
