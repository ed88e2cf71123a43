"""The little of background runs that a daemon without any has to know."""

from eyas.store.storage import Db

IS_OPEN = "ended_at IS NULL"


def has_entries(db: Db) -> bool:
    sql = f"SELECT 1 FROM runs WHERE {IS_OPEN} UNION ALL SELECT 1 FROM routines WHERE NOT paused"
    return db.execute(sql).fetchone() is not None


def turn_opened(db: Db, run_id: str, turn_id: str) -> None:
    """Whoever opened it: the scheduler, an approval, or a person who resumed the run."""
    sql = "UPDATE runs SET turn_id = ?, state = 'running', code = NULL, retry_at = NULL, ended_at = NULL WHERE id = ?"
    db.execute(sql, (turn_id, run_id))
