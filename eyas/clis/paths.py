"""Whether a CLI and the gate are sure to find the same files under a call's path and pattern."""

import itertools
import unicodedata
from typing import Any

_PATTERNS = {"grep": "glob", "glob": "pattern"}


def are_plain(name: str, arguments: dict[str, Any]) -> bool:
    """Of a call in common terms."""
    path, pattern = str(arguments.get("path", "")), str(arguments.get(_PATTERNS.get(name, ""), ""))
    # A CLI drops `link/..` without following the link.
    parts = itertools.dropwhile(lambda part: part in ("", ".", ".."), path.split("/"))
    leaves = pattern.startswith("/") or ".." in pattern
    return not (_is_dressed(path) or _is_dressed(pattern) or ".." in parts or leaves)


def _is_dressed(text: str) -> bool:
    """A CLI has another `~`, and may trim, unquote or normalise a path."""
    bare = unicodedata.normalize("NFC", text).strip().strip("\"'`\ufeff")
    return text != bare or text.startswith(("~", "@", "$", "file:")) or "\\" in text
