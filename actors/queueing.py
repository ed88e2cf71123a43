"""Takes a waiting message back, or lets it steer. Each request runs in the conversation's actor.

A message that steers is a queued one that goes first, and for which the running turn ends before its next model call.
So it is as safe from Stop and a crash as any other.
"""

from msgspec.structs import replace

from actors.conversation import Conversation
from actors.live import LiveTurn
from eyas.conversations import queue
from eyas.conversations.outcome import Ending
from eyas.conversations.queue import Entry
from eyas.store import branches
from eyas.store import conversations as table
from eyas.store.storage import Db


async def steer(actor: Conversation, message_id: str) -> None:
    running, waiting = await _queue(actor)
    chosen = queue.own(waiting, message_id, actor.asker)
    await _store(actor, running, [queue.steering(one, running.request) if one is chosen else one for one in waiting])


async def withdraw(actor: Conversation, message_id: str) -> None:
    running, waiting = await _queue(actor)
    chosen = queue.own(waiting, message_id, actor.asker)
    turn = next(turn for turn in actor.context.live.of(actor.id) if turn.id == chosen[-1].id)
    request = turn.request
    # The running turn has given way to it, or must not do so while it is being removed.
    if request.steers and running.gave_way:
        raise queue.not_waiting()
    turn.request = replace(request, steers=False)
    try:
        await _store(actor, running, [one for one in waiting if one is not chosen], chosen)
    finally:
        turn.request = request
    turn.draft.note({"code": "withdrawn"})
    turn.draft.end(Ending("stopped"))
    turn.settle()
    actor.context.live.remove(turn)


async def _queue(actor: Conversation) -> tuple[LiveTurn, list[Entry]]:
    turns = [turn for turn in actor.context.live.of(actor.id) if not turn.draft.settled]
    if not turns:
        raise queue.not_waiting()
    latest = await actor.context.store.read(lambda db: table.thread(db, actor.record.head_id, 2 * len(turns)))
    return turns[0], queue.entries([message for message in latest if message.seq > turns[0].draft.seq])


async def _store(actor: Conversation, running: LiveTurn, kept: list[Entry], removed: Entry = ()) -> None:
    record, moved = queue.chained(actor.record, running.id, kept)

    def job(db: Db) -> None:
        branches.remove(db, removed)
        table.move(db, moved)
        table.update(db, record)

    await actor.context.store.write(job)
    actor.record = record
    actor.context.live.move(moved)
    actor.announce_thread()
