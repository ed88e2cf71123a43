"""A message that is sent again under the same key is stored once. A first send costs no read for this."""

import hashlib
from collections.abc import Awaitable, Callable

from actors.conversation import Conversation
from actors.live import LiveTurn
from eyas.conversations.changes import NewMessage
from eyas.conversations.records import Message
from eyas.errors import Refusal
from eyas.store import branches
from eyas.store import conversations as table
from eyas.store.storage import Db


def claim(message: NewMessage, db: Db, reply: Message) -> None:
    """In the transaction that stores the message, which a used key undoes."""
    key = message.idempotency_key
    if key and not branches.claim_key(db, reply.conversation_id, key, _digest(message), reply.id):
        raise Refusal(409, "key_used", "idempotencyKey: it was used for another message, or for one since removed.")


async def once(actor: Conversation, message: NewMessage, accept: Callable[[], Awaitable[LiveTurn]]) -> LiveTurn:
    """Whatever a repeat is refused for, its sender gets the first one's turn."""
    try:
        return await accept()
    except Refusal:
        if not (key := message.idempotency_key):
            raise
        reply = await actor.context.store.read(
            lambda db: table.message(db, actor.id, branches.turn_sent_with(db, actor.id, key, _digest(message)))
        )
        if reply is None:
            raise
    live = actor.context.live
    return next((turn for turn in live.of(actor.id) if turn.id == reply.id), None) or live.unstored(reply)


def _digest(message: NewMessage) -> bytes:
    """Of the text alone, since a client that tries again may have uploaded its files again."""
    return hashlib.sha256(message.content.encode()).digest()
