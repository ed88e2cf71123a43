"""Passes a terminal's model calls on with the admin's key, which so never enters its sandbox."""

import re
import secrets
from collections.abc import AsyncGenerator, Mapping

from actors.context import Context
from eyas.clis.opencode import PROFILE
from eyas.errors import Refusal
from eyas.providers.failures import ProviderError
from eyas.providers.http.messages import HttpRequest
from eyas.terminal.opencode import OWN_SERVICE

# Nothing else that the key may be good for, such as making other keys.
_MODEL_CALL = re.compile(r"chat/completions|responses|messages|models/[\w.-]+:(?:streamG|g)enerateContent")
_KEY_HEADERS = ("authorization", "x-api-key", "x-goog-api-key")
_PASSED_HEADERS = ("anthropic-", "x-opencode-", "accept", "user-agent")


def request_for(context: Context, path: str, query: str, headers: Mapping[str, str]) -> HttpRequest:
    """Header names are in lower case."""
    name = next((name for name in _KEY_HEADERS if name in headers), "")
    sent = headers.get(name, "").removeprefix("Bearer ")
    if not any(
        secrets.compare_digest(sent.encode(), one.relay_secret.encode()) for one in context.clis.terminals.values()
    ):
        raise Refusal(401, "bridge_secret", "This is not the secret of a running terminal.")
    entry = context.directory.entry(PROFILE.id)
    if not (entry.api_key and entry.enabled):
        raise Refusal(403, "terminal_needs_key", "Enable OpenCode and give it a key, under Providers.")
    if not _MODEL_CALL.fullmatch(path):
        raise Refusal(404, "not_found", "Only model calls are passed on.")
    passed = {key: value for key, value in headers.items() if key.startswith(_PASSED_HEADERS)}
    passed |= {name: headers[name].replace(sent, entry.api_key), "accept-encoding": "identity"}
    url = f"{(entry.settings.base_url or OWN_SERVICE).rstrip('/')}/{path}"
    return HttpRequest(f"{url}?{query}" if query == "alt=sse" else url, passed)


async def answer(context: Context, request: HttpRequest, body: bytes) -> AsyncGenerator[bytes, None]:
    """First the media type, and then the body. Up to the first, a failure is a Refusal that OpenCode can show."""
    has_begun = False
    try:
        async with context.http.open(HttpRequest(request.url, request.headers, body)) as response:
            has_begun = True
            yield response.headers.get("content-type", "application/json").encode()
            while data := await response.read():
                yield data
    except ProviderError as error:
        if not has_begun:
            detail = error.without(context.directory.entry(PROFILE.id).api_key).detail
            # OpenCode tries again after the first of these, and not after the second.
            status = 503 if error.passing else 400
            raise Refusal(status, error.code, detail, error={"message": detail, "code": error.code}) from None
