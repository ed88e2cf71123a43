"""The user's own patterns. RE2 runs them, so none can backtrack."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

MAX_LENGTH = 1000
_MAX_INSTRUCTIONS = 10_000
# One search is linear, but `a*b|a` reads to the text's end for each of its matches. So after this many
# matches the next is first looked for in a window.
_UNBOUNDED_SEARCHES = 64
_WINDOW = 4096


def problem_with(pattern: str) -> str | None:
    if not 0 < len(pattern) <= MAX_LENGTH:
        return f"Give a regular expression of up to {MAX_LENGTH:,} characters."
    import re2

    try:
        compiled = _compiled(pattern)
    except UnicodeError:
        return "This is not valid text."
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")
        return f"RE2 does not take this expression ({reason}). It has no lookaround and no backreferences."
    if compiled.programsize > _MAX_INSTRUCTIONS:
        return "This expression is too large. Use smaller repeat counts."
    if compiled.search(b""):
        return "This expression matches the empty text. Use + instead of *."
    return None


def matches(pattern: str, text: str) -> Iterator[tuple[int, int]]:
    # On bytes, as RE2 would encode a `str` again for each search.
    data = text.encode(errors="replace")
    byte = character = 0
    for start, end in _byte_spans(_compiled(pattern), data):
        first = character + len(data[byte:start].decode(errors="ignore"))
        byte, character = end, first + len(data[start:end].decode(errors="ignore"))
        yield first, character


def _byte_spans(compiled: Any, data: bytes) -> Iterator[tuple[int, int]]:
    position = searches = 0
    while position < len(data):
        searches += 1
        match = compiled.search(data, position, position + _WINDOW) if searches > _UNBOUNDED_SEARCHES else None
        if match is None or match.end() > position + _WINDOW // 2:
            match = compiled.search(data, position)
        if match is None:
            return
        start, end = match.span()
        if end > start:
            yield start, end
        position = max(end, start + 1)


@lru_cache(maxsize=128)
def _compiled(pattern: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.max_mem = 2 << 20
    return re2.compile(pattern.encode(), options)
