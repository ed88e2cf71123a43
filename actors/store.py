"""The store: the database's only writer. It commits all that is queued in one transaction."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, closing
from pathlib import Path
from typing import Any, TypeVar

import trio
from msgspec import Struct

from actors.runtime import Actor, ActorError, Address, Exit, Reply, across_restarts
from eyas.store.connection import Connection
from eyas.store.glance import TOO_MUCH, Glancer
from eyas.store.storage import Db, StoreUnavailable, commit_together, read_at_once

T = TypeVar("T")

READERS = 2
LARGEST_BATCH = 256
# How long a write waits for another program to let go of the database.
LOCK_PATIENCE = 30.0
STALLED_DISK = 60.0


class Write(Struct, frozen=True):
    job: Callable[[Db], Any]
    reply: Reply[Any]


class Store(Actor[Write]):
    def __init__(self, database: Path) -> None:
        self._connection = Connection(database, read_only=False)

    async def init(self) -> None:
        await self._connection.open()

    async def handle(self, message: Write) -> None:
        batch, mailbox = [message], self.cell.mailbox
        while mailbox.items and len(batch) < LARGEST_BATCH:
            batch.append(mailbox.take())
        jobs = [write.job for write in batch if not write.reply.settled]
        replies = [write.reply for write in batch if not write.reply.settled]
        # A kill cannot land between here and the last reply. So a write is either answered or unread,
        # and sending an unread one again never runs it twice.
        results = await self._connection.run(lambda db: commit_together(db, jobs))
        for reply, result in zip(replies, results, strict=True):
            if isinstance(result, Exception):
                reply.fail(result)
            else:
                reply.send(result)

    async def close(self, exit: Exit) -> None:
        await self._connection.aclose()


class StoreClient:
    """Reads go through connections of their own, so they carry on while the store restarts or waits."""

    def __init__(self, readers: list[Connection], glancer: Glancer) -> None:
        self.address: Address[Write] = Address("store")
        self._reads_under_way = dict.fromkeys(readers, 0)
        self._glancer = glancer

    async def glance(self, job: Callable[[Db], T]) -> T:
        """A read of a few rows by their keys. It may be begun twice, and need not let other tasks run."""
        await trio.lowlevel.checkpoint_if_cancelled()
        try:
            return self._glancer.run(job)
        except TOO_MUCH:
            return await self.read(job)

    async def read(self, job: Callable[[Db], T]) -> T:
        await trio.lowlevel.checkpoint_if_cancelled()
        reader = min(self._reads_under_way, key=self._reads_under_way.__getitem__)
        self._reads_under_way[reader] += 1
        try:
            return await reader.run(lambda db: read_at_once(db, job))
        finally:
            self._reads_under_way[reader] -= 1

    async def write(self, job: Callable[[Db], T], *, patience: float = LOCK_PATIENCE) -> T:
        give_up_at = trio.current_time() + patience
        while True:
            await trio.lowlevel.checkpoint_if_cancelled()
            try:
                # Once sent, a write may happen, and whoever sent it has to learn whether it did.
                with trio.CancelScope(shield=True):
                    return await across_restarts(lambda: self._send(job))
            except StoreUnavailable as error:
                if not error.locked or trio.current_time() >= give_up_at:
                    raise
            except ActorError as error:
                raise StoreUnavailable("the store does not answer") from error

    async def _send(self, job: Callable[[Db], T]) -> T:
        result: T = await self.address.call(lambda reply: Write(job, reply), timeout=STALLED_DISK)
        return result


@asynccontextmanager
async def open_store_client(database: Path) -> AsyncIterator[StoreClient]:
    async with AsyncExitStack() as stack:
        readers = [Connection(database, read_only=True) for _ in range(READERS)]
        for reader in readers:
            await reader.open()
            stack.push_async_callback(reader.aclose)
        yield StoreClient(readers, stack.enter_context(closing(Glancer(database))))
