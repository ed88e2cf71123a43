"""Names for a server's tools that every provider takes, and that follow from the configuration alone."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

PREFIX = "mcp_"
LONGEST_NAME = 64
LONGEST_SLUG = 32
_ILLEGAL = re.compile(r"[^A-Za-z0-9_-]+")


def slug(server: str) -> str:
    server = unicodedata.normalize("NFKD", server)
    legal = _ILLEGAL.sub("-", "".join(letter for letter in server if not unicodedata.combining(letter))).strip("-")
    return legal if 0 < len(legal) <= LONGEST_SLUG else _with_digest(legal, server, LONGEST_SLUG)


def prefix(server: str) -> str:
    return f"{PREFIX}{slug(server)}_"


def all_of(server: str) -> str:
    """In an agent's list, it stands for every tool of the server."""
    return f"{prefix(server)}*"


def tool_name(server: str, tool: str, prefixes: Iterable[str] = ()) -> str:
    """`prefixes` are those of all servers: `b_c` of `a` must not pass for `c` of `a_b`."""
    own = prefix(server)
    name = own + _ILLEGAL.sub("_", tool)
    is_anothers = any(len(other) > len(own) and name.startswith(other) for other in prefixes)
    if name == own + tool and len(name) <= LONGEST_NAME and not is_anothers:
        return name
    return _with_digest(name, f"{own}\n{tool}", LONGEST_NAME)


def _with_digest(text: str, source: str, length: int) -> str:
    return f"{text[: length - 9]}-{hashlib.sha256(source.encode(errors='replace')).hexdigest()[:8]}".lstrip("-")
