"""Designs, and their markup."""

from collections.abc import Sequence

from eyas.conversations.records import Conversation
from eyas.designs.records import Design
from eyas.store import conversations
from eyas.store.rows import Table, to_json
from eyas.store.storage import Db

_designs = Table("designs", Design)


def visible(db: Db, user_id: str) -> list[Design]:
    """One's own, and those of a project type, or of a project or a conversation that one may see."""
    condition, parameters = _visible_to(user_id)
    return _designs.select(db, f"WHERE {condition} ORDER BY casefold(name), id", parameters)


def find(db: Db, user_id: str, design_id: str) -> Design | None:
    condition, parameters = _visible_to(user_id)
    return _designs.first(db, f"WHERE id = ? AND {condition}", [design_id, *parameters])


def among(db: Db, ids: Sequence[str]) -> list[Design]:
    return _designs.select(db, "WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id", (to_json(ids),))


def holders(db: Db) -> list[Conversation]:
    return conversations.select(db, "WHERE design_ids != '[]'")


def markup(db: Db, design_id: str) -> str:
    row = db.execute("SELECT markup FROM design_markup WHERE design_id = ?", (design_id,)).fetchone()
    return row[0] if row else ""


def insert(db: Db, design: Design, text: str) -> None:
    _designs.insert(db, design)
    db.execute("INSERT INTO design_markup VALUES (?, ?)", (design.id, text))


def update(db: Db, design: Design, text: str | None) -> None:
    _designs.update(db, design, ("name", "kind", "size", "brief", "updated_at"))
    if text is not None:
        db.execute("UPDATE design_markup SET markup = ? WHERE design_id = ?", (text, design.id))


def delete(db: Db, design_id: str) -> None:
    db.execute("DELETE FROM designs WHERE id = ?", (design_id,))


def _visible_to(user_id: str) -> tuple[str, list[object]]:
    seen, parameters = conversations.visible_to(user_id)
    lists = f"""
        SELECT design_ids FROM project_types
        UNION SELECT design_ids FROM projects WHERE id IN (SELECT project_id FROM project_people WHERE user_id = ?)
        UNION SELECT design_ids FROM conversations INDEXED BY conversations_with_designs
            WHERE design_ids != '[]' AND {seen}"""
    condition = f"(user_id = ? OR id IN (SELECT value FROM ({lists}), json_each(design_ids)))"
    return condition, [user_id, user_id, *parameters]
