"""The web actor: Hypercorn's connections, each in a task that cannot take the others down or outstay a stop."""

import logging
import socket
from typing import Never

import trio
from hypercorn.app_wrappers import ASGIWrapper
from hypercorn.config import Config
from hypercorn.protocol import ws_stream
from hypercorn.trio.worker_context import WorkerContext
from hypercorn.typing import ConnectionState

from actors.clis.table import BRIDGE_PATH
from actors.context import Context
from actors.runtime import Actor, Address, ChildSpec
from web.app import create_app
from web.connection import Connection
from web.edge import Edge
from web.routes import LARGE_BODY, PREFIX
from web.socket_limits import SocketBuffer

# Time for responses under way to finish when the actor ends.
GRACE = 0.4

log = logging.getLogger(__name__)

# Compression costs 18 µs a frame and 90 KB a socket, and Hypercorn has no switch for it.
ws_stream.server_extensions_handshake = lambda *_: None  # type: ignore[attr-defined]
ws_stream.WebsocketBuffer = SocketBuffer  # type: ignore[misc]


class Web(Actor[Never]):
    kind = "server"

    def __init__(self, context: Context, listener: socket.socket) -> None:
        self._listener, self._context = listener, context
        host, port = listener.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        context.clis.bridge_url = f"http://{f'[{host}]' if ':' in host else host}:{port}{PREFIX}{BRIDGE_PATH}"
        self._closing = trio.Event()
        self._app = ASGIWrapper(Edge(create_app(context, self._closing), context.config.server))
        self._worker = WorkerContext(None)
        self._connections: set[Connection] = set()
        self._config = Config()
        self._config.errorlog = logging.getLogger("hypercorn")
        self._config.include_server_header = False
        self._config.keep_alive_timeout = 75
        self._config.keep_alive_max_requests = 2**31
        self._config.websocket_max_message_size = LARGE_BODY

    async def init(self) -> None:
        self.tasks.start_soon(self._accept)
        if any(entry.provider.kind == "cli" and entry.enabled for entry in self._context.directory.entries.values()):
            from actors.clis.bridge import self_test

            self.tasks.start_soon(self_test, self._context.clis, self._context.http)

    async def _accept(self) -> None:
        # A copy: the daemon keeps the port, so clients wait in its backlog while this actor restarts.
        listener = trio.SocketListener(trio.socket.from_stdlib_socket(self._listener.dup()))
        try:
            await trio.serve_listeners(self._serve_connection, [listener], handler_nursery=self.tasks)
        finally:
            with trio.move_on_after(GRACE, shield=True):
                self._closing.set()
                await self._worker.terminated.set()
                for connection in self._connections:
                    connection.close_when_idle()
                while self._connections:  # noqa: ASYNC110
                    await trio.sleep(0.01)
            for connection in self._connections:
                connection.cut()

    async def _serve_connection(self, stream: trio.SocketStream) -> None:
        connection = Connection(self._app, self._config, self._worker, ConnectionState({}), stream)
        self._connections.add(connection)
        with connection.scope:
            try:
                await connection.run()
            except Exception as error:
                log.info("connection_failed", exc_info=error)
            finally:
                self._connections.remove(connection)


def web_spec(context: Context, listener: socket.socket) -> ChildSpec:
    return ChildSpec(Address("web"), lambda: Web(context, listener), shutdown=2.0)
