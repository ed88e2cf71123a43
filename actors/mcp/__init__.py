"""The client of MCP servers. `connection`, `stdio`, `remote` and `oauth` import the SDK, and wait for `load_sdk`."""

import importlib
from functools import partial

import trio


async def load_sdk() -> None:
    """It takes most of a second and 40 MB, so it comes in a thread, and only for a server that is to run."""
    await trio.to_thread.run_sync(partial(importlib.import_module, "actors.mcp.connection"), abandon_on_cancel=True)
