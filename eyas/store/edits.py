"""Turns' file edits, each with the content that the file had before."""

from collections.abc import Sequence

from eyas.conversations.edits import FileEdit
from eyas.store.rows import Table
from eyas.store.storage import Db

KEPT_BYTES = 64 * 2**20

_edits = Table("file_edits", FileEdit)

insert = _edits.insert


def begin(db: Db, edit: FileEdit, content: bytes | None) -> None:
    """Of a conversation's copies, the newest stay."""
    _edits.insert(db, edit)
    if content is not None:
        db.execute("INSERT INTO file_copies VALUES (?, ?, ?)", (edit.id, edit.created_at, content))
    over_the_limit = """
        DELETE FROM file_copies WHERE edit_id IN (SELECT id FROM (
            SELECT id, sum(length(content)) OVER (ORDER BY file_edits.rowid DESC) AS total
            FROM file_edits JOIN file_copies ON edit_id = id WHERE conversation_id = ?
        ) WHERE total > ?)"""
    db.execute(over_the_limit, (edit.conversation_id, KEPT_BYTES))


def update(db: Db, edit: FileEdit) -> None:
    _edits.update(db, edit, ("after", "flaw"))


def delete(db: Db, edit: FileEdit) -> None:
    db.execute("DELETE FROM file_edits WHERE id = ?", (edit.id,))


def of_turn(db: Db, conversation_id: str, turn_id: str) -> list[tuple[FileEdit, bytes | None]]:
    def content(edit: FileEdit) -> bytes | None:
        row = db.execute("SELECT content FROM file_copies WHERE edit_id = ?", (edit.id,)).fetchone()
        return row[0] if row else None

    edits = _edits.select(db, "WHERE conversation_id = ? AND turn_id = ? ORDER BY path", (conversation_id, turn_id))
    return [(edit, content(edit)) for edit in edits]


def mark_undone(db: Db, edits: Sequence[FileEdit], last_seq: int) -> None:
    db.executemany("UPDATE file_edits SET undone_after = ? WHERE id = ?", [(last_seq, edit.id) for edit in edits])
    db.executemany("DELETE FROM file_copies WHERE edit_id = ?", [(edit.id,) for edit in edits])


def undone(db: Db, conversation_id: str) -> list[FileEdit]:
    return _edits.select(db, "WHERE conversation_id = ? AND undone_after IS NOT NULL", (conversation_id,))
