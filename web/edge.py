"""What every request passes before Quart sees it, sockets included."""

import re
from typing import Any

import msgspec
from quart_trio import QuartTrio

from eyas.config import Server
from eyas.errors import Refusal
from eyas.security.hosts import refusal_for
from web.exchange import Exchange
from web.routes import json_response


class Edge:
    def __init__(self, app: QuartTrio, server: Server) -> None:
        self._app, self._server, self._base = app, server, server.base_path

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if not scope["path"].startswith("/"):
            scope["path"] = "/" + re.sub(r"^https?://[^/]*/?", "", scope["path"])
        # A proxy may pass the sub-path on or take it off, and programs on this host leave it out.
        if self._base and f"{scope['path']}/".startswith(f"{self._base}/"):
            scope["path"] = scope["path"].removeprefix(self._base) or "/"
        headers = dict(scope["headers"])
        origin = headers[b"origin"].decode("latin-1") if b"origin" in headers else None
        refusal = refusal_for(self._server, headers.get(b"host", b"").decode("latin-1"), origin)
        if scope["type"] == "http":
            answer = json_response(refusal.body(), refusal.status) if refusal else None
            await Exchange(self._app, scope).run(receive, send, answer)
        elif refusal:
            await _refuse_socket(refusal, send)
        else:
            await self._app(scope, receive, send)


async def _refuse_socket(refusal: Refusal, send: Any) -> None:
    body = msgspec.json.encode(refusal.body())
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "websocket.http.response.start", "status": refusal.status, "headers": headers})
    await send({"type": "websocket.http.response.body", "body": body, "more_body": False})
