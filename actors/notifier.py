"""Tells systemd how the daemon is, by the protocol of sd_notify(3)."""

import logging
import math
import os
import socket
from contextlib import suppress

import trio

from actors.runtime import BRUTAL_KILL, ActorError, Address, ChildSpec, Job
from actors.runtime.supervision import SupervisorAddress, WhichChildren

log = logging.getLogger(__name__)


def notify(state: str) -> None:
    if not (address := os.environ.get("NOTIFY_SOCKET")):
        return
    try:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
            sender.sendto(state.encode(), socket.MSG_DONTWAIT, f"\0{address[1:]}" if address[0] == "@" else address)
    except OSError as error:
        log.warning("notify_failed", extra={"cause": error.strerror})


class Watchdog(Job):
    """Feeds it with each answer of the root supervisor. A frozen loop or a stuck root gets the daemon restarted."""

    def __init__(self, root: SupervisorAddress, timeout: float) -> None:
        self._root, self._timeout = root, timeout

    async def run(self) -> None:
        while True:
            with suppress(ActorError):
                await self._root.call(WhichChildren, timeout=math.inf)
                notify("WATCHDOG=1")
            await trio.sleep(self._timeout / 3)


def watchdog_spec(root: SupervisorAddress) -> ChildSpec | None:
    microseconds, own = os.environ.get("WATCHDOG_USEC", ""), str(os.getpid())
    if not (microseconds.isdecimal() and int(microseconds)) or os.environ.get("WATCHDOG_PID", own) != own:
        return None
    return ChildSpec(Address("watchdog"), lambda: Watchdog(root, int(microseconds) / 1e6), shutdown=BRUTAL_KILL)
