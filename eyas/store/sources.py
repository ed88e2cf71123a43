"""The registered search sources."""

from collections.abc import Callable, Mapping

from eyas.conversations.records import Conversation
from eyas.sources.records import PinField, Source
from eyas.store import conversations
from eyas.store.rows import Table, to_json
from eyas.store.storage import Db

_sources = Table("search_sources", Source)

save = _sources.mirror


def load(db: Db) -> Mapping[str, Source]:
    return {source.id: source for source in _sources.select(db, "ORDER BY id")}


def repin(db: Db, field: PinField, pinned: str, change: Callable[[Conversation], Conversation]) -> list[Conversation]:
    """Changes that field of the conversations that have a source or a design, and returns them."""
    holders = conversations.select(db, f"WHERE {field} != '[]' AND instr({field}, ?)", (pinned,))
    rows = [(to_json(getattr(change(one), field)), one.id) for one in holders]
    db.executemany(f"UPDATE conversations SET {field} = ? WHERE id = ?", rows)
    return holders
