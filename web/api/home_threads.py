"""A user's standing conversations with colleagues."""

from actors.context import Context
from actors.home_threads import home_thread
from eyas.record import Record
from eyas.security.access import Caller
from eyas.store import home_threads as table
from web.routes import Area

area = Area()


class HomeThread(Record, frozen=True):
    agent_id: str
    conversation_id: str


class HomeThreads(Record, frozen=True):
    threads: list[HomeThread]


@area.route("GET", "/home-threads", "read")
async def list_home_threads(context: Context, caller: Caller) -> HomeThreads:
    """One's own home threads, as far as they have been opened."""
    found = await context.store.read(lambda db: table.of_user(db, caller.user.id))
    return HomeThreads([HomeThread(*pair) for pair in found.items()])


@area.route("POST", "/agents/<agent_id>/home-thread", "chat")
async def open_home_thread(context: Context, caller: Caller, agent_id: str) -> HomeThread:
    """One's own home thread with a colleague, made now if there is none."""
    return HomeThread(agent_id, await home_thread(context, caller.user, agent_id))
