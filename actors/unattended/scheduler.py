"""The scheduler. It keeps nothing: each round reads what is stored, and does what that calls for."""

import math
import time
from datetime import datetime

import trio

from actors.context import Context
from actors.runtime import ActorError, Job
from eyas.record import timestamp
from eyas.store import agenda
from eyas.store.storage import StoreUnavailable

# Trio's clock stands still while the machine sleeps, and does not follow one that is set.
LOOK_AT_CLOCK_EVERY = 60.0
TRY_AGAIN_AFTER = 5.0


class Scheduler(Job):
    def __init__(self, context: Context) -> None:
        self._context = context

    async def run(self) -> None:
        while True:
            try:
                due_at = await self._round()
            except (StoreUnavailable, ActorError):
                due_at = timestamp(TRY_AGAIN_AFTER)
            await self._sleep(datetime.fromisoformat(due_at).timestamp() if due_at else math.inf)

    async def _round(self) -> str | None:
        if not await self._context.store.read(agenda.has_entries):
            return None
        from actors.unattended import driving, routines

        # Runs first, so that one which has just ended does not hold up its routine.
        times = [await driving.advance_all(self._context), await routines.fire_due(self._context)]
        return min(filter(None, times), default=None)

    async def _sleep(self, until: float) -> None:
        """Or until it is woken, or the clock has been set back."""
        before = -math.inf
        while before <= (now := time.time()) < until:
            before = now
            with trio.move_on_after(until if until == math.inf else min(until - now, LOOK_AT_CLOCK_EVERY)):
                return await self._context.scheduler.wait()
        return None
