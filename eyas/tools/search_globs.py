"""Glob patterns. Given to ripgrep they would override .gitignore, so they are matched here."""

import re
from collections.abc import Callable

from eyas.tools.tool import ToolError

_TOKEN = re.compile(r"\*\*/|\*+|\[[!^]?+[^/][^]/]*+\]|\\.|.", re.DOTALL)
_SPECIAL = re.compile(r"[*?\[{\\]")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "?": "[^/]"}


def split_glob(pattern: str) -> tuple[str, str]:
    """The folder that a pattern names outright, and the pattern from there. With no slash, it is for any depth."""
    pattern += "**" if pattern.endswith("/") else ""
    if "/" not in pattern:
        return "", f"**/{pattern}"
    special = _SPECIAL.search(pattern)
    cut = pattern.rfind("/", 0, special.start() if special else None) + 1
    return pattern[:cut], pattern[cut:]


def matcher(pattern: str) -> Callable[[bytes], object]:
    """In linear time, whatever the pattern."""
    import re2

    depth, parts = 0, []
    for token in _TOKEN.findall(pattern):
        if token == "{" or (depth and token in ",}"):
            depth += {"{": 1, ",": 0, "}": -1}[token]
            parts.append({"{": "(?:", ",": "|", "}": ")"}[token])
        elif token[0] in "*?":
            parts.append(_WILDCARDS.get(token, "[^/]*"))
        elif token[0] == "[" and len(token) > 1:
            negated = token[1] in "!^"
            members = "".join(char if char == "-" else re2.escape(char) for char in token[1 + negated : -1])
            parts.append(f"[^{members}]" if negated else f"[{members}]")
        else:
            parts.append(re2.escape(token[-1]))
    options = re2.Options()
    options.log_errors = False
    try:
        # Not re2.compile, whose cache would keep every pattern's automaton alive.
        fullmatch: Callable[[bytes], object] = re2._Regexp("".join(parts).encode(), options).fullmatch
    except (re2.error, UnicodeError):
        raise ToolError("The glob is not valid. Check its braces and ranges, as in src/**/*.{js,ts}.") from None
    return fullmatch


def name_filter(pattern: str) -> list[str]:
    """Arguments that let ripgrep skip the files whose name alone rules them out."""
    name = pattern.rpartition("/")[2]
    if not re.fullmatch(r"(?:[\w.*-]|\{[\w.*-]++(?:,[\w.*-]++)*+\})++", name) or "**" in name:
        return []
    return [f"--type-add=wanted:{name}", "--type=wanted"]
