"""What an actor's author writes: a message type, a few callbacks, and a line of data to start it."""

import enum
import math
from collections.abc import Callable
from typing import Any, ClassVar, Generic, Never, TypeVar

import trio
from msgspec import Struct

from actors.runtime.address import Address
from actors.runtime.cell import Cell
from actors.runtime.exits import NORMAL, Exit

M = TypeVar("M")

MESSAGES_PER_CHECKPOINT = 32


class Actor(Generic[M]):
    """Expected failures are replies. Anything raised is a crash, which the parent hears of."""

    kind: ClassVar[str] = "worker"

    # Set by the runtime before `init`.
    address: Address[M]
    cell: Cell
    # For sub-tasks. They are cancelled when the actor ends, and an error in one crashes it.
    tasks: trio.Nursery

    # When, on Trio's clock, `on_deadline` is due. It is cleared before that call. Sub-tasks cannot set it.
    deadline: float = math.inf
    # Whether children stop all at once rather than one by one, the youngest first.
    stops_children_together: bool = False

    async def init(self) -> None:
        """Runs before the actor counts as started. Messages that arrive meanwhile wait."""

    async def handle(self, message: M) -> None:
        raise TypeError(f"{self.cell.path} takes no messages")

    async def on_deadline(self) -> None:
        pass

    async def on_child_exit(self, child: Cell, exit: Exit) -> None:
        pass

    async def close(self, exit: Exit) -> None:
        """Release what the actor holds. Runs last, after any exit, a kill included, under a deadline."""

    def stop(self, exit: Exit = NORMAL) -> None:
        self.cell.request_stop(exit)

    async def serve(self) -> None:
        cell, mailbox = self.cell, self.cell.mailbox
        streak = 0
        while cell.stop_request is None:
            if cell.killed_at is not None:
                await trio.lowlevel.checkpoint()
            elif self.deadline != math.inf and self.deadline <= trio.current_time():
                self.deadline = math.inf
                cell.take_up("Deadline")
                await self.on_deadline()
                cell.handling = None
                await trio.lowlevel.checkpoint()
            elif not mailbox.items:
                streak = 0
                if self.deadline == math.inf:
                    await mailbox.arrival.wait()
                else:
                    with trio.move_on_at(self.deadline):
                        await mailbox.arrival.wait()
            elif streak >= MESSAGES_PER_CHECKPOINT:
                streak = 0
                await trio.lowlevel.checkpoint()
            else:
                streak += 1
                await self._dispatch(mailbox.take())

    async def _dispatch(self, message: Any) -> None:
        # A child's exit arrives as its cell, behind whatever that child sent before.
        if type(message) is Cell:
            assert message.exit is not None
            self.cell.take_up("ChildExit")
            await self.on_child_exit(message, message.exit)
        else:
            self.cell.take_up(type(message).__name__)
            await self.handle(message)
        self.cell.handling = None


class Job(Actor[Never]):
    """An actor that does one piece of work and ends. It reads no mail, so give it `shutdown=BRUTAL_KILL`."""

    kind = "job"

    async def run(self) -> None:
        pass

    async def serve(self) -> None:
        await self.run()


class Restart(enum.Enum):
    PERMANENT = "permanent"
    TRANSIENT = "transient"
    TEMPORARY = "temporary"


BRUTAL_KILL = 0.0


class ChildSpec(Struct, frozen=True):
    address: Address[Any]
    # Called for each incarnation, so that none inherits the state of the one that crashed.
    start: Callable[[], Actor[Any]]
    restart: Restart = Restart.PERMANENT
    # Seconds between asking it to stop and killing it. A supervisor gets `math.inf`.
    shutdown: float = 5.0
    start_timeout: float = 10.0
    mailbox: int = 1024
    significant: bool = False

    def __post_init__(self) -> None:
        if not self.address.name:
            raise ValueError("a child needs a name")
        if not (self.shutdown >= 0 and self.start_timeout > 0 and self.mailbox >= 1):
            raise ValueError(f"{self.name}: shutdown, start_timeout or mailbox is out of range")
        if self.significant and self.restart is Restart.PERMANENT:
            raise ValueError(f"{self.name}: a permanent child cannot be significant")

    @property
    def name(self) -> str:
        return self.address.name
