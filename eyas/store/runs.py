"""Background runs and routines."""

import msgspec

from eyas.conversations.outcome import TurnMeta
from eyas.store.agenda import IS_OPEN
from eyas.store.rows import Table
from eyas.store.storage import Db
from eyas.unattended.routines import Routine
from eyas.unattended.runs import Run

_runs = Table("runs", Run, json=("request",))
_routines = Table("routines", Routine)

insert_routine = _routines.insert


def add(db: Db, run: Run) -> None:
    _runs.insert(db, run)


def save(db: Db, run: Run) -> None:
    _runs.update(db, run, ("state", "code", "turn_id", "retries", "resumes", "retry_at", "ended_at"))


def with_key(db: Db, key: str | None) -> Run | None:
    return _runs.first(db, "WHERE key = ?", (key,))


def open_in(db: Db, conversation_id: str) -> list[Run]:
    """The one that has begun comes first."""
    return _runs.select(
        db, f"WHERE conversation_id = ? AND {IS_OPEN} ORDER BY turn_id IS NULL, rowid", (conversation_id,)
    )


def latest_in(db: Db, conversation_id: str) -> Run | None:
    return _runs.first(db, "WHERE conversation_id = ? ORDER BY rowid DESC", (conversation_id,))


def open_conversations(db: Db) -> list[tuple[str, str | None, str]]:
    """Each with its project and its creator."""
    sql = f"""
        SELECT id, project_id, user_id FROM conversations
        WHERE id IN (SELECT conversation_id FROM runs WHERE {IS_OPEN})"""
    return db.execute(sql).fetchall()


def tally(db: Db, origin_id: str) -> tuple[int, list[TurnMeta]]:
    """How many runs and children have come of one origin, and how their turns went."""
    sql = """
        WITH RECURSIVE turns (id, meta, child_id) AS (
            SELECT messages.id, meta, runs.id FROM runs JOIN messages USING (conversation_id)
            WHERE origin_id = ?1 AND json_extract(messages.request, '$.run.runId') = runs.id
            UNION SELECT messages.id, messages.meta, child.id FROM turns
            JOIN messages parent ON parent.id = turns.id
            JOIN conversations child ON child.parent_id = parent.conversation_id
                AND json_extract(child.lineage, '$.turnId') = turns.id
            JOIN messages ON messages.conversation_id = child.id AND messages.role = 'assistant'
        )
        SELECT (SELECT count(*) FROM (SELECT id FROM runs WHERE origin_id = ?1 UNION SELECT child_id FROM turns)),
            (SELECT json_group_array(json(meta)) FROM turns WHERE meta IS NOT NULL)"""
    count, metas = db.execute(sql, (origin_id,)).fetchone()
    return count, msgspec.json.decode(metas, type=list[TurnMeta])


def expired_conversations(db: Db, cutoff: str, only: str | None = None) -> list[tuple[str, str | None, str]]:
    """Those of routines that nobody has worked in, but for each routine's last. Each with its project and creator."""
    sql = f"""
        SELECT id, project_id, user_id FROM conversations AS own
        WHERE {"id = ?2" if only else "?2 IS NULL"} AND updated_at < ?1 AND json_extract(run, '$.kind') = 'routine'
        AND tags = '[]' AND assignees = '[]'
        AND (SELECT count(*) FROM messages WHERE conversation_id = own.id AND role = 'user') <= 1
        AND NOT EXISTS (SELECT 1 FROM history WHERE conversation_id = own.id)
        AND NOT EXISTS (SELECT 1 FROM activities WHERE conversation_id = own.id)
        AND NOT EXISTS (SELECT 1 FROM runs WHERE conversation_id = own.id AND (ended_at IS NULL OR rowid = (
            SELECT max(last.rowid) FROM runs AS last JOIN routines ON routines.id = last.routine_id
            WHERE last.routine_id = runs.routine_id AND last.conversation_id IS NOT NULL)))"""
    return db.execute(sql, (cutoff, only)).fetchall()


def history(db: Db, routine_id: str, limit: int) -> list[Run]:
    return _runs.select(db, "WHERE routine_id = ? ORDER BY rowid DESC LIMIT ?", (routine_id, limit))


def is_under_way(db: Db, routine_id: str) -> bool:
    return _runs.first(db, f"WHERE routine_id = ? AND {IS_OPEN}", (routine_id,)) is not None


def add_unstarted(db: Db, run: Run) -> None:
    """Of several in a row with one cause, the history keeps the last."""
    for last in history(db, run.routine_id or "", 1):
        if last.conversation_id is None and last.code == run.code:
            db.execute("DELETE FROM runs WHERE id = ?", (last.id,))
    add(db, run)


def routine(db: Db, user_id: str, routine_id: str) -> Routine | None:
    return _routines.first(db, "WHERE user_id = ? AND id = ?", (user_id, routine_id))


def routines_of(db: Db, user_id: str) -> list[Routine]:
    return _routines.select(db, "WHERE user_id = ? ORDER BY casefold(name), id", (user_id,))


def routines_due(db: Db, now: str, planned_after: str) -> list[Routine]:
    clause = "WHERE NOT paused AND (next_at <= ? OR planned_at > ?) ORDER BY next_at"
    return _routines.select(db, clause, (now, planned_after))


def next_due(db: Db) -> str | None:
    found: str | None = db.execute("SELECT min(next_at) FROM routines WHERE NOT paused").fetchone()[0]
    return found


def save_routine(db: Db, changed: Routine) -> None:
    _routines.update(db, changed, [name for name in Routine.__struct_fields__ if name != "id"])


def delete_routine(db: Db, routine_id: str) -> None:
    """The conversations of its runs stay."""
    db.execute("DELETE FROM runs WHERE routine_id = ? AND conversation_id IS NULL", (routine_id,))
    db.execute("DELETE FROM routines WHERE id = ?", (routine_id,))
