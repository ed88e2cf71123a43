"""A client of a terminal's websocket."""

import json
from contextlib import asynccontextmanager

import trio
from trio_websocket import open_websocket_url

from tests.harness import PATIENCE


class Viewer:
    def __init__(self, socket):
        self.socket, self.output, self.words, self._seen = socket, bytearray(), [], 0

    async def type(self, line):
        await self.socket.send_message(f"{line}\r".encode())

    async def tell(self, **word):
        await self.socket.send_message(json.dumps(word))

    async def receive(self, *, confirms=True):
        with trio.fail_after(PATIENCE):
            message = await self.socket.get_message()
        if isinstance(message, str):
            self.words.append(json.loads(message))
        else:
            self.output += message
            if confirms and not self.socket.closed:
                await self.tell(type="shown", count=len(message))

    async def until(self, text):
        """What came since the last wait, up to that text."""
        with trio.fail_after(PATIENCE):
            while (at := self.output.find(text.encode(), self._seen)) == -1:
                await self.receive()
        start, self._seen = self._seen, at + len(text)
        return self.output[start : self._seen].decode(errors="replace")

    async def word(self, kind):
        with trio.fail_after(PATIENCE):
            while not (found := [word for word in self.words if word["type"] == kind]):
                await self.receive(confirms=False)
        self.words.remove(found[0])
        return found[0]


@asynccontextmanager
async def viewing(daemon, conversation, client=None):
    headers = [("authorization", (client or daemon.api).headers["authorization"])]
    address = f"{daemon.url.replace('http', 'ws')}/ws?terminal={conversation}"
    async with open_websocket_url(address, extra_headers=headers) as socket:
        yield Viewer(socket)
