"""God Mode's roster and races."""

import msgspec

from eyas.racing.records import Race
from eyas.racing.roster import Roster
from eyas.store import settings
from eyas.store.conversations import visible_to
from eyas.store.rows import to_json
from eyas.store.storage import Db

_race = msgspec.json.Decoder(Race)


def roster(db: Db) -> Roster:
    return settings.get(db, "roster", Roster) or Roster()


def put_roster(db: Db, chosen: Roster) -> None:
    settings.put(db, "roster", chosen)


def put(db: Db, race: Race) -> None:
    """Not if its conversation has been deleted."""
    sql = "INSERT OR REPLACE INTO races SELECT ?, id, ? FROM conversations WHERE id = ?"
    db.execute(sql, (race.id, to_json(race), race.conversation_id))


def get(db: Db, race_id: str) -> Race | None:
    row = db.execute("SELECT body FROM races WHERE id = ?", (race_id,)).fetchone()
    return _race.decode(row[0]) if row else None


def starts(db: Db, conversation_id: str) -> list[tuple[str, str]]:
    """Ids and times, the newest first."""
    sql = "SELECT id, json_extract(body, '$.startedAt') FROM races WHERE conversation_id = ? ORDER BY id DESC"
    return [(race_id, at) for race_id, at in db.execute(sql, (conversation_id,))]


def seen_by(db: Db, user_id: str, limit: int) -> list[tuple[Race, str]]:
    """Each with its conversation's title, the newest first."""
    visible, parameters = visible_to(user_id)
    sql = f"""
        SELECT body, title FROM races JOIN conversations ON conversations.id = conversation_id
        WHERE {visible} ORDER BY races.id DESC LIMIT ?"""
    return [(_race.decode(body), title) for body, title in db.execute(sql, (*parameters, limit))]
