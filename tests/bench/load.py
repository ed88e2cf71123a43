"""The load client: bare sockets, so that it takes little of the CPU that it shares with what it measures."""

import asyncio
import json
import re
import time
from dataclasses import dataclass
from urllib.parse import urlsplit

from tests.bench.model import WORDS, words

FIRST_WORD = WORDS[0].encode()


@dataclass
class Exchange:
    request: bytes
    first_token: float = 0.0
    ended_at: float = 0.0
    raw: bytes = b""

    def check(self, count):
        """A figure counts only if every token came."""
        body = re.sub(rb"\r\n[0-9a-fA-F]+\r\n", b"", b"\r\n" + self.raw.partition(b"\r\n\r\n")[2])
        frames = [json.loads(line[6:]) for line in body.split(b"\n") if line.startswith(b"data: {")]
        ours = [frame["text"] for frame in frames if frame.get("type") == "text"]
        theirs = [choice["delta"].get("content") or "" for frame in frames for choice in frame.get("choices", ())]
        assert "".join(ours + theirs) == "".join(words(count)), self.raw[-600:]


def post(url, body, headers):
    place, content = urlsplit(url), json.dumps(body).encode()
    headers = {"host": place.netloc, "content-type": "application/json", "content-length": len(content), **headers}
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return Exchange(f"POST {place.path} HTTP/1.1\r\n{lines}\r\n".encode() + content)


async def _play(connection, exchanges):
    reader, writer = connection
    for exchange in exchanges:
        pieces, started = [], time.perf_counter()
        writer.write(exchange.request)
        while not b"".join(pieces[-2:]).endswith(b"\r\n0\r\n\r\n"):
            pieces.append(await reader.read(2**20))
            assert pieces[-1] and pieces[0].startswith(b"HTTP/1.1 200"), b"".join(pieces)[:600]
            if not exchange.first_token and FIRST_WORD in pieces[-1]:
                exchange.first_token = time.perf_counter() - started
        exchange.ended_at, exchange.raw = time.perf_counter(), b"".join(pieces)
    writer.close()


def play(url, lanes):
    """Each lane is one connection's exchanges, in turn. Returns the seconds that all took."""

    async def main():
        connections = [await asyncio.open_connection("127.0.0.1", urlsplit(url).port) for _ in lanes]
        started = time.perf_counter()
        await asyncio.wait_for(asyncio.gather(*map(_play, connections, lanes)), 120)
        return max(lane[-1].ended_at for lane in lanes) - started

    return asyncio.run(main())
