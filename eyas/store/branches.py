"""The tree of a conversation's messages, the order of those that wait, and the keys under which they were sent."""

from collections.abc import Sequence

from eyas.conversations.records import Message
from eyas.store.storage import Db


def versions(db: Db, conversation_id: str, shown: Sequence[Message]) -> list[list[str]]:
    """For each of those messages that has siblings, the ids of them all, the oldest first."""
    forks = "SELECT parent_id FROM messages WHERE conversation_id = ? GROUP BY parent_id HAVING count(*) > 1"
    children = "SELECT id FROM messages WHERE conversation_id = ? AND parent_id IS ? ORDER BY seq"
    parents = {message.parent_id for message in shown}
    return [
        [child for (child,) in db.execute(children, (conversation_id, parent))]
        for (parent,) in db.execute(forks, (conversation_id,)).fetchall()
        if parent in parents
    ]


def newest_below(db: Db, message: Message) -> str:
    """The last message written on any branch that goes through this one."""
    sql = """
        WITH RECURSIVE below (id, seq) AS (
            SELECT ?1, ?2 UNION ALL
            SELECT messages.id, messages.seq FROM below CROSS JOIN messages
            WHERE conversation_id = ?3 AND parent_id = below.id
        ) SELECT id FROM below ORDER BY seq DESC LIMIT 1"""
    newest: str = db.execute(sql, (message.id, message.seq, message.conversation_id)).fetchone()[0]
    return newest


def line(db: Db, last_id: str | None) -> set[str]:
    """The ids of a message and its ancestors."""
    sql = """
        WITH RECURSIVE line (id) AS (
            SELECT ? UNION ALL SELECT parent_id FROM messages JOIN line USING (id)
        ) SELECT id FROM line WHERE id IS NOT NULL"""
    return {message_id for (message_id,) in db.execute(sql, (last_id,))}


def remove(db: Db, messages: Sequence[Message]) -> None:
    db.executemany("DELETE FROM messages WHERE id = ?", [(message.id,) for message in messages])


def claim_key(db: Db, conversation_id: str, key: str, digest: bytes, turn_id: str) -> bool:
    """False if it has been used."""
    sql = "INSERT OR IGNORE INTO send_keys VALUES (?, ?, ?, ?)"
    return db.execute(sql, (conversation_id, key, digest, turn_id)).rowcount == 1


def turn_sent_with(db: Db, conversation_id: str, key: str, digest: bytes) -> str | None:
    sql = "SELECT turn_id FROM send_keys WHERE conversation_id = ? AND key = ? AND digest = ?"
    return next((turn_id for (turn_id,) in db.execute(sql, (conversation_id, key, digest)).fetchall()), None)
