"""A remote server, over Streamable HTTP or the older HTTP with SSE, as a transport for the SDK."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

import httpx2
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from actors.context import Context
from actors.mcp import oauth
from actors.mcp.failures import MAX_MESSAGE_BYTES, TOO_LARGE, HttpFailure, Lose
from actors.mcp.table import Link
from eyas import __version__
from eyas.addresses import is_loopback
from eyas.json_text import without_half_pairs
from eyas.mcp.inventory import McpFailure

# A call may be silent for long. Its turn has the limit for that.
TIMEOUT = httpx2.Timeout(30.0, read=None)
# Saying goodbye must not hold up a stop.
GOODBYE_TIMEOUT = httpx2.Timeout(0.7)


@asynccontextmanager
async def remote(context: Context, link: Link, lose: Lose, *, older: bool) -> AsyncIterator[tuple[Any, Any]]:
    server, url = link.server, link.server.url or ""
    parts = urlsplit(url)
    is_local = is_loopback(parts.hostname or "")
    # Tokens are not sent in the clear.
    signs_in = not server.has_key and not parts.username and (parts.scheme == "https" or is_local)
    headers = httpx2.Headers({"user-agent": f"eyas/{__version__}", "accept-encoding": "identity"})
    headers.update(server.headers)
    if server.api_key:
        headers["authorization"] = f"Bearer {server.api_key}"

    async def on_request(request: httpx2.Request) -> None:
        if request.method == "DELETE":
            request.extensions["timeout"] = GOODBYE_TIMEOUT.as_dict()

    async def on_response(response: httpx2.Response) -> None:
        status, kind = response.status_code, response.headers.get("content-type", "").lower()
        if failure := _refused(response, signs_in=signs_in, older=older):
            if older:
                # That transport would leave the request waiting.
                lose(failure)
            raise HttpFailure(failure)
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        if not kind.startswith("text/event-stream"):
            response.stream = _Watched(response.stream, MAX_MESSAGE_BYTES, lambda: None)
        elif older and status == 200:
            ended = McpFailure("mcp_connection_lost", "The server's stream of events ended.", may_have_run=True)
            response.stream = _Watched(response.stream, None, lambda: lose(ended))
        if response.headers.get("content-encoding", "identity") == "identity":
            response.stream = _Mended(response.stream)

    def client(*_: Any, **__: Any) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(
            headers=headers,
            timeout=TIMEOUT,
            auth=oauth.tokens_of(context, link) if signs_in else None,
            event_hooks={"request": [on_request], "response": [on_response]},
            trust_env=not is_local or parts.scheme == "https",
        )

    if older:
        async with sse_client(url, httpx_client_factory=client, max_sse_event_size=MAX_MESSAGE_BYTES) as streams:
            yield streams
        return
    async with (
        client() as http,
        streamable_http_client(
            url, http_client=http, max_sse_event_size=MAX_MESSAGE_BYTES, keep_open_on_network_error=True
        ) as streams,
    ):
        yield streams


def _refused(response: httpx2.Response, *, signs_in: bool, older: bool) -> McpFailure | None:
    """Other statuses are the SDK's to read: it tells a server's protocol revision by them."""
    status = response.status_code
    if status == 401 and not signs_in:
        return McpFailure("mcp_key_refused", "The server refused the key, or wants one (HTTP 401).")
    if status in (429, 502, 503, 504) or (older and status >= 400 and status not in (401, 403)):
        return McpFailure(
            "mcp_http_error", f"The server answered with HTTP {status}.", may_have_run=status in (502, 504)
        )
    return None


class _Mended(httpx2.AsyncByteStream):
    """It passes on whole lines, since a piece may end in the middle of a pair."""

    def __init__(self, body: httpx2.AsyncByteStream) -> None:
        self._body, self._pieces, self._held = body, aiter(body), bytearray()

    def __aiter__(self) -> "_Mended":
        return self

    async def __anext__(self) -> bytes:
        rest = b""
        while len(self._held) <= MAX_MESSAGE_BYTES and (piece := await anext(self._pieces, None)) is not None:
            if end := max(piece.rfind(b"\n"), piece.rfind(b"\r")) + 1:
                self._held += piece[:end]
                rest = piece[end:]
                break
            self._held += piece
        lines, self._held = bytes(self._held), bytearray(rest)
        if not lines:
            raise StopAsyncIteration
        return without_half_pairs(lines)

    async def aclose(self) -> None:
        await self._body.aclose()


class _Watched(httpx2.AsyncByteStream):
    def __init__(self, body: httpx2.AsyncByteStream, limit: int | None, on_end: Callable[[], None]) -> None:
        self._body, self._limit, self._on_end = body, limit, on_end
        self._pieces, self._size = aiter(body), 0

    def __aiter__(self) -> "_Watched":
        return self

    async def __anext__(self) -> bytes:
        try:
            piece = await anext(self._pieces)
        except (StopAsyncIteration, httpx2.RequestError):
            self._on_end()
            raise
        self._size += len(piece)
        if self._limit is not None and self._size > self._limit:
            raise HttpFailure(McpFailure("mcp_too_large", TOO_LARGE, may_have_run=True))
        return piece

    async def aclose(self) -> None:
        await self._body.aclose()
