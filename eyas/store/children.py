"""Delegated conversations, and their turns without the text."""

import msgspec

from eyas.agents.run_tree import TurnFacts
from eyas.conversations.outcome import TurnMeta
from eyas.store.storage import Db

_meta = msgspec.json.Decoder(TurnMeta)


def runs(db: Db, conversation_id: str) -> list[TurnFacts]:
    sql = "SELECT id, state, meta FROM messages WHERE conversation_id = ? AND meta IS NOT NULL ORDER BY seq"
    return [TurnFacts(one, state, _meta.decode(meta)) for one, state, meta in db.execute(sql, (conversation_id,))]


def runs_up_to(db: Db, conversation_id: str, reply_id: str | None) -> list[TurnFacts]:
    """That reply, after the replies that it continues."""
    sql = """
        WITH RECURSIVE line (id, parent, seq, state, meta) AS (
            SELECT id, parent_id, seq, state, meta FROM messages WHERE id = ? AND conversation_id = ?
            UNION ALL SELECT m.id, m.parent_id, m.seq, m.state, m.meta FROM messages m
            JOIN line ON m.id = line.parent WHERE m.role = 'assistant'
        ) SELECT id, state, meta FROM line WHERE meta IS NOT NULL ORDER BY seq"""
    return [
        TurnFacts(one, state, _meta.decode(meta)) for one, state, meta in db.execute(sql, (reply_id, conversation_id))
    ]


def total_usd(db: Db, conversation_id: str) -> float | None:
    """Of all its turns and their children. A race's own cost holds its racers' already."""
    sql = """
        WITH RECURSIVE below (id) AS (
            VALUES (?) UNION ALL SELECT conversations.id FROM conversations JOIN below ON parent_id = below.id
            WHERE json_extract(lineage, '$.role') != 'racer'
        ) SELECT sum(json_extract(meta, '$.cost.usd')) FROM messages WHERE conversation_id IN below"""
    usd: float | None = db.execute(sql, (conversation_id,)).fetchone()[0]
    return usd
