"""The actor tree, and the reports of its crashes."""

from typing import Annotated

from msgspec import Meta

from actors import inspection
from actors.context import Context
from actors.runtime.snapshot import ActorTree
from eyas.record import Record
from eyas.security.access import Caller
from eyas.store import books
from eyas.watching.crashes import CrashReport
from web.routes import Area, Done

area = Area()


class ActorPath(Record, frozen=True):
    path: Annotated[str, Meta(max_length=1000)]


class CrashQuery(Record, frozen=True):
    path: Annotated[str, Meta(max_length=1000)] | None = None
    before: Annotated[str, Meta(max_length=100)] | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50


class CrashPage(Record, frozen=True):
    reports: list[CrashReport]


@area.route("GET", "/admin/actors", "admin", is_packed=True)
async def get_actors(context: Context) -> ActorTree:
    """Everything that runs, as one tree."""
    return await inspection.tree(context)


@area.route("POST", "/admin/actors/kill", "admin")
async def kill_actor(context: Context, caller: Caller, body: ActorPath) -> Done:
    """Make an actor crash, and let its supervisor react. The end of a path will do, if it is unique."""
    await inspection.kill(context, body.path, caller.user.id)
    return Done()


@area.route("POST", "/admin/actors/restart", "admin")
async def restart_actor(context: Context, caller: Caller, body: ActorPath) -> Done:
    """Stop an actor in good order, and have its supervisor start it again."""
    await inspection.restart(context, body.path, caller.user.id)
    return Done()


@area.route("GET", "/admin/crashes", "admin")
async def list_crashes(context: Context, query: CrashQuery) -> CrashPage:
    """Crash reports, newest first. `before` takes a report's id."""
    await context.ledger.saved()
    return CrashPage(
        await context.store.read(lambda db: books.crash_reports(db, query.path, query.before, query.limit))
    )
