"""The actor tree."""

from typing import Annotated

from msgspec import Meta

from actors import inspection
from actors.context import Context
from actors.runtime.snapshot import ActorNode
from eyas.record import Record
from eyas.security.access import Caller
from web.routes import Area, Done

area = Area()


class ActorTree(Record, frozen=True):
    root: ActorNode


class Kill(Record, frozen=True):
    path: Annotated[str, Meta(max_length=1000)]


@area.route("GET", "/admin/actors", "admin")
async def get_actors(context: Context) -> ActorTree:
    """Everything that runs, as one tree."""
    return ActorTree(await inspection.tree(context))


@area.route("POST", "/admin/actors/kill", "admin")
async def kill_actor(context: Context, caller: Caller, body: Kill) -> Done:
    """Make an actor crash, and let its supervisor react. The end of a path will do, if it is unique."""
    await inspection.kill(context, body.path, caller.user.id)
    return Done()
