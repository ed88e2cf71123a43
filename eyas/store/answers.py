"""Who has answered in a conversation."""

from eyas.providers.models import ModelRef
from eyas.store.storage import Db


def models_in(db: Db, conversation_id: str) -> list[ModelRef]:
    """On any branch."""
    sql = """
        SELECT DISTINCT json_extract(meta, '$.provider') AS provider, json_extract(meta, '$.model') AS model
        FROM messages WHERE conversation_id = ? AND provider IS NOT NULL AND model IS NOT NULL"""
    return [ModelRef(*row) for row in db.execute(sql, (conversation_id,))]
