"""How often streams are read. A relay's cost is per wake-up, not per token, so a busy one wakes less often."""

import trio

# Up to this many streams, each token is passed on as it comes.
UNHURRIED_STREAMS = 20
TICK = 0.08
# A read this large means that more is waiting, and a pause would only throttle the stream.
BACKLOG_BYTES = 32 * 2**10


class Pacer:
    def __init__(self) -> None:
        self.streams = 0
        self._tick: trio.Event | None = None

    async def pause(self, last_read_size: int) -> None:
        """Streams wait for the same tick, so that a page that watches many gets them in one message."""
        if self.streams <= UNHURRIED_STREAMS or last_read_size >= BACKLOG_BYTES:
            return
        if self._tick is not None:
            await self._tick.wait()
            return
        # The first to come keeps the time for all.
        self._tick = trio.Event()
        try:
            await trio.sleep_until((trio.current_time() // TICK + 1) * TICK)
        finally:
            self._tick.set()
            self._tick = None
