"""Keeps what a server was given in confidence out of what it says."""

import re
from collections.abc import Iterable

from eyas.mcp.servers import Server
from eyas.security.hiding import hidden

# Anything shorter would turn up in ordinary text.
SHORTEST = 8
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASS|PWD|CREDENTIAL|AUTH(?!OR(?!I))|COOKIE|DSN|(?:^|_)PAT$", re.IGNORECASE)
_NAMES_A_PLACE = re.compile(r"(?:^PWD|FILE|PATH|DIR)$", re.IGNORECASE)
_PLAIN_HEADERS = ("accept", "content-type", "user-agent")
_AFTER_SCHEME = re.compile(r"""\b(?:bearer|basic) +([^\s"']+)""", re.IGNORECASE)
_PASSWORD_IN_URL = re.compile(r"://[^/:@\s]*:([^/@\s]+)@")
# In a query, or after an option.
_NAMED_VALUE = re.compile(r"(?:[?&]| --)([\w-]+)[= ](?!--)([^&\s]+)")
_TOKEN = re.compile(r'"(?:access_token|refresh_token|client_secret)":\s*"([^"]+)"')
_MARK = "[hidden]"


def without_secrets(server: Server, text: str, *, failed: bool = True, tokens: Iterable[str] = ()) -> str:
    """A failure loses every variable's value. A success keeps those that look like no secret, such as paths."""
    secrets = {server.api_key or "", (server.oauth_client and server.oauth_client.client_secret) or "", *tokens}
    secrets |= {value for name, value in server.env.items() if _looks_secret(name)}
    secrets |= {value for name, value in server.headers.items() if name.lower() not in _PLAIN_HEADERS}
    for setting in (server.url or "", *server.args, *server.env.values(), *server.headers.values()):
        secrets.update(_AFTER_SCHEME.findall(setting), _PASSWORD_IN_URL.findall(setting))
    named = _NAMED_VALUE.findall(" ".join((server.url or "", *server.args)))
    secrets |= {value for name, value in named if _looks_secret(name)}
    text = hidden(text, _long(secrets), _MARK, may_be_cut=failed)
    return hidden(text, _long(server.env.values()), _MARK) if failed else text


def tokens_in(stored: str) -> list[str]:
    """Of what the SDK keeps of a sign-in."""
    return _TOKEN.findall(stored)


def _long(values: Iterable[str]) -> list[str]:
    return [value for value in values if len(value) >= SHORTEST]


def _looks_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(name)) and not _NAMES_A_PLACE.search(name)
