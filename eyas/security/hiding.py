"""Takes secrets out of what another program says."""

import json
from collections.abc import Iterable
from os.path import commonprefix
from urllib.parse import quote

# So much of a secret's beginning or end is no coincidence.
SHORTEST_PIECE = 12


def hidden(text: str, secrets: Iterable[str], mark: str, *, may_be_cut: bool = False) -> str:
    """Also where they are escaped for JSON or for an address, and with `may_be_cut` where one end is missing."""
    # The longest first, since one may be part of another.
    forms = sorted({form for secret in secrets for form in _forms(secret)}, key=len, reverse=True)
    for form in forms:
        text = text.replace(form, mark)
    for form in forms if may_be_cut else ():
        text = _without_beginnings(text, form, mark)
        text = _without_beginnings(text[::-1], form[::-1], mark[::-1])[::-1]
    return text


def _forms(secret: str) -> tuple[str, ...]:
    in_json = json.dumps(secret)[1:-1]
    return secret, in_json, in_json.replace("/", "\\/"), quote(secret, safe="", errors="replace")


def _without_beginnings(text: str, secret: str, mark: str) -> str:
    first, *after = text.split(secret[:SHORTEST_PIECE])
    rest = secret[SHORTEST_PIECE:]
    return mark.join([first, *(part.removeprefix(commonprefix([part, rest])) for part in after)])  # noqa: RUF071
