"""A TCP connection, plain or TLS, whose every read returns all that has arrived."""

import contextlib
import functools
import os
import ssl

import trio

READ_SIZE = 256 * 1024


@functools.cache
def tls_context() -> ssl.SSLContext:
    """Shared, as building one takes 30 ms. OpenSSL itself reads SSL_CERT_FILE and SSL_CERT_DIR."""
    return ssl.create_default_context(cafile=os.getenv("REQUESTS_CA_BUNDLE") or os.getenv("CURL_CA_BUNDLE"))


class Transport:
    def __init__(self, stream: trio.SocketStream) -> None:
        self._stream = stream

    async def send(self, data: bytes) -> None:
        await self._stream.send_all(data)

    async def receive(self) -> bytes:
        return await self._stream.socket.recv(READ_SIZE)

    @property
    def has_input(self) -> bool:
        """On an idle connection, that can only be the server's goodbye."""
        return self._stream.socket.is_readable()

    def close(self) -> None:
        self._stream.socket.close()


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

    async def send(self, data: bytes) -> None:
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
            await super().send(self._outgoing.read())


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
