"""Conversations as cards, and those that wait for someone."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple, TypeAlias

from eyas.board.query import BoardQuery
from eyas.board.stages import Stage
from eyas.conversations.records import Conversation
from eyas.store import conversations
from eyas.store.rows import casefolded, to_json
from eyas.store.storage import Db

Clause: TypeAlias = tuple[str, list[object]]

_IS_CARD = "archived = 0 AND parent_id IS NULL"


class Due(NamedTuple):
    id: str
    title: str
    project_id: str | None
    stage_id: str | None
    due_date: str


def columns(db: Db, user_id: str, query: BoardQuery, stages: Sequence[Stage]) -> dict[str, list[str]]:
    """By stage, the ids of the cards that match, in their order."""
    sql, parameters = _matching(user_id, query)
    found: dict[str, list[str]] = {stage.id: [] for stage in stages}
    first = found[stages[0].id]
    rows = db.execute(f"SELECT id, stage_id FROM conversations WHERE {sql} ORDER BY position, id", parameters)
    for card_id, stage_id in rows.fetchall():
        found.get(stage_id, first).append(card_id)
    return found


def cards(db: Db, ids: Sequence[str]) -> list[Conversation]:
    return conversations.select(
        db, "WHERE id IN (SELECT value FROM json_each(?)) ORDER BY position, id", [to_json(ids)]
    )


def tags(db: Db, user_id: str, project_id: str | None) -> list[str]:
    sql, parameters = _on_board(user_id, project_id)
    lists = f"SELECT DISTINCT tags FROM conversations WHERE {sql}"
    found = db.execute(f"SELECT min(value) FROM ({lists}), json_each(tags) GROUP BY {casefolded('value')}", parameters)
    return [tag for (tag,) in found]


def gap_below(
    db: Db, card: Conversation, above_id: str, stages: Sequence[Stage], stage: Stage
) -> tuple[str, str | None] | None:
    """The places of the card `above_id` and of the next. None if that one is not in the column."""
    sql, parameters = _all_of(
        _on_board(card.user_id, card.project_id), _in_stage(stages, stage), ("id != ?", [card.id])
    )
    places = f"SELECT min(position) FROM conversations WHERE {sql}"
    (above,) = db.execute(f"{places} AND id = ?", [*parameters, above_id]).fetchone()
    (below,) = db.execute(f"{places} AND position > ?", [*parameters, above]).fetchone()
    return (above, below) if above else None


def with_open_cards(db: Db, user_id: str) -> list[Conversation]:
    """Their last turn is the user's, and waits for an answer to a plan or a skill."""
    visible, parameters = conversations.visible_to(user_id)
    sender = "SELECT json_extract(request, '$.userId') FROM messages WHERE messages.id = head_id"
    clause = f"""
        INDEXED BY conversations_with_cards WHERE open_card IS NOT NULL AND {visible} AND archived = 0
        AND json_extract(open_card, '$.turnId') = head_id AND coalesce(({sender}), user_id) = ?"""
    return conversations.select(db, clause, [*parameters, user_id])


def due_by(db: Db, user_id: str, day: date) -> Iterator[Due]:
    """Those assigned to the user, and the user's own that are assigned to nobody. The earliest first."""
    visible, parameters = conversations.visible_to(user_id)
    sql = f"""
        SELECT {", ".join(Due._fields)} FROM conversations
        INDEXED BY conversations_by_due_date WHERE due_date <= ? AND {visible} AND {_IS_CARD}
        AND (assignees = '[]' AND user_id = ? OR ? IN (SELECT value FROM json_each(assignees))) ORDER BY due_date, id"""
    return map(Due._make, db.execute(sql, [day.isoformat(), *parameters, user_id, user_id]).fetchall())


def _on_board(user_id: str, project_id: str | None) -> Clause:
    """Whoever calls has checked that the user is in the project."""
    if project_id:
        return f"project_id = ? AND {_IS_CARD}", [project_id]
    return f"project_id IS NULL AND user_id = ? AND {_IS_CARD}", [user_id]


def _in_stage(stages: Sequence[Stage], stage: Stage) -> Clause:
    if stage != stages[0]:
        return "stage_id = ?", [stage.id]
    others = to_json([one.id for one in stages[1:]])
    return "coalesce(stage_id, '') NOT IN (SELECT value FROM json_each(?))", [others]


def _matching(user_id: str, query: BoardQuery) -> Clause:
    wanted: dict[str, object] = {
        f"instr({casefolded('title')}, ?)": query.q.casefold(),
        "priority = ?": query.priority,
        "? IN (SELECT value FROM json_each(assignees))": query.assignee,
        f"? IN (SELECT {casefolded('value')} FROM json_each(tags))": (query.tag or "").casefold(),
        "due_date <= ?": query.due_by and query.due_by.isoformat(),
    }
    return _all_of(_on_board(user_id, query.project_id), *((sql, [value]) for sql, value in wanted.items() if value))


def _all_of(*clauses: Clause) -> Clause:
    return " AND ".join(sql for sql, _ in clauses), [value for _, values in clauses for value in values]
