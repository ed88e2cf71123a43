"""A thin HTTP/1.1 client that keeps connections alive. It costs a fraction of a general one per token."""

import functools
import ssl
from collections import defaultdict
from collections.abc import Mapping
from typing import TypeAlias
from urllib.parse import urlsplit

import h11
import trio

from eyas.addresses import origin
from eyas.providers.http.messages import HttpRequest, network_error
from eyas.providers.http.parsing import ResponseParser
from eyas.providers.http.transport import Transport, connect

Origin: TypeAlias = tuple[str, str, int]

CONNECT_TIMEOUT = 10.0
KEEP_IDLE = 50.0

_BROKEN = (OSError, trio.BrokenResourceError)


class _Unanswered(Exception):
    """The connection ended before the response's first byte."""


class DirectResponse:
    def __init__(self, server: Origin, transport: Transport, parser: ResponseParser, content: bytes) -> None:
        self.server, self.transport = server, transport
        self.status = parser.status
        self.headers: Mapping[str, str] = parser.headers
        self._parser, self._unread = parser, content

    @property
    def reusable(self) -> bool:
        return self._parser.is_complete and self._parser.keeps_alive and not self._parser.fault

    async def read(self) -> bytes:
        parser, content, self._unread = self._parser, self._unread, b""
        while not (content or parser.is_complete):
            if parser.fault:
                raise network_error("connection_lost", f"The connection broke: {parser.fault}")
            try:
                data = await self.transport.receive()
            except _BROKEN as error:
                raise network_error("connection_lost", f"The connection broke: {error}") from error
            if not data:
                if parser.ends_at_close:
                    break
                raise network_error("connection_lost", "The connection closed in the middle of the answer.")
            content = parser.feed(data)
        return content


class DirectClient:
    def __init__(self) -> None:
        self._idle: defaultdict[Origin, list[tuple[Transport, float]]] = defaultdict(list)

    async def send(self, request: HttpRequest) -> DirectResponse:
        """Hand the response to `release` when done with it."""
        server = origin(request.url)
        try:
            if transport := self._take_idle(server):
                try:
                    return await _exchange(server, transport, request)
                except _Unanswered:
                    pass  # The server closed it just as it was reused.
            return await _exchange(server, await _connect(server), request)
        except _Unanswered as error:
            raise network_error("connection_lost", f"{server[1]} closed the connection without an answer.") from error

    def release(self, response: DirectResponse) -> None:
        """Closing an unfinished response is what makes the server stop generating."""
        if response.reusable:
            self._idle[response.server].append((response.transport, trio.current_time()))
        else:
            response.transport.close()

    def close_idle(self, older_than: float = KEEP_IDLE) -> None:
        cutoff = trio.current_time() - older_than
        for idle in self._idle.values():
            while idle and idle[0][1] <= cutoff:
                idle.pop(0)[0].close()

    def _take_idle(self, server: Origin) -> Transport | None:
        idle = self._idle[server]
        while idle:
            transport, _ = idle.pop()
            if not transport.has_input:
                return transport
            transport.close()
        return None


async def _connect(server: Origin) -> Transport:
    place = f"{server[1]}:{server[2]}"
    try:
        with trio.fail_after(CONNECT_TIMEOUT):
            return await connect(*server)
    except trio.TooSlowError as error:
        raise network_error("unreachable", f"{place} did not answer within {CONNECT_TIMEOUT:.0f} s.") from error
    except ssl.SSLError as error:
        raise network_error("tls_failed", f"No secure connection to {place}: {error}", passing=False) from error
    except _BROKEN as error:
        raise network_error("unreachable", f"Cannot connect to {place}: {error}") from error


async def _exchange(server: Origin, transport: Transport, request: HttpRequest) -> DirectResponse:
    parser, heard, content = ResponseParser(), False, b""
    try:
        try:
            await transport.send(_whole_head(request), request.body or b"")
        except _BROKEN:
            if not transport.has_input:  # Else it refused the request before reading all of it.
                raise
        while not parser.status:
            if parser.fault or not (data := await transport.receive()):
                raise ConnectionResetError(parser.fault or "it closed the connection")
            heard, content = True, parser.feed(data)
        return DirectResponse(server, transport, parser, content)
    except BaseException as error:
        transport.close()
        if not isinstance(error, _BROKEN):
            raise
        if not heard:
            raise _Unanswered from error
        raise network_error("bad_response", f"{server[1]}:{server[2]} did not answer in HTTP: {error}") from error


def _whole_head(request: HttpRequest) -> bytes:
    head = _head(request.method, request.url, tuple(request.headers.items()))
    if request.body is None:
        return head
    return b"%bcontent-length: %d\r\n\r\n" % (head.removesuffix(b"\r\n"), len(request.body))


@functools.lru_cache(64)
def _head(method: str, address: str, headers: tuple[tuple[str, str], ...]) -> bytes:
    """h11 checks every part, which takes long enough to be worth doing once."""
    url = urlsplit(address)
    target = f"{url.path or '/'}?{url.query}" if url.query else url.path or "/"
    return h11.Connection(h11.CLIENT).send(
        h11.Request(method=method, target=target, headers=[("host", url.netloc), *headers])
    )
