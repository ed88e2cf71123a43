"""Keeps what a server was given in confidence out of what it says."""

import json
import re

from eyas.mcp.servers import Server

# Anything shorter would turn up in ordinary text.
SHORTEST = 8
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASS|PWD|CREDENTIAL|AUTH(?!OR(?!I))|COOKIE|DSN|(?:^|_)PAT$", re.IGNORECASE)
_NAMES_A_PLACE = re.compile(r"(?:^PWD|FILE|PATH|DIR)$", re.IGNORECASE)
_PLAIN_HEADERS = ("accept", "content-type", "user-agent")
_AFTER_SCHEME = re.compile(r"""\b(?:bearer|basic) +([^\s"']+)""", re.IGNORECASE)
_PASSWORD_IN_URL = re.compile(r"://[^/:@\s]*:([^/@\s]+)@")


def without_secrets(server: Server, text: str, *, failed: bool = True) -> str:
    """A failure loses every variable's value. A success keeps those that look like no secret, such as paths."""
    secrets = {server.api_key or "", (server.oauth_client and server.oauth_client.client_secret) or ""}
    secrets |= {value for name, value in server.env.items() if failed or _looks_secret(name)}
    secrets |= {value for name, value in server.headers.items() if name.lower() not in _PLAIN_HEADERS}
    for setting in (server.url or "", *server.args, *server.env.values(), *server.headers.values()):
        secrets.update(_AFTER_SCHEME.findall(setting), _PASSWORD_IN_URL.findall(setting))
    forms = {form for one in secrets if len(one) >= SHORTEST for form in (one, json.dumps(one)[1:-1])}
    # One may be part of another.
    for form in sorted(forms, key=len, reverse=True):
        text = text.replace(form, "[hidden]")
    return text


def _looks_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(name)) and not _NAMES_A_PLACE.search(name)
