"""How much a websocket's client can make the daemon hold."""

import math
from typing import Any

import trio
from hypercorn.protocol import ws_stream
from quart import Websocket
from quart_trio.asgi import TrioASGIWebsocketConnection
from wsproto.events import Message

from web.exchange import LINGER

MOST_UNREAD = 48 * 2**20
# What keeping a message takes beside its content.
_EACH = 100
POLICY_VIOLATION = 1008


class SocketBuffer(ws_stream.WebsocketBuffer):
    """Hypercorn's goes on collecting a message that it has refused, for as long as the client sends."""

    def extend(self, event: Message[Any]) -> None:
        if self.length > self.max_length:
            self.value = None
            raise ws_stream.FrameTooLargeError
        super().extend(event)


class _Inbox:
    """Both ends of Quart's channel. It never makes Hypercorn wait, which would then not notice that the client has
    gone, and keep the connection for ever."""

    def __init__(self) -> None:
        self._in, self._out = trio.open_memory_channel[bytes | str](math.inf)
        self._size = 0
        self.until_full = trio.CancelScope()

    async def send(self, message: bytes | str | None) -> None:
        self._size += len(message or "") + _EACH
        if self._size > MOST_UNREAD:
            self.until_full.cancel()
            self._out.close()
        if not self.until_full.cancel_called:
            self._in.send_nowait(message or "")

    async def receive(self) -> bytes | str:
        message = await self._out.receive()
        self._size -= len(message) + _EACH
        return message


class LimitedSocket(TrioASGIWebsocketConnection):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._inbox = self.send_channel = self.receive_channel = _Inbox()  # type: ignore[assignment]

    async def handle_websocket(self, nursery: trio.Nursery, websocket: Websocket, send: Any) -> None:  # type: ignore[override]
        with self._inbox.until_full:
            await super().handle_websocket(nursery, websocket, send)
            return
        nursery.cancel_scope.relative_deadline = LINGER
        await self.close_connection(send, POLICY_VIOLATION, "Too much was sent without waiting for the answers.")
