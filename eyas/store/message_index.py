"""The full-text index of titles and messages.

Triggers note every change in `unindexed`, so no writer can forget to, and a turn pays for one small row. An entry's
rowid is its conversation's number followed by the message's `seq`, or by 0 for the title. So the rowids of a search
tell its conversations, without a look-up for each of what may be 200,000 matches.
"""

from bisect import bisect_left
from typing import Literal, NamedTuple

import msgspec

from eyas.conversations.wording import folded
from eyas.store.rows import to_json
from eyas.store.storage import Db

# The schema's triggers shift by the same.
_SEQ_BITS = 24
# A batch keeps the store's other writers waiting.
_BATCH_ENTRIES, _BATCH_CHARACTERS = 200, 100_000

# What a reader sees of a message: its text and its attachments' names, but not its thinking or its tools' work.
_TEXT = """(
    SELECT group_concat(coalesce(json_extract(value, '$.text'), json_extract(value, '$.name')), ' ')
    FROM json_each(blocks) WHERE json_extract(value, '$.type') IN ('text', 'file', 'image'))"""


class Readable(NamedTuple):
    id: str
    role: Literal["user", "assistant"]
    created_at: str
    text: str


def is_behind(db: Db) -> bool:
    return db.execute("SELECT 1 FROM unindexed LIMIT 1").fetchone() is not None


def index_some(db: Db) -> bool:
    """True if more is left."""
    room = _BATCH_CHARACTERS
    entries: dict[int, str] = {}
    for key in db.execute("SELECT conversation_id, seq FROM unindexed LIMIT ?", (_BATCH_ENTRIES,)).fetchall():
        conversation_id, seq = key
        text = _title(db, conversation_id) if seq == 0 else found.text if (found := message(db, *key)) else ""
        entries[_number(db, conversation_id) << _SEQ_BITS | seq] = folded(text)
        db.execute("DELETE FROM unindexed WHERE conversation_id = ? AND seq = ?", key)
        if (room := room - len(text)) <= 0:
            break
    # In rising order, or FTS5 starts a segment for each.
    rising = sorted(entries.items())
    db.executemany("INSERT OR REPLACE INTO message_terms (rowid, terms) VALUES (?, ?)", rising)
    return is_behind(db)


def message(db: Db, conversation_id: str, seq: int) -> Readable | None:
    sql = f"SELECT id, role, created_at, coalesce({_TEXT}, '') FROM messages WHERE conversation_id = ? AND seq = ?"
    row = db.execute(sql, (conversation_id, seq)).fetchone()
    return Readable(*row) if row else None


class Matches:
    """Everyone's entries that hold all the phrases. Who may see them is for the caller to find out."""

    def __init__(self, db: Db, phrases: list[list[str]]) -> None:
        self._db = db
        self._rowids: list[int] = []
        if phrases:
            expression = " AND ".join(f'"{" ".join(terms)}"*' for terms in phrases)
            sql = "SELECT json_group_array(rowid) FROM message_terms WHERE message_terms MATCH ?"
            self._rowids = sorted(msgspec.json.decode(db.execute(sql, (expression,)).fetchone()[0]))
        # The first of each conversation, which is its title if that matches.
        self._firsts: list[int] = []
        at = 0
        while at < len(self._rowids):
            self._firsts.append(first := self._rowids[at])
            at = bisect_left(self._rowids, (first >> _SEQ_BITS) + 1 << _SEQ_BITS, at)

    def conversations(self, *, by_title: bool = False) -> str:
        """Their ids, as a JSON array."""
        numbers = [first >> _SEQ_BITS for first in self._firsts if not by_title or first % 2**_SEQ_BITS == 0]
        sql = "SELECT json_group_array(conversation_id) FROM json_each(?) JOIN index_numbers ON number = value"
        ids: str = self._db.execute(sql, (to_json(numbers),)).fetchone()[0]
        return ids

    def seqs(self, conversation_id: str) -> list[int]:
        """Of its matching messages, the oldest first."""
        if (number := _known_number(self._db, conversation_id)) is None:
            return []
        title = number << _SEQ_BITS
        start, end = bisect_left(self._rowids, title + 1), bisect_left(self._rowids, title + 2**_SEQ_BITS)
        return [rowid - title for rowid in self._rowids[start:end]]


def _title(db: Db, conversation_id: str) -> str:
    row = db.execute("SELECT title FROM conversations WHERE id = ?", (conversation_id,)).fetchone()
    return str(row[0]) if row else ""


def _known_number(db: Db, conversation_id: str) -> int | None:
    row = db.execute("SELECT number FROM index_numbers WHERE conversation_id = ?", (conversation_id,)).fetchone()
    return int(row[0]) if row else None


def _number(db: Db, conversation_id: str) -> int:
    sql = "INSERT INTO index_numbers (conversation_id) VALUES (?)"
    return _known_number(db, conversation_id) or db.execute(sql, (conversation_id,)).lastrowid or 0
