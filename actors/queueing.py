"""Takes a waiting message back, or lets it steer. Each request runs in the conversation's actor.

A message that steers is a queued one that goes first, and for which the running turn ends before its next model call.
So it is as safe from Stop and a crash as any other.
"""

from typing import Self

from msgspec.structs import replace

from actors.conversation import Conversation
from actors.live import LiveTurn
from eyas.conversations import queue, records
from eyas.conversations.queue import Entry
from eyas.conversations.records import Message
from eyas.store import branches
from eyas.store import conversations as table
from eyas.store.storage import Db


class Reordering:
    """A change to the queue: stored in a transaction, and shown once that has been committed."""

    _moved: list[Message]

    def __init__(self, actor: Conversation, running: LiveTurn, waiting: list[Entry]) -> None:
        self._actor, self._record, self.running, self.waiting = actor, actor.record, running, waiting

    @classmethod
    async def of(cls, actor: Conversation) -> Self:
        turns = [turn for turn in actor.context.live.of(actor.id) if not turn.draft.settled]
        if not turns:
            raise queue.not_waiting()
        latest = await actor.context.store.read(lambda db: table.thread(db, actor.record.head_id, 2 * len(turns)))
        return cls(actor, turns[0], queue.entries([message for message in latest if message.seq > turns[0].draft.seq]))

    def add_steering(self, db: Db, new: Entry) -> None:
        """In the transaction that stores it, so that a message which is acknowledged does steer."""
        record = table.get(db, self._actor.id)
        assert record is not None
        self._write(db, record, [*self.waiting, queue.steering(new, self.running.request)])

    async def store(self, kept: list[Entry], removed: Entry = ()) -> None:
        def job(db: Db) -> None:
            branches.remove(db, removed)
            self._write(db, self._actor.record, kept)

        await self._actor.context.store.write(job)
        self.show()

    def show(self) -> None:
        self._actor.record = self._record
        self._actor.context.live.move(self._moved)
        self._actor.announce_thread()

    def _write(self, db: Db, record: records.Conversation, kept: list[Entry]) -> None:
        self._record, self._moved = queue.chained(record, self.running.id, kept)
        table.move(db, self._moved)
        table.update(db, self._record)


async def steer(actor: Conversation, message_id: str) -> None:
    change = await Reordering.of(actor)
    chosen = queue.own(change.waiting, message_id, actor.asker)
    await change.store(
        [queue.steering(one, change.running.request) if one is chosen else one for one in change.waiting]
    )


async def withdraw(actor: Conversation, message_id: str) -> None:
    change = await Reordering.of(actor)
    chosen = queue.own(change.waiting, message_id, actor.asker)
    turn = next(turn for turn in actor.context.live.of(actor.id) if turn.id == chosen[-1].id)
    request = turn.request
    # The running turn has given way to it, or must not do so while it is being removed.
    if request.steers and change.running.gave_way:
        raise queue.not_waiting()
    turn.request = replace(request, steers=False)
    try:
        await change.store([one for one in change.waiting if one is not chosen], chosen)
    finally:
        turn.request = request
    turn.draft.note({"code": "withdrawn"})
    actor.context.live.call_off(turn)
