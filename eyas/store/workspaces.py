"""Who may work in a conversation's workspace, which other conversations and projects can have as a folder."""

from eyas.store import conversations
from eyas.store.storage import Db


def is_open_to(db: Db, user_id: str, workspace_id: str) -> bool:
    """They see its conversation; or that has been deleted, and they see something that still works there."""
    if conversations.get(db, workspace_id):
        return conversations.seen_by(db, user_id, workspace_id) is not None
    return is_in_use(db, workspace_id, user_id)


def is_in_use(db: Db, workspace_id: str, user_id: str | None = None) -> bool:
    """With a user, only what they see counts."""
    visible, parameters = conversations.visible_to(user_id) if user_id else ("1", [])
    sql = f"""
        SELECT 1 FROM conversations INDEXED BY conversations_with_folders
            WHERE folders != '[]' AND instr(folders, ?) AND {visible}
        UNION ALL SELECT 1 FROM projects JOIN project_people people ON project_id = id
            WHERE instr(folders, ?) AND people.user_id = coalesce(?, people.user_id)
        UNION ALL SELECT 1 FROM project_types WHERE instr(folders, ?)"""
    return db.execute(sql, (workspace_id, *parameters, workspace_id, user_id, workspace_id)).fetchone() is not None
