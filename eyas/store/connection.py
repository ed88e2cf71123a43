"""aiosqlite under Trio. A whole job crosses to the connection's thread in one hop, not one per statement."""

import asyncio
import sqlite3
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any, TypeVar

import aiosqlite
import trio

T = TypeVar("T")

# Short, so that the store stays responsive under a foreign lock. Writers try again.
BUSY_TIMEOUT = 0.2


class _Loop:
    """All that aiosqlite asks of an event loop: futures, and a way back from its thread."""

    def __init__(self) -> None:
        self._token = trio.lowlevel.current_trio_token()

    def get_debug(self) -> bool:
        return False

    def create_future(self) -> "asyncio.Future[Any]":
        return asyncio.Future(loop=self)  # type: ignore[arg-type]

    def call_soon(self, callback: Callable[..., object], *arguments: object, context: object = None) -> None:
        callback(*arguments)

    def call_soon_threadsafe(self, callback: Callable[..., object], *arguments: object) -> None:
        self._token.run_sync_soon(callback, *arguments)

    async def drive(self, steps: Generator[Any, None, T]) -> T:
        """Not cancellable: work that has gone to the thread happens, so its result must be heard."""
        task = trio.lowlevel.current_task()
        while True:
            asyncio._set_running_loop(self)  # type: ignore[arg-type]
            try:
                future = steps.send(None)
            except StopIteration as stop:
                return stop.value  # type: ignore[no-any-return]
            finally:
                asyncio._set_running_loop(None)
            future.add_done_callback(lambda _: trio.lowlevel.reschedule(task))
            await trio.lowlevel.wait_task_rescheduled(lambda _: trio.lowlevel.Abort.FAILED)


def connect(path: Path, *, read_only: bool) -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None, timeout=BUSY_TIMEOUT)
    db.execute("PRAGMA query_only = ON" if read_only else "PRAGMA synchronous = FULL")
    db.execute("PRAGMA foreign_keys = ON")
    db.create_function("casefold", 1, str.casefold, deterministic=True)
    return db


class Connection(aiosqlite.Connection):
    def __init__(self, path: Path, *, read_only: bool) -> None:
        super().__init__(lambda: connect(path, read_only=read_only), iter_chunk_size=64)
        self._bridge = _Loop()

    async def open(self) -> None:
        await self._bridge.drive(self.__await__())

    async def run(self, job: Callable[[sqlite3.Connection], T]) -> T:
        result: T = await self._bridge.drive(self._execute(job, self._conn).__await__())  # type: ignore[no-untyped-call]
        return result

    async def aclose(self) -> None:
        await self._bridge.drive(self.close().__await__())
