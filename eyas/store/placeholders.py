"""Which value each of a conversation's placeholders stands for."""

from collections.abc import Mapping

from eyas.store.storage import Db


def load(db: Db, conversation_id: str) -> dict[str, str]:
    return dict(db.execute("SELECT placeholder, value FROM placeholders WHERE conversation_id = ?", (conversation_id,)))


def add(db: Db, conversation_id: str, known_count: int, added: Mapping[str, str]) -> bool:
    """False, with nothing added, if another call has given out numbers since `known_count` were loaded."""
    if (
        db.execute("SELECT count(*) FROM placeholders WHERE conversation_id = ?", (conversation_id,)).fetchone()[0]
        != known_count
    ):
        return False
    sql = "INSERT INTO placeholders SELECT id, ?, ? FROM conversations WHERE id = ?"
    db.executemany(sql, [(placeholder, value, conversation_id) for placeholder, value in added.items()])
    return True


def forget_unseen(db: Db, conversation_id: str) -> None:
    """One whose value is in no message stands for itself from now on: it may be from a note, even a deleted one."""
    sql = """
        UPDATE placeholders SET value = placeholder WHERE conversation_id = ?1
        AND NOT EXISTS (SELECT 1 FROM messages WHERE conversation_id = ?1 AND instr(blocks, value))"""
    db.execute(sql, (conversation_id,))
