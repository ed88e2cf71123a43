"""The client of MCP servers. `connection`, `stdio`, `remote` and `oauth` import the SDK, and wait for `load_sdk`."""

import gc
import importlib
from functools import cache

import trio


async def load_sdk() -> None:
    """It takes most of a second and 40 MB, so it comes in a thread, and only for a server that is to run."""
    await trio.to_thread.run_sync(_load, abandon_on_cancel=True)


@cache
def _load() -> None:
    importlib.import_module("actors.mcp.connection")
    # Its 85,000 objects stay for good, and would make every full collection hold up the daemon for 80 ms.
    gc.collect(1)
    gc.freeze()
