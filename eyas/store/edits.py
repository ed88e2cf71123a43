"""Turns' file edits, each with the content that the file had before."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from eyas.agents.lineage import UNDONE_WITH_PARENT
from eyas.conversations.edits import FileEdit, as_one
from eyas.conversations.records import Conversation
from eyas.record import new_id
from eyas.store import conversations
from eyas.store.rows import Table, to_json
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
    """One for each file, with what its specialists did to it. What has been undone in their conversations stays so."""

    def with_content(edits: list[FileEdit]) -> tuple[FileEdit, bytes | None]:
        edit = as_one([one for one in edits if one.undone_after is None] or edits[:1])
        row = db.execute("SELECT content FROM file_copies WHERE edit_id = ?", (edit.id,)).fetchone()
        return edit, row[0] if row else None

    by_file = groupby(_with_delegated(db, conversation_id, turn_id), key=lambda edit: edit.path)
    return [with_content(list(edits)) for _, edits in by_file]


def mark_undone(db: Db, conversation: Conversation, turn_id: str, files: Sequence[FileEdit]) -> None:
    """Each file ends as an edit of that turn's own, so that its model is told."""
    paths = {file.path for file in files}
    last_seq = "SELECT last_seq FROM conversations WHERE conversations.id = conversation_id"
    for edit in _with_delegated(db, conversation.id, turn_id):
        if edit.path in paths and edit.undone_after is None:
            db.execute("DELETE FROM file_copies WHERE edit_id = ?", (edit.id,))
            db.execute(f"UPDATE file_edits SET undone_after = ({last_seq}) WHERE id = ?", (edit.id,))
            if edit.conversation_id == conversation.id:
                delete(db, edit)
    for file in files:
        own = replace(file, id=new_id(), conversation_id=conversation.id, turn_id=turn_id)
        _edits.insert(db, replace(own, undone_after=conversation.last_seq))


def undone(db: Db, conversation_id: str) -> list[FileEdit]:
    return _edits.select(db, "WHERE conversation_id = ? AND undone_after IS NOT NULL", (conversation_id,))


def _with_delegated(db: Db, conversation_id: str, turn_id: str) -> list[FileEdit]:
    """By file, the oldest first."""
    below: set[str] = set()
    for child in conversations.descendants(db, conversation_id, [turn_id]):
        follows = child.parent_id == conversation_id or child.parent_id in below
        if follows and child.lineage and child.lineage.role in UNDONE_WITH_PARENT:
            below.add(child.id)
    clause = """
        WHERE conversation_id = ? AND turn_id = ? OR conversation_id IN (SELECT value FROM json_each(?))
        ORDER BY path, rowid"""
    return _edits.select(db, clause, (conversation_id, turn_id, to_json(below)))
