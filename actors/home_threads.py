"""Each user has one standing conversation with each colleague."""

from actors import conversations
from actors.context import Context
from eyas.conversations.changes import NewConversation
from eyas.security.access import User
from eyas.store import home_threads as table


async def home_thread(context: Context, user: User, agent_id: str) -> str:
    """Its id. It is made when it is first asked for, and again after it has been deleted."""
    agent = context.directory.colleague(agent_id)
    if found := (await context.store.read(lambda db: table.of_user(db, user.id))).get(agent.id):
        return found
    made = await conversations.create(context, user, NewConversation(title=agent.name, agent_id=agent.id))
    kept = await context.store.write(lambda db: table.claim(db, user.id, agent.id, made.id))
    if kept != made.id:
        await conversations.delete(context, user.id, made.id)
    return kept
