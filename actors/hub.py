"""The hub: fans announcements out to open pages. It never waits for one."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeAlias, assert_never

import trio
from msgspec import Struct

from actors.runtime import Actor, ActorDown, Address, MailboxFull, Reply, across_restarts
from eyas.conversations.announcements import Announcement, Resync

OUTBOX_CAPACITY = 256


class Outbox:
    def __init__(self, user_id: str, on_arrival: Callable[[], None]) -> None:
        self.user_id = user_id
        self._on_arrival = on_arrival
        self._items: list[Announcement] = []

    def put(self, announcement: Announcement) -> None:
        """A page that has fallen too far behind is told to load afresh instead."""
        if len(self._items) >= OUTBOX_CAPACITY:
            self._items = [Resync()]
        self._items.append(announcement)
        self._on_arrival()

    def take(self) -> list[Announcement]:
        items, self._items = self._items, []
        return items


class Subscribe(Struct, frozen=True):
    outbox: Outbox
    reply: Reply[None]


class Unsubscribe(Struct, frozen=True):
    outbox: Outbox


class Publish(Struct, frozen=True):
    # None reaches everyone.
    user_id: str | None
    announcement: Announcement


Message: TypeAlias = Subscribe | Unsubscribe | Publish


class Hub(Actor[Message]):
    def __init__(self) -> None:
        self._outboxes: defaultdict[str | None, set[Outbox]] = defaultdict(set)

    async def handle(self, message: Message) -> None:
        match message:
            case Publish(user_id, announcement):
                for outbox in self._outboxes[user_id]:
                    outbox.put(announcement)
            case Subscribe(outbox, reply):
                for audience in (outbox.user_id, None):
                    self._outboxes[audience].add(outbox)
                reply.send(None)
            case Unsubscribe(outbox):
                for audience in (outbox.user_id, None):
                    self._outboxes[audience].discard(outbox)
            case _:
                assert_never(message)


class HubClient:
    def __init__(self) -> None:
        self.address: Address[Message] = Address("hub")

    def publish(self, user_id: str | None, announcement: Announcement) -> None:
        try:
            self.address.cast(Publish(user_id, announcement))
        except MailboxFull:
            # Something is lost either way, and a restart is how every page learns of that.
            assert self.address.cell is not None
            self.address.cell.kill()

    async def stay_subscribed(self, outbox: Outbox) -> None:
        """Runs until cancelled. Each subscription opens with a Resync, as nothing before it was heard."""
        while True:
            with suppress(ActorDown), self._until_down() as down:
                try:
                    await across_restarts(lambda: self.address.call(lambda reply: Subscribe(outbox, reply)))
                    outbox.put(Resync())
                    await down.wait()
                finally:
                    self.address.signal(Unsubscribe(outbox))

    @contextmanager
    def _until_down(self) -> Iterator[trio.Event]:
        down = trio.Event()
        withdraw = self.address.monitor(lambda _: down.set())
        try:
            yield down
        finally:
            withdraw()
