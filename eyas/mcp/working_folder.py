"""Where a server's process starts: never in the daemon's own working folder, which may hold anything."""

import os

from eyas.folders.places import Places
from eyas.mcp.servers import Server


def working_folder(places: Places, server: Server) -> str:
    return os.path.realpath(os.path.join(_own_folder(places, server), places.expand(server.cwd or "")))  # noqa: PTH118


def prepared_folder(places: Places, server: Server) -> str:
    """Makes the server's own folder if it starts there. Raises OSError."""
    if (folder := working_folder(places, server)) == _own_folder(places, server):
        os.makedirs(folder, 0o700, exist_ok=True)  # noqa: PTH103
    return folder


def _own_folder(places: Places, server: Server) -> str:
    """Not in the shared temporary folder: `npx` runs what it finds above the place where it starts."""
    base = os.path.realpath(places.eyas_home / "mcp-folders")
    if places.around(base) or not os.access(places.eyas_home, os.W_OK):
        base = os.path.realpath(places.user_home / ".local/state/eyas/mcp-folders")
    return f"{base}/{server.id}"
