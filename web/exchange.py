"""One HTTP request and its response, between Hypercorn and Quart.

quart-trio's own way takes one task more, and cancels Hypercorn's clean-up, so that a connection would never close.
"""

from typing import Any

import trio
from quart import Request, Response
from quart_trio.asgi import TrioASGIHTTPConnection

# How long the rest of a refused upload is read and dropped. Hanging up on it would hide the refusal.
LINGER = 5.0

# In the scope of a request that changes something: an event that is set when its handler has ended.
CHANGE_MADE = "eyas.change_made"
_ON_EVERY_RESPONSE = [(b"x-content-type-options", b"nosniff"), (b"referrer-policy", b"same-origin")]


class Exchange(TrioASGIHTTPConnection):
    async def run(self, receive: Any, send: Any, refusal: Response | None) -> None:
        request = self._create_request_from_scope(send)
        self._send, self._answering, self._uploaded = send, trio.CancelScope(), trio.Event()
        self._has_begun = self._is_answered = False
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._listen, request, receive)
            with self._answering:
                await self._send_response(self._pass_on, refusal or await self.app.handle_request(request))
                if not self._uploaded.is_set():
                    with trio.move_on_after(LINGER):
                        await self._uploaded.wait()
            if not self._answering.cancel_called:
                # Hypercorn answers this with the disconnect that ends the listening.
                await send({"type": "http.response.body"})

    async def _listen(self, request: Request, receive: Any) -> None:
        while (message := await receive())["type"] == "http.request":
            if not self._has_begun:
                request.body.append(message["body"])
            if not message["more_body"]:
                request.body.set_complete()
                self._uploaded.set()
        if not self._is_answered and self._uploaded.is_set() and CHANGE_MADE in self.scope:
            # Half a change is worse than none or all of it.
            await self.scope[CHANGE_MADE].wait()  # type: ignore[literal-required]
        self._answering.cancel()

    async def _pass_on(self, message: Any) -> None:
        if message["type"] == "http.response.start":
            self._has_begun = True
            message["headers"] += _ON_EVERY_RESPONSE
        elif not message["more_body"]:
            self._is_answered = True
            return
        await self._send(message)
