"""The protocol's reference servers."""

import socket
import subprocess
from contextlib import contextmanager

from tests.harness import clean_environment
from tests.real.npm import npm_command

EVERYTHING = "@modelcontextprotocol/server-everything@2026.8.31"
FILESYSTEM = "@modelcontextprotocol/server-filesystem@2026.8.31"


@contextmanager
def everything_over(transport, home):
    """Its address and process. It is not listening yet, so a client takes the back-off too."""
    node, script = npm_command(EVERYTHING)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    mode, path = ("streamableHttp", "mcp") if transport == "http" else ("sse", "sse")
    environment = clean_environment(home, PORT=str(port))
    with subprocess.Popen(
        [node, script, mode], env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield f"http://127.0.0.1:{port}/{path}", process
        finally:
            process.kill()
