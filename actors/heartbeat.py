"""Keeps quiet streams alive, with one timer for all of them."""

import trio

from actors.live import LiveTurns
from actors.runtime import Job

# Proxies cut a connection that has been silent for a minute, or half of one.
HEARTBEAT = 10.0


class Heartbeat(Job):
    def __init__(self, live: LiveTurns) -> None:
        self._live = live

    async def run(self) -> None:
        while True:
            await trio.sleep(HEARTBEAT)
            self._live.beat()
