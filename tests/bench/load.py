"""The load client: bare sockets, so that it takes little of the CPU that it shares with what it measures."""

import asyncio
import json
import re
import time
from urllib.parse import urlsplit

from wsproto import ConnectionType, WSConnection, events

from tests.bench.model import STAMP, WORDS, words

FIRST_WORD = WORDS[0].encode()
READ_SIZE = 2**20


class Exchange:
    """One request and its streamed answer."""

    def __init__(self, request):
        self.request, self.arrivals = request, []

    async def play(self, connection):
        self.started_at = time.monotonic()
        async for piece in self.answer(connection):
            self.arrivals.append((time.monotonic(), piece))

    @property
    def first_token(self):
        return next(at for at, piece in self.arrivals if FIRST_WORD in piece) - self.started_at

    def waits(self):
        """For each stamped token, the seconds from the model's writing it to its arrival. The ending repeats them."""
        first_seen = {stamp: at for at, piece in reversed(self.arrivals) for stamp in STAMP.findall(piece)}
        return [at - float(stamp) for stamp, at in first_seen.items()]

    def check(self, count):
        """A figure counts only if every token came."""
        frames = self.frames([piece for _, piece in self.arrivals])
        ours = [frame["text"] for frame in frames if frame.get("type") == "text"]
        theirs = [choice["delta"].get("content") or "" for frame in frames for choice in frame.get("choices", ())]
        assert STAMP.sub(b"", "".join(ours + theirs).encode()).decode() == "".join(words(count)), frames[-3:]


class Post(Exchange):
    def __init__(self, url, body, headers):
        place, content = urlsplit(url), json.dumps(body).encode()
        headers = {"host": place.netloc, "content-type": "application/json", "content-length": len(content), **headers}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        super().__init__(f"POST {place.path} HTTP/1.1\r\n{lines}\r\n".encode() + content)

    async def connect(self, url):
        return await asyncio.open_connection("127.0.0.1", urlsplit(url).port)

    async def answer(self, connection):
        reader, writer = connection
        writer.write(self.request)
        yield (piece := await reader.read(READ_SIZE))
        assert piece.startswith(b"HTTP/1.1 200"), piece[:600]
        tail = piece
        while not tail.endswith(b"\r\n0\r\n\r\n"):
            yield (piece := await reader.read(READ_SIZE))
            assert piece, "the connection closed"
            tail = tail[-8:] + piece[-8:]

    def frames(self, pieces):
        body = re.sub(rb"\r\n[0-9a-fA-F]+\r\n", b"", b"\r\n" + b"".join(pieces).partition(b"\r\n\r\n")[2])
        return [json.loads(line[6:]) for line in body.split(b"\n") if line.startswith(b"data: {")]


class SocketCommand(Exchange):
    """On EYAS's websocket, which also tells of the user's other conversations."""

    def __init__(self, command, token):
        super().__init__(json.dumps(command))
        self._token = token

    async def connect(self, url):
        reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        protocol, login = WSConnection(ConnectionType.CLIENT), (b"authorization", f"Bearer {self._token}".encode())
        writer.write(protocol.send(events.Request(urlsplit(url).netloc, "/ws", extra_headers=[login])))
        protocol.receive_data(await reader.readuntil(b"\r\n\r\n"))
        assert isinstance(event := next(protocol.events()), events.AcceptConnection), event
        return reader, writer, protocol

    async def answer(self, connection):
        reader, writer, protocol = connection
        writer.write(protocol.send(events.TextMessage(self.request)))
        message, is_done = b"", False
        while not is_done:
            protocol.receive_data(await reader.read(READ_SIZE) or None)
            for event in protocol.events():
                message += event.data.encode()
                if event.message_finished:
                    yield message
                    message, is_done = b"", is_done or b'"type":"done"' in message

    def frames(self, pieces):
        return [frame for piece in pieces for item in json.loads(piece) for frame in item.get("frames", ())]


def play(url, lanes):
    """Each lane is one connection's exchanges, in turn. Returns the seconds that all took."""

    async def play_lane(lane, connection):
        for exchange in lane:
            await exchange.play(connection)
        connection[1].close()

    async def main():
        connections = [await lane[0].connect(url) for lane in lanes]
        started = time.monotonic()
        await asyncio.wait_for(asyncio.gather(*map(play_lane, lanes, connections)), 120)
        return time.monotonic() - started

    return asyncio.run(main())
