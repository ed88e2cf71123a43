"""The janitor: clears away what has expired."""

from contextlib import suppress
from typing import Never

import trio

from actors.context import Context
from actors.runtime import Actor
from eyas import allocator
from eyas.store.storage import StoreUnavailable

INTERVAL = 60.0
ROUNDS_PER_SWEEP = 60


class Janitor(Actor[Never]):
    def __init__(self, context: Context) -> None:
        self._context = context
        self._rounds = 0

    async def init(self) -> None:
        self.tasks.start_soon(self._sweep_cli_homes)
        self.tasks.start_soon(self._sweep_races)
        self.deadline = trio.current_time() + INTERVAL

    async def on_deadline(self) -> None:
        self.deadline = trio.current_time() + INTERVAL
        self._context.http.direct.close_idle()
        allocator.return_free_pages()
        if self._rounds % ROUNDS_PER_SWEEP == 0:
            self.tasks.start_soon(self._sweep_expired)
            await self._sweep_cli_homes()
            await self._sweep_imports()
        self._rounds += 1
        await self._sweep_races()
        await self._index_messages()

    async def _sweep_expired(self) -> None:
        from actors.retention import sweep, sweep_routines

        with suppress(StoreUnavailable, OSError):  # The next sweep will do.
            await sweep_routines(self._context)
            await sweep(self._context.store, self._context.home, self._context.config.retention)

    async def _index_messages(self) -> None:
        """A search does the same first, so this only keeps its wait short."""
        from actors.search import catch_up

        await catch_up(self._context, INTERVAL / 2)

    async def _sweep_races(self) -> None:
        if any(self._context.home.data.glob("racers/*")):
            from actors.racing import trees

            with suppress(StoreUnavailable):
                await trees.sweep(self._context)

    async def _sweep_imports(self) -> None:
        if self._context.imports or any(self._context.home.imports.glob("*")):
            from actors.imports.manage import sweep

            await sweep(self._context)

    async def _sweep_cli_homes(self) -> None:
        if any(self._context.home.data.glob("cli-homes/*/runs/*")):
            from eyas.clis import homes

            await trio.to_thread.run_sync(homes.sweep, self._context.home, set(self._context.clis.runs))
