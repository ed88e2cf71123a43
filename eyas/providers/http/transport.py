"""A TCP connection, plain or TLS, whose every read returns all that has arrived."""

import contextlib
import functools
import os
import select
import socket
import ssl

import trio

READ_SIZE = 120 * 1024
YIELD_FROM = 16 * 1024
SEND_SIZE = 256 * 1024


@functools.cache
def tls_context() -> ssl.SSLContext:
    """Shared, as building one takes 30 ms. OpenSSL itself reads SSL_CERT_FILE and SSL_CERT_DIR."""
    return ssl.create_default_context(cafile=os.getenv("REQUESTS_CA_BUNDLE") or os.getenv("CURL_CA_BUNDLE"))


class Transport:
    """On a bare socket, because Trio's yields to the scheduler even where it has no need to wait."""

    def __init__(self, stream: trio.SocketStream) -> None:
        self._socket = socket.socket(fileno=stream.socket.detach())
        self._socket.setblocking(False)

    async def send(self, head: bytes, body: bytes = b"") -> None:
        """A body with images in it goes a piece at a time, and others have their turn in between."""
        await self._send_piece(head + body[:SEND_SIZE])
        for start in range(SEND_SIZE, len(body), SEND_SIZE):
            await trio.lowlevel.checkpoint()
            await self._send_piece(body[start : start + SEND_SIZE])

    async def _send_piece(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            try:
                rest = rest[self._socket.send(rest) :]
            except BlockingIOError:
                await trio.lowlevel.wait_writable(self._socket)

    async def receive(self) -> bytes:
        while True:
            try:
                data = self._socket.recv(READ_SIZE)
            except BlockingIOError:
                await trio.lowlevel.wait_readable(self._socket)
                continue
            # A server that is faster than its reader fills the reads, and must not keep others from their turn.
            if len(data) >= YIELD_FROM:
                await trio.lowlevel.checkpoint()
            return data

    @property
    def has_input(self) -> bool:
        """On an idle connection, that can only be the server's goodbye."""
        poller = select.poll()
        poller.register(self._socket, select.POLLIN)
        return bool(poller.poll(0))

    def close(self) -> None:
        if self._socket.fileno() >= 0:
            trio.lowlevel.notify_closing(self._socket)
        self._socket.close()


class TlsTransport(Transport):
    """Trio's own SSLStream hands over one record a call, and servers send one record a token."""

    def __init__(self, stream: trio.SocketStream, context: ssl.SSLContext, host: str) -> None:
        super().__init__(stream)
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_hostname=host)

    async def shake_hands(self) -> None:
        while True:
            try:
                self._tls.do_handshake()
            except ssl.SSLWantReadError:
                await self._flush()
                if not await self._fill():
                    raise ConnectionResetError("closed during the TLS handshake") from None
            else:
                return await self._flush()

    async def _send_piece(self, data: bytes) -> None:
        self._tls.write(data)
        await self._flush()

    async def receive(self) -> bytes:
        records = []
        while True:
            with contextlib.suppress(ssl.SSLWantReadError):
                while record := self._tls.read(16384):
                    records.append(record)
                return b"".join(records)
            await self._flush()
            if records or not await self._fill():
                return b"".join(records)

    async def _fill(self) -> int:
        return self._incoming.write(await super().receive())

    async def _flush(self) -> None:
        if self._outgoing.pending:
            await super()._send_piece(self._outgoing.read())


async def connect(scheme: str, host: str, port: int) -> Transport:
    context = await trio.to_thread.run_sync(tls_context) if scheme == "https" else None
    stream = await trio.open_tcp_stream(host, port)
    if context is None:
        return Transport(stream)
    transport = TlsTransport(stream, context, host)
    try:
        await transport.shake_hands()
    except BaseException:
        transport.close()
        raise
    return transport
