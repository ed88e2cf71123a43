"""Search sources."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType

from actors import conversations
from actors.context import Context
from actors.sources import manage
from actors.sources.tools import scope_in
from eyas.agents.projects import PathText
from eyas.record import Record
from eyas.security.access import Caller
from eyas.sources.records import Source
from web.routes import Area, Done

area = Area()

_Label = Annotated[str, Meta(max_length=200)]
_Version = Annotated[str, Meta(max_length=100)]


class NewSource(Record, frozen=True):
    path: PathText
    # The folder's name, if it is empty.
    label: _Label = ""
    version: _Version = ""


class SourceChange(Record, frozen=True):
    label: _Label | UnsetType = UNSET
    version: _Version | UnsetType = UNSET


class SourceView(Record, frozen=True):
    id: str
    label: str
    version: str
    path: str
    status: Literal["indexing", "ready", "failed"]
    files: int
    skipped: int
    indexed_at: str | None
    # While it is indexed: of the files that have changed.
    done: int
    total: int
    # As an HTTP error's body.
    error: dict[str, Any] | None


class SourceList(Record, frozen=True):
    sources: list[SourceView]


class SourceScope(Record, frozen=True):
    # Whose pins apply.
    origin: Literal["conversation", "project", "auto"]
    searched: list[str]
    # Several versions of one thing, of which none is searched until one is pinned.
    needs_pin: list[str]


@area.route("GET", "/search-sources", "read")
async def list_sources(context: Context) -> SourceList:
    """All that are registered. Every user can pin and search them."""
    sources = sorted(context.sources.registered.value.values(), key=lambda source: source.name.casefold())
    return SourceList([_view(context, source) for source in sources])


@area.route("POST", "/search-sources", "admin", status=201)
async def register_source(context: Context, body: NewSource) -> SourceView:
    """Register a folder, and start to index it."""
    return _view(context, await manage.register(context, body.path, body.label, body.version))


@area.route("PATCH", "/search-sources/<source_id>", "admin")
async def rename_source(context: Context, source_id: str, body: SourceChange) -> SourceView:
    """Change its label or its version."""
    return _view(context, await manage.rename(context, source_id, body.label, body.version))


@area.route("POST", "/search-sources/<source_id>/index", "admin")
async def reindex_source(context: Context, source_id: str) -> SourceView:
    """Look for changed files now, as a search does by itself."""
    return _view(context, await manage.reindex(context, source_id))


@area.route("DELETE", "/search-sources/<source_id>", "admin")
async def remove_source(context: Context, source_id: str) -> Done:
    """Remove a source and its index. The folder is not touched."""
    await manage.remove(context, source_id)
    return Done()


@area.route("GET", "/conversations/<conversation_id>/sources", "read")
async def sources_in_scope(context: Context, caller: Caller, conversation_id: str) -> SourceScope:
    """The ids of those that the conversation searches. Its `sourceIds` are its own pins."""
    scope = scope_in(context, await conversations.seen_by(context, caller.user.id, conversation_id))
    return SourceScope(scope.origin, [one.id for one in scope.searched], [one.id for one in scope.needs_pin])


def _view(context: Context, source: Source) -> SourceView:
    last = context.sources.passes.get(source.id)
    running = last if last and not last.ended.is_set() else None
    problem = last.problem if last and not running else None
    return SourceView(
        id=source.id,
        label=source.label,
        version=source.version,
        path=source.path,
        status="failed" if problem else "indexing" if running or not source.indexed_at else "ready",
        files=source.files,
        skipped=source.skipped,
        indexed_at=source.indexed_at,
        done=running.progress.done if running else 0,
        total=running.progress.total if running else 0,
        error=problem.body() if problem else None,
    )
