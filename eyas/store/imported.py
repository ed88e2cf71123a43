"""What each user has imported. A row outlives what it stands for, so that what was deleted does not come back."""

from collections.abc import Iterable

from eyas.store.rows import to_json
from eyas.store.storage import Db


def known(db: Db, user_id: str, ids: list[str]) -> set[str]:
    sql = "SELECT id FROM imported WHERE user_id = ? AND id IN (SELECT value FROM json_each(?))"
    return {one for (one,) in db.execute(sql, (user_id, to_json(ids)))}


def from_origin(db: Db, user_id: str, origin: str | None) -> set[str]:
    sql = "SELECT id FROM imported INDEXED BY imported_by_origin WHERE origin = ? AND user_id = ?"
    return {one for (one,) in db.execute(sql, (origin, user_id))}


def add(db: Db, user_id: str, ids: Iterable[str], origin: str | None = None) -> None:
    db.executemany("INSERT OR IGNORE INTO imported VALUES (?, ?, ?)", [(user_id, one, origin) for one in ids])


def forget(db: Db, user_id: str, ids: Iterable[str]) -> None:
    db.executemany("DELETE FROM imported WHERE user_id = ? AND id = ?", [(user_id, one) for one in ids])


def message_ids(db: Db, conversation_id: str) -> set[str]:
    return {one for (one,) in db.execute("SELECT id FROM messages WHERE conversation_id = ?", (conversation_id,))}
