"""Teams' memories, and the replies that a team's run consists of."""

from eyas.store.rows import Table
from eyas.store.storage import Db
from eyas.teams.memory import TeamEntry

_entries = Table("team_entries", TeamEntry)

add = _entries.insert


def entries(db: Db, conversation_id: str, team_id: str) -> list[TeamEntry]:
    """The oldest first."""
    return _entries.select(db, "WHERE conversation_id = ? AND team_id = ? ORDER BY rowid", (conversation_id, team_id))


def last_reply(db: Db, conversation_id: str, team_id: str) -> str:
    """The id of the newest reply that continues the team's first one, short of another team's."""
    sql = """
        WITH RECURSIVE line (id, seq, card) AS (
            SELECT id, seq, json_extract(meta, '$.card.type') FROM messages WHERE id = ?2
            UNION ALL SELECT m.id, m.seq, json_extract(m.meta, '$.card.type') FROM line JOIN messages m
            ON m.conversation_id = ?1 AND m.seq > line.seq AND m.parent_id = line.id
            WHERE m.role = 'assistant' AND line.card IS NOT 'team'
        ) SELECT id FROM line ORDER BY seq DESC LIMIT 1"""
    return str(db.execute(sql, (conversation_id, team_id)).fetchone()[0])
