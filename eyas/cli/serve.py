"""`eyas serve`: claims the home and the port, which is quick to fail, and then runs the daemon."""

import errno
import os
import socket

from eyas.config import Server, load_config
from eyas.errors import StartError
from eyas.home import Home
from eyas.logs import configure_logs
from eyas.providers.registry import known_providers
from eyas.store.migrations import migrate

BACKLOG = 2048
# A client that has stopped reading is dropped after this long.
UNACKNOWLEDGED_MS = 60_000


def serve() -> int:
    home = Home(os.environ)
    config = load_config(home.config_file, os.environ)
    known = known_providers(os.environ)
    configure_logs(config.log.level)
    with home.claimed(), _listen(config.server) as listener:
        migrate(home.database)
        from eyas.cli.daemon import run_daemon

        return run_daemon(config, home, known, listener)


def _listen(server: Server) -> socket.socket:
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
