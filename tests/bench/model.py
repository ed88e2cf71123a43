"""The benchmark's model, in a process of its own. A prompt such as `count=250 rate=50` says what to stream.

With `stamped` after that, each token carries the time at which it was written.
"""

import asyncio
import functools
import json
import re
import time

from tests.fakes import streams

WORDS = [" The", " quick", " brown", " fox", " jumps", " over", " a", " lazy", " dog", ".", "\n", " café"]
EVENTS_PER_WRITE = 64
HEAD = b"HTTP/1.1 200 OK\r\ncontent-type: %b\r\ntransfer-encoding: chunked\r\n\r\n"
END = b"0\r\n\r\n"
STAMP = re.compile(rb"@(\d+\.\d{6})@")
BLANK_STAMP = "@0000000000.000000@"


def words(count):
    return [WORDS[index % len(WORDS)] for index in range(count)]


def chunk(data):
    return b"%x\r\n%b\r\n" % (len(data), data)


@functools.cache
def events(protocol, count, is_stamped):
    tokens = [word + BLANK_STAMP * is_stamped for word in words(count)]
    return [chunk(event) for event in streams.ANSWERS[protocol](tokens)]


async def serve(reader, writer):
    """The path's first part names the protocol."""
    try:
        while True:
            head = await reader.readuntil(b"\r\n\r\n")
            length = re.search(rb"content-length: *(\d+)", head, re.IGNORECASE)
            body = await reader.readexactly(int(length[1])) if length else b""
            path = head.split()[1].decode()
            protocol = path.split("/")[1]
            if (at := body.rfind(b"count=")) >= 0:
                count, rate, stamped = re.match(rb"count=(\d+) rate=(\d+)( stamped)?", body[at : at + 40]).groups()
                writer.write(HEAD % streams.content_type(protocol).encode())
                await stream(writer, events(protocol, int(count), bool(stamped)), int(rate))
            else:
                facts = streams.ollama_show() if "/api/show" in path else streams.model_list(protocol, ["bench"])
                writer.write(HEAD % b"application/json" + chunk(json.dumps(facts).encode()) + END)
    except (asyncio.IncompleteReadError, ConnectionError):
        writer.close()


async def stream(writer, pieces, rate):
    loop = asyncio.get_running_loop()
    started, step = loop.time(), 1 if rate else EVENTS_PER_WRITE
    for index in range(0, len(pieces), step):
        data = b"".join(pieces[index : index + step]) + END * (index + step >= len(pieces))
        writer.write(data.replace(BLANK_STAMP.encode(), b"@%017.6f@" % time.monotonic()) if rate else data)
        await writer.drain()
        if rate:
            await asyncio.sleep(started + min(index, len(pieces) - 4) / rate - loop.time())


async def main():
    server = await asyncio.start_server(serve, "127.0.0.1", 0, backlog=2048)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
