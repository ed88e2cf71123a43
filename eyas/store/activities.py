"""A conversation's activities."""

from eyas.conversations.activities import Activity
from eyas.store.rows import Table
from eyas.store.storage import Db

_activities = Table("activities", Activity)

put = _activities.put


def of(db: Db, conversation_id: str) -> list[Activity]:
    """The soonest first."""
    return _activities.select(db, "WHERE conversation_id = ? ORDER BY due_date, id", (conversation_id,))


def open_of(db: Db, user_id: str, due_by: str) -> list[Activity]:
    """The earliest first."""
    clause = "WHERE user_id = ? AND done_at IS NULL AND due_date <= ? ORDER BY due_date"
    return _activities.select(db, clause, (user_id, due_by))


def get(db: Db, conversation_id: str, activity_id: str) -> Activity | None:
    return _activities.first(db, "WHERE conversation_id = ? AND id = ?", (conversation_id, activity_id))


def delete(db: Db, activity_id: str) -> None:
    db.execute("DELETE FROM activities WHERE id = ?", (activity_id,))
