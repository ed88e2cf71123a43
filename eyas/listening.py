"""The daemon's port."""

import errno
import socket

from eyas.config import Server
from eyas.errors import StartError

BACKLOG = 2048
# A client that has stopped reading is dropped after this long.
UNACKNOWLEDGED_MS = 60_000


def listen(server: Server) -> socket.socket:
    host = server.host.strip("[]")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, server.port), family=family, backlog=BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StartError(f"Port {server.port} on {host} is already in use. Free it, or set EYAS_PORT.") from None
        raise StartError(f"Cannot listen on {host}:{server.port} (EYAS_HOST, EYAS_PORT): {error.strerror}") from None
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNACKNOWLEDGED_MS)
    return listener
