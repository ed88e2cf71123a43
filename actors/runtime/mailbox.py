"""A bounded queue with one reader, and the wake-up signal that it is built on."""

from collections import deque
from typing import Generic, TypeVar

import trio

T = TypeVar("T")


class Wakeup:
    """A flag that one task waits on. Any number of `set` calls before it wakes count as one."""

    __slots__ = ("_is_set", "_waiter")

    def __init__(self) -> None:
        self._is_set = False
        self._waiter: trio.lowlevel.Task | None = None

    def set(self) -> None:
        if self._waiter is None:
            self._is_set = True
        else:
            trio.lowlevel.reschedule(self._waiter)
            self._waiter = None

    async def wait(self) -> None:
        if self._is_set:
            await trio.lowlevel.checkpoint()
        else:
            self._waiter = trio.lowlevel.current_task()
            await trio.lowlevel.wait_task_rescheduled(self._abort)
        self._is_set = False

    def _abort(self, _: object) -> trio.lowlevel.Abort:
        self._waiter = None
        return trio.lowlevel.Abort.SUCCEEDED


class Mailbox(Generic[T]):
    __slots__ = ("_senders", "arrival", "capacity", "closed", "items", "peak")

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.items: deque[T] = deque()
        self.arrival = Wakeup()
        self.peak = 0
        self.closed = False
        self._senders = trio.lowlevel.ParkingLot()

    @property
    def full(self) -> bool:
        return len(self.items) >= self.capacity

    def put(self, item: T) -> None:
        """Enqueue whether or not there is room: the bound is the sender's to respect."""
        if not self.closed:
            self.items.append(item)
            self.peak = max(self.peak, len(self.items))
            self.arrival.set()

    async def wait_for_room(self) -> None:
        while self.full and not self.closed:
            await self._senders.park()

    def take(self) -> T:
        # Everyone, because a sender that is woken and then cancelled would keep its turn from the rest.
        if self._senders:
            self._senders.unpark_all()
        return self.items.popleft()

    def close(self) -> None:
        self.closed = True
        self.items.clear()
        self._senders.unpark_all()
