"""Writes long histories straight into the database, as an import would."""

import itertools

from msgspec.structs import replace

from eyas.conversations.blocks import Text
from eyas.conversations.records import Message
from eyas.store import conversations as table


def write_history(db, conversation, texts, meta=None):
    """Questions and answers by turns, after what it has. Blocks may stand for a text. Returns their ids."""
    messages, parent = [], conversation.head_id
    for seq, text, role in zip(
        itertools.count(conversation.last_seq + 1), texts, itertools.cycle(("user", "assistant"))
    ):
        message = Message(
            id=f"{conversation.id}-{seq}",
            conversation_id=conversation.id,
            parent_id=parent,
            seq=seq,
            role=role,
            blocks=(Text(text),) if isinstance(text, str) else text,
            meta=meta if role == "assistant" else None,
            created_at=conversation.updated_at,
        )
        messages.append(message)
        parent = message.id
    table.update(db, replace(conversation, head_id=parent, last_seq=messages[-1].seq), *messages)
    return [message.id for message in messages]


def long_conversation(daemon, texts, **fields):
    """Its id and its messages' ids. Each answer ends as a real turn's does."""
    sample, conversation_id = daemon.api.new_conversation(**fields), daemon.api.new_conversation(**fields)
    daemon.api.turn(sample, "Say count=2 rate=0")
    with daemon.database() as db:
        meta = table.thread(db, table.get(db, sample).head_id)[-1].meta
        db.execute("BEGIN IMMEDIATE")
        ids = write_history(db, table.get(db, conversation_id), texts, meta)
        db.execute("COMMIT")
    daemon.api.ok("DELETE", f"/conversations/{sample}")
    return conversation_id, ids
