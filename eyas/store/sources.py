"""The registered search sources."""

from collections.abc import Mapping

from eyas.conversations.records import Conversation
from eyas.sources.records import PinField, Source
from eyas.store import conversations
from eyas.store.rows import Table
from eyas.store.storage import Db

_sources = Table("search_sources", Source)

save = _sources.mirror


def load(db: Db) -> Mapping[str, Source]:
    return {source.id: source for source in _sources.select(db, "ORDER BY id")}


def unpin(db: Db, field: PinField, gone: str) -> list[Conversation]:
    """Takes a source or a design off all conversations, and returns those that had it."""
    holders = conversations.select(db, f"WHERE instr({field}, ?)", (gone,))
    others = f"SELECT json_group_array(value) FROM json_each({field}) WHERE value != ?1"
    db.execute(f"UPDATE conversations SET {field} = ({others}) WHERE instr({field}, ?1)", (gone,))
    return holders
