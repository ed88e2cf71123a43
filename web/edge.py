"""What every request passes before Quart sees it, sockets included."""

from collections.abc import Callable
from typing import Any

import msgspec
import trio

from eyas.config import Server
from eyas.errors import Refusal
from eyas.security.hosts import refusal_for

# How long the rest of a refused upload is read and dropped. Hanging up on it would hide the refusal.
LINGER = 5.0

# In the scope of a request that changes something: an event that is set when its handler has ended.
CHANGE_MADE = "eyas.change_made"
_ON_EVERY_RESPONSE = [(b"x-content-type-options", b"nosniff"), (b"referrer-policy", b"same-origin")]


class Edge:
    def __init__(self, app: Callable[..., Any], server: Server) -> None:
        self._app, self._server, self._base = app, server, server.base_path

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # A proxy may pass the sub-path on or take it off, and programs on this host leave it out.
        if self._base and f"{scope['path']}/".startswith(f"{self._base}/"):
            scope["path"] = scope["path"].removeprefix(self._base) or "/"
        headers = dict(scope["headers"])
        origin = headers[b"origin"].decode("latin-1") if b"origin" in headers else None
        refusal = refusal_for(self._server, headers.get(b"host", b"").decode("latin-1"), origin)
        if scope["type"] == "websocket":
            await (_refuse(refusal, send, "websocket.") if refusal else self._app(scope, receive, send))
            return
        exchange = _Exchange(scope, receive, send)
        await (_refuse(refusal, exchange.send) if refusal else self._app(scope, exchange.receive, exchange.send))
        await exchange.finish()


class _Exchange:
    """Holds a response's end back until Quart has returned, because quart-trio cancels the clean-up
    that Hypercorn does on it, and the connection would then never close."""

    def __init__(self, scope: Any, receive: Any, send: Any) -> None:
        self._scope, self._receive, self._send = scope, receive, send
        self._body_is_open = True
        self._ending: Any = None

    async def receive(self) -> Any:
        message = await self._receive()
        if message["type"] == "http.disconnect" and not self._body_is_open and CHANGE_MADE in self._scope:
            # Quart cancels the handler at this news, and half a change is worse than none or all of it.
            await self._scope[CHANGE_MADE].wait()
        self._body_is_open = message.get("more_body", False)
        return message

    async def send(self, message: Any) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message["headers"], *_ON_EVERY_RESPONSE]
        elif not message.get("more_body"):
            self._ending = message
            return
        await self._send(message)

    async def finish(self) -> None:
        if self._body_is_open:
            with trio.move_on_after(LINGER):
                while self._body_is_open:
                    await self.receive()
        if self._body_is_open:
            # Hypercorn reports the close through the queue that the upload keeps full.
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._drop_everything)
                await self._send(self._ending)
                nursery.cancel_scope.cancel()
        elif self._ending is not None:
            await self._send(self._ending)

    async def _drop_everything(self) -> None:
        while True:
            await self._receive()


async def _refuse(refusal: Refusal, send: Any, prefix: str = "") -> None:
    body = msgspec.json.encode(refusal.body())
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": f"{prefix}http.response.start", "status": refusal.status, "headers": headers})
    await send({"type": f"{prefix}http.response.body", "body": body, "more_body": False})
