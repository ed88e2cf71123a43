"""The runtime's record of one incarnation of an actor. It can be read while the actor itself is stuck."""

import logging
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from typing import Any, Literal, TypeAlias

import trio

from actors.runtime.exits import SHUTDOWN, ActorDown, Exit
from actors.runtime.mailbox import Mailbox
from actors.runtime.reply import Reply

Status: TypeAlias = Literal["starting", "running", "stopping", "stuck", "stopped"]
Observer: TypeAlias = Callable[["Cell", Exit], None]

STUCK_AFTER = 5.0

log = logging.getLogger(__name__)
current_cell: ContextVar["Cell | None"] = ContextVar("current_cell", default=None)


class Cell:
    def __init__(self, name: str, parent: "Cell | None", *, mailbox: int, shutdown: float) -> None:
        self.name = name
        self.parent = parent
        self.path: str = name if parent is None else f"{parent.path}/{name}"
        self.shutdown = shutdown
        self.mailbox: Mailbox[Any] = Mailbox(mailbox)
        self.children: dict[str, Cell] = {}
        self.scope = trio.CancelScope()
        self.task: trio.lowlevel.Task | None = None
        # Open calls, each with the message that carries it.
        self.calls: dict[Reply[Any], object] = {}
        self.monitors: list[Callable[[Exit], None]] = []
        # Hears of this exit, and of every one below it.
        self.observer: Observer | None = parent.observer if parent else None

        self.has_started = False
        self.start_settled = trio.Event()
        self.stop_request: Exit | None = None
        self.killed_at: float | None = None
        self.exit: Exit | None = None
        self.exited = trio.Event()

        self.kind = "actor"
        self.born_at = trio.current_time()
        self.restarts = 0
        self.last_exit: Exit | None = None
        self.restartable = False
        self.handling: str | None = None
        self.handling_since = self.born_at
        self.handled = 0
        # The call that its message loop has made and is held up by.
        self.calling: tuple[Cell, Reply[Any]] | None = None
        self.pid: int | None = None

    @property
    def status(self) -> Status:
        if self.exit is not None:
            return "stopped"
        if self.killed_at is not None and trio.current_time() - self.killed_at >= STUCK_AFTER:
            return "stuck"
        if self.mailbox.closed or self.stop_request is not None or self.killed_at is not None:
            return "stopping"
        return "running" if self.has_started else "starting"

    @property
    def waiting_for(self) -> "Cell | None":
        """The wait ends with the answer, not when the caller next runs: the callee may call back at once."""
        if self.calling is None:
            return None
        callee, reply = self.calling
        return None if reply.settled else callee

    def take_up(self, what: str) -> None:
        self.handling, self.handling_since = what, trio.current_time()
        self.handled += 1

    def request_stop(self, exit: Exit = SHUTDOWN) -> None:
        """Ask the actor to end after the message in hand. The request does not wait in line."""
        if self.stop_request is None:
            self.stop_request = exit
            self.mailbox.arrival.set()

    def kill(self) -> None:
        if self.killed_at is None and self.exit is None:
            self.killed_at = trio.current_time()
            self.scope.cancel()

    async def stop(self) -> None:
        await stop_together([self])

    def refuse_mail(self, exit: Exit) -> None:
        """Turn away new messages, and fail the calls that the actor will now never read."""
        if self.mailbox.items:
            unread = {id(message) for message in self.mailbox.items}
            for reply, message in self.calls.items():
                if id(message) in unread:
                    reply.fail(ActorDown(self.path, exit, unread=True))
        self.mailbox.close()

    def publish_exit(self, exit: Exit) -> None:
        """Synchronous, so that nobody can see a half-dead actor, or its successor before its death."""
        self.refuse_mail(exit)
        self.exit = exit
        for reply in self.calls:
            reply.fail(ActorDown(self.path, exit, unread=False))
        if self.parent is not None:
            del self.parent.children[self.name]
            self.parent.mailbox.put(self)
        monitors, self.monitors = self.monitors, []
        if self.observer is not None:
            monitors.append(partial(self.observer, self))
        for monitor in monitors:
            try:
                monitor(exit)
            except Exception:
                log.exception("monitor_failed", extra={"path": self.path})
        self.start_settled.set()
        self.exited.set()


async def stop_together(cells: list[Cell]) -> None:
    """Ask, wait, kill, and wait for the deaths. Each cell's time to stop runs from the same moment."""
    asked_at = trio.current_time()
    for cell in cells:
        if cell.shutdown > 0:
            cell.request_stop()
    for cell in sorted(cells, key=lambda cell: cell.shutdown):
        if cell.shutdown > 0 and cell.exit is None:
            with trio.move_on_at(asked_at + cell.shutdown):
                await cell.exited.wait()
        cell.kill()
    for cell in cells:
        if cell.exit is None:
            with trio.move_on_after(STUCK_AFTER):
                await cell.exited.wait()
        if cell.exit is None:
            log.error("actor_stuck", extra={"path": cell.path})
            await cell.exited.wait()
