"""Which conversation is a user's home thread with a colleague."""

from eyas.store.conversations import visible_to
from eyas.store.storage import Db


def of_user(db: Db, user_id: str) -> dict[str, str]:
    """By agent. One that was given to another agent before its first message is no home thread any more."""
    visible, parameters = visible_to(user_id)
    sql = f"""
        SELECT home.agent_id, id FROM home_threads home JOIN conversations ON id = conversation_id
        WHERE home.user_id = ? AND conversations.agent_id = home.agent_id AND {visible}"""
    return dict(db.execute(sql, (user_id, *parameters)))


def claim(db: Db, user_id: str, agent_id: str, conversation_id: str) -> str:
    """Returns the one that counts, which is another if that came first."""
    if first := of_user(db, user_id).get(agent_id):
        return first
    db.execute("INSERT OR REPLACE INTO home_threads VALUES (?, ?, ?)", (user_id, agent_id, conversation_id))
    return conversation_id
