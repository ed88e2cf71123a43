from contextlib import asynccontextmanager

import trio

from actors.mcp import connection
from actors.mcp.table import Link
from eyas.mcp.servers import Server


async def test_a_handshake_that_fails_just_as_it_is_stopped_is_no_crash(monkeypatch):
    @asynccontextmanager
    async def failing(*_, **__):
        stop.cancel()
        try:
            await trio.lowlevel.checkpoint()
        except trio.Cancelled as cancelled:
            raise BaseExceptionGroup("", [cancelled, ConnectionError()]) from None
        yield

    monkeypatch.setattr(connection, "_client", failing)
    with trio.CancelScope() as stop:
        async with connection.connected(None, Link(Server("a", transport="http"), lambda: None), None):
            raise AssertionError("it never connects")
    assert stop.cancelled_caught
