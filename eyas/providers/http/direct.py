"""A thin HTTP/1.1 client that keeps connections alive. It costs a fraction of a general one per token."""

import ssl
from collections import defaultdict
from collections.abc import Mapping
from typing import TypeAlias
from urllib.parse import urlsplit

import h11
import trio

from eyas.providers.http.body import BadFraming, body_of
from eyas.providers.http.messages import HttpRequest, network_error
from eyas.providers.http.transport import Transport, connect
from eyas.providers.settings import origin

Origin: TypeAlias = tuple[str, str, int]

CONNECT_TIMEOUT = 10.0
KEEP_IDLE = 50.0

_BROKEN = (OSError, trio.BrokenResourceError)


class _Unanswered(Exception):
    """The connection ended before the response's first byte."""


class DirectResponse:
    def __init__(self, server: Origin, transport: Transport, head: h11.Response, rest: bytes) -> None:
        self.server, self.transport = server, transport
        self.status = head.status_code
        self.headers: Mapping[str, str] = {name.decode(): value.decode("latin-1") for name, value in head.headers}
        self._body = body_of(self.status, self.headers)
        self._rest = rest
        self._keeps_alive = head.http_version == b"1.1" and self.headers.get("connection", "").lower() != "close"

    @property
    def reusable(self) -> bool:
        return self._body.complete and self._keeps_alive

    async def read(self) -> bytes:
        try:
            while not self._body.complete:
                data, self._rest = self._rest or await self.transport.receive(), b""
                if not data:
                    if self._body.ends_at_close:
                        break
                    raise network_error("connection_lost", "The connection closed in the middle of the answer.")
                if content := self._body.feed(data):
                    return content
        except (*_BROKEN, BadFraming) as error:
            raise network_error("connection_lost", f"The connection broke: {error}") from error
        return b""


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
    url, body = urlsplit(request.url), request.body or b""
    headers = [("host", url.netloc), *request.headers.items()]
    if request.body is not None:
        headers.append(("content-length", str(len(body))))
    target = f"{url.path or '/'}?{url.query}" if url.query else url.path or "/"
    parser, heard = h11.Connection(h11.CLIENT), False
    try:
        head = parser.send(h11.Request(method=request.method, target=target, headers=headers))
        try:
            await transport.send(head + body)
        except _BROKEN:
            if not transport.has_input:  # Else it refused the request before reading all of it.
                raise
        while not isinstance(event := parser.next_event(), h11.Response):
            if event is h11.NEED_DATA:
                if not (data := await transport.receive()):
                    raise ConnectionResetError
                heard = True
                parser.receive_data(data)
        return DirectResponse(server, transport, event, parser.trailing_data[0])
    except BaseException as error:
        transport.close()
        if isinstance(error, _BROKEN) and not heard:
            raise _Unanswered from error
        if isinstance(error, (*_BROKEN, h11.RemoteProtocolError)):
            raise network_error("bad_response", f"{url.netloc} did not answer in HTTP: {error}") from error
        raise
