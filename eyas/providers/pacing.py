"""How often streams are read. A relay's cost is per wake-up, not per token, so a busy one wakes less often."""

import trio

from eyas import collector

# Up to this many streams, each token is passed on as it comes.
UNHURRIED_STREAMS = 20
TICK = 0.08
# A larger crowd is spread over the tick, or its last stream would wait for all the others as well.
STREAMS_PER_SLOT = 32
# A read this large means that more is waiting, and a pause would only throttle the stream.
BACKLOG_BYTES = 32 * 2**10
TURNS_ABREAST = 4


class Pacer:
    def __init__(self) -> None:
        self.streams = 0
        self._slots: dict[float, trio.Event] = {}
        self._door = trio.Semaphore(TURNS_ABREAST)

    def count(self, change: int) -> None:
        self.streams += change
        collector.expect(crowd=self.streams > UNHURRIED_STREAMS)

    async def admit(self) -> None:
        """A few at a time: Trio would take each step of a whole burst of new turns ahead of any token."""
        async with self._door:
            pass

    async def pause(self, last_read_size: int) -> None:
        """Streams wait for the same moment, so that a page that watches many gets them in one message."""
        if self.streams <= UNHURRIED_STREAMS or last_read_size >= BACKLOG_BYTES:
            return
        slot = TICK / (self.streams // STREAMS_PER_SLOT or 1)
        due = (trio.current_time() + TICK) // slot * slot
        if due in self._slots:
            await self._slots[due].wait()
            return
        # The first to come keeps the time for all.
        self._slots[due] = trio.Event()
        try:
            await trio.sleep_until(due)
        finally:
            self._slots.pop(due).set()
