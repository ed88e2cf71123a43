"""Typed names for actors. A name stays the same while restarts replace the actor behind it."""

from collections.abc import Awaitable, Callable
from typing import Any, Generic, TypeVar

import trio

from actors.runtime.cell import Cell, current_cell
from actors.runtime.exits import NOPROC, ActorDown, CallCycle, CallTimeout, Exit, MailboxFull
from actors.runtime.reply import Reply

M_contra = TypeVar("M_contra", contravariant=True)
T = TypeVar("T")

RESTART_POLL = 0.01


class Address(Generic[M_contra]):
    __slots__ = ("cell", "name")

    def __init__(self, name: str) -> None:
        self.name = name
        self.cell: Cell | None = None

    def cast(self, message: M_contra) -> None:
        """Send without waiting. A cast to the dead is silent; one to a full mailbox raises."""
        if self.cell is not None:
            if self.cell.mailbox.full:
                raise MailboxFull(self.cell.path)
            self.cell.mailbox.put(message)

    def signal(self, message: M_contra) -> None:
        """A cast that ignores the bound, for messages whose number the sender itself bounds."""
        if self.cell is not None:
            self.cell.mailbox.put(message)

    async def call(self, request: Callable[[Reply[T]], M_contra], *, timeout: float = 5.0) -> T:
        """Send and wait for the answer. The timeout also covers the wait for room in the mailbox."""
        cell = self.cell
        if cell is None:
            await trio.lowlevel.checkpoint()
            raise ActorDown(self.name, NOPROC, unread=True)
        caller = _blocked_caller(cell)
        reply: Reply[T] = Reply()
        try:
            if caller is not None:
                caller.calling = cell, reply
            with trio.move_on_after(timeout):
                await cell.mailbox.wait_for_room()
                if cell.mailbox.closed:
                    await trio.lowlevel.checkpoint()
                    raise ActorDown(cell.path, NOPROC, unread=True)
                cell.calls[reply] = message = request(reply)
                cell.mailbox.put(message)
                return await reply.wait()
            raise CallTimeout(f"{cell.path} did not answer in {timeout} s")
        finally:
            reply.settled = True
            cell.calls.pop(reply, None)
            if caller is not None:
                caller.calling = None

    def monitor(self, on_down: Callable[[Exit], None]) -> Callable[[], None]:
        """Call `on_down` once, when this incarnation ends. Returns the function that withdraws it."""
        cell = self.cell
        if cell is None or cell.exit is not None:
            on_down(NOPROC)
        else:
            cell.monitors.append(on_down)

        def withdraw() -> None:
            if cell is not None and on_down in cell.monitors:
                cell.monitors.remove(on_down)

        return withdraw

    def child(self, name: str) -> "Address[Any]":
        """The running child of that name. The result does not follow that child's restarts."""
        address: Address[Any] = Address(name)
        address.cell = None if self.cell is None else self.cell.children.get(name)
        return address


def _blocked_caller(callee: Cell) -> Cell | None:
    """The actor whose message loop this call holds up. Its sub-tasks hold up nothing."""
    caller = current_cell.get()
    if caller is None or caller.task is not trio.lowlevel.current_task():
        return None
    link: Cell | None = callee
    while link is not None:
        if link is caller:
            raise CallCycle(f"{caller.path} calls {callee.path}, which waits for it")
        link = link.waiting_for
    return caller


async def across_restarts(call: Callable[[], Awaitable[T]], *, patience: float = 3.0) -> T:
    """Repeat a call for as long as its actor is away. One that the actor had read is never repeated."""
    give_up_at = None
    while True:
        try:
            return await call()
        except ActorDown as down:
            # From when it went, however long the call had waited in its mailbox by then.
            give_up_at = give_up_at or trio.current_time() + patience
            if not down.unread or trio.current_time() >= give_up_at:
                raise
        await trio.sleep(RESTART_POLL)
