"""How much one user's conversations may have attached."""

from eyas.errors import Refusal
from eyas.store.storage import Db

_USED = """
    SELECT total(size) FROM attachments CROSS JOIN conversations ON conversation_id = conversations.id
    WHERE user_id = (SELECT user_id FROM conversations WHERE id = ?)
"""


def require_room(db: Db, conversation_id: str, megabytes: int) -> None:
    """Call it after adding to that conversation, in the same job. Its creator is charged."""
    if megabytes and db.execute(_USED, (conversation_id,)).fetchone()[0] > (limit := megabytes * 2**20):
        message = f"Attachments may take {megabytes:,} MiB a user. Delete conversations that have large ones."
        raise Refusal(413, "attachment_quota", message, limit=limit)
