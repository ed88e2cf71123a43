"""A stored value that everyone reads and one service changes."""

from collections.abc import Callable
from typing import Generic, TypeVar

from msgspec import Struct

from actors.runtime import Actor, ActorDown, Address, Reply, across_restarts
from actors.store import StoreClient
from eyas.errors import Refusal
from eyas.store.storage import Db

T = TypeVar("T")

# Longer than a write may wait for the database.
CHANGE_TIMEOUT = 120.0


class Change(Struct, Generic[T], frozen=True):
    apply: Callable[[T], T]
    reply: Reply[T]


class Shared(Generic[T]):
    """The value stays here while its service restarts, so running turns never notice that."""

    value: T

    def __init__(self, name: str) -> None:
        self.address: Address[Change[T]] = Address(name)

    async def change(self, apply: Callable[[T], T]) -> T:
        """Returns the new value once it is on disk. `apply` may raise a Refusal."""
        while True:
            try:
                return await across_restarts(
                    lambda: self.address.call(lambda reply: Change(apply, reply), timeout=CHANGE_TIMEOUT)
                )
            except ActorDown as down:
                # A kill cannot land between a write and its reply, so a change that it cut off has not been made.
                if down.unread or down.exit.reason != "killed":
                    raise


class Custodian(Actor[Change[T]]):
    def __init__(
        self,
        shared: Shared[T],
        store: StoreClient,
        load: Callable[[Db], T],
        save: Callable[[Db, T, T], None],
        on_change: Callable[[], None] = lambda: None,
    ) -> None:
        self._shared, self._store = shared, store
        self._load, self._save, self._on_change = load, save, on_change

    async def init(self) -> None:
        self._shared.value = await self._store.read(self._load)

    async def handle(self, message: Change[T]) -> None:
        old = self._shared.value
        try:
            new = message.apply(old)
            await self._store.write(lambda db: self._save(db, old, new))
        except Refusal as refusal:
            return message.reply.fail(refusal)
        self._shared.value = new
        self._on_change()
        return message.reply.send(new)
