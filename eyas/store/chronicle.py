"""A conversation's notes and tracked changes."""

from collections.abc import Iterable

from eyas.conversations.chronicle import EntryKind, HistoryEntry
from eyas.store.rows import Table
from eyas.store.storage import Db

_entries = Table("history", HistoryEntry)


def add(db: Db, entries: Iterable[HistoryEntry]) -> None:
    for entry in entries:
        _entries.insert(db, entry)


def latest(db: Db, conversation_id: str, kind: EntryKind | None, limit: int) -> list[HistoryEntry]:
    clause = "WHERE conversation_id = ?1 AND kind = coalesce(?2, kind) ORDER BY rowid DESC LIMIT ?3"
    return _entries.select(db, clause, (conversation_id, kind, limit))


def delete_note(db: Db, conversation_id: str, user_id: str, note_id: str) -> bool:
    sql = "DELETE FROM history WHERE conversation_id = ? AND user_id = ? AND id = ? AND kind = 'note'"
    return db.execute(sql, (conversation_id, user_id, note_id)).rowcount > 0
