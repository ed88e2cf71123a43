"""The compositions of recent turns. A long section that does not change is kept once for its conversation."""

import hashlib

from msgspec.structs import replace

from eyas.conversations.composition import Composition, SentSection
from eyas.record import Record
from eyas.store.rows import Table, to_json
from eyas.store.storage import Db

LONGEST_IN_PLACE = 600
WITHHELD = "[This text is no longer kept.]"

_compositions = Table("compositions", Composition, json=("sections", "tools", "masked_results"))


class ProviderDelivery(Record, frozen=True):
    provider: str
    turns: int
    # The turns that were sent recalled notes, and those from which recall was withheld.
    delivered: int
    withheld: int
    recalled_notes: int
    recall_tokens: int
    # The turns in which the model could consult memory by itself.
    could_drill: int
    drill_calls: int
    drilled_notes: int


def save(db: Db, composition: Composition) -> None:
    conversation_id, fill = composition.conversation_id, to_json(composition.fill)

    def stored(section: SentSection) -> SentSection:
        if len(section.text) <= LONGEST_IN_PLACE:
            return section
        # By section and user, so that withholding one takes no other's text.
        digest = hashlib.sha256(f"{section.name} {composition.user_id} {section.text}".encode()).hexdigest()
        db.execute("INSERT OR IGNORE INTO section_texts VALUES (?, ?, ?)", (conversation_id, digest, section.text))
        return replace(section, text="", digest=digest)

    # No row means that the conversation has been deleted meanwhile.
    if db.execute("UPDATE conversations SET fill = ? WHERE id = ?", (fill, conversation_id)).rowcount:
        _compositions.put(db, replace(composition, sections=tuple(map(stored, composition.sections))))


def find(db: Db, conversation_id: str, turn_id: str | None, *, or_latest: bool) -> Composition | None:
    def whole(section: SentSection) -> SentSection:
        if not section.digest:
            return section
        sql = "SELECT text FROM section_texts WHERE conversation_id = ? AND digest = ?"
        return replace(section, text=db.execute(sql, (conversation_id, section.digest)).fetchone()[0], digest="")

    clause = "WHERE conversation_id = ?1 AND (turn_id = ?2 OR ?3) ORDER BY turn_id IS ?2 DESC, at DESC"
    found = _compositions.first(db, clause, (conversation_id, turn_id, or_latest))
    return found and replace(found, sections=tuple(map(whole, found.sections)))


def withhold(db: Db, name: str, **whose: str) -> None:
    """Takes the text of that section out of the compositions with the given `conversation_id` or `user_id`."""
    ((column, owner),) = whose.items()
    clause = f"""WHERE {column} = ? AND EXISTS (
        SELECT 1 FROM json_each(sections)
        WHERE json_extract(value, '$.name') = ? AND json_extract(value, '$.text') != ?)"""
    for old in _compositions.select(db, clause, (owner, name, WITHHELD)):
        for index, section in enumerate(old.sections):
            if section.name == name and section.text != WITHHELD:
                sections = list(old.sections)
                sections[index] = replace(section, text=WITHHELD, swaps=(), digest="")
                sql = "UPDATE compositions SET sections = ? WHERE conversation_id = ? AND turn_id = ?"
                db.execute(sql, (to_json(sections), old.conversation_id, old.turn_id))
                sql = "DELETE FROM section_texts WHERE conversation_id = ? AND digest = ?"
                db.execute(sql, (old.conversation_id, section.digest))


def delivery_by_provider(db: Db, user_id: str | None = None) -> list[ProviderDelivery]:
    """Of one user's turns, or else of everyone's."""
    sql = """
        SELECT provider, count(*), sum(recall = 'delivered'), sum(recall NOT IN ('delivered', 'none')),
            sum(recalled_notes), sum(recall_tokens), sum(can_drill), sum(drill_calls), sum(drilled_notes)
        FROM compositions WHERE user_id = coalesce(?, user_id) GROUP BY provider ORDER BY provider"""
    return [ProviderDelivery(*row) for row in db.execute(sql, (user_id,))]
