"""The data import: notes, skills and conversations from a folder or an upload."""

from itertools import chain, islice
from typing import Annotated, Any

from msgspec import Meta
from quart.datastructures import FileStorage

from actors.context import Context
from actors.imports import manage
from actors.imports.job import Import, ImportState
from eyas.imports.items import Fate, ImportEntry
from eyas.record import Record
from eyas.security.access import Caller
from web.routes import LARGE_BODY, Area, Done

area = Area()

ONE = "/imports/<import_id>"

FileName = Annotated[str, Meta(max_length=1024)]


class ImportCount(Record, frozen=True):
    kind: str | None
    fate: Fate
    count: int


class ImportView(Record, frozen=True):
    id: str
    # The folder, or the first of the uploaded files and folders.
    source: str
    project_id: str | None
    state: ImportState
    # The counts are of what was done, and not of what would be.
    has_run: bool
    progress: float
    counts: list[ImportCount]
    # As an error's body.
    error: dict[str, Any] | None


class CurrentImport(Record, frozen=True):
    current: ImportView | None


class NewImport(Record, frozen=True):
    path: Annotated[str, Meta(max_length=4096)] | None = None
    project_id: str | None = None


class ImportNames(Record, frozen=True):
    names: list[FileName]


class UploadPiece(Record, frozen=True):
    name: FileName = ""
    offset: Annotated[int, Meta(ge=0)] = 0


class ImportRun(Record, frozen=True):
    restore_deleted: bool = False


class ImportEntryQuery(Record, frozen=True):
    fate: Fate | None = None
    offset: Annotated[int, Meta(ge=0, le=2**31)] = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100


class ImportEntries(Record, frozen=True):
    entries: list[ImportEntry]


@area.route("GET", "/imports", "read")
async def get_import(context: Context, caller: Caller) -> CurrentImport:
    """One's own import, with its progress."""
    current = context.imports.get(caller.user.id)
    return CurrentImport(_view(current) if current else None)


@area.route("POST", "/imports", "chat", status=201)
async def begin_import(context: Context, caller: Caller, body: NewImport) -> ImportView:
    """Begin an import of uploads or, for owners and admins, of the folder at `path`."""
    return _view(await manage.begin(context, caller, body.path, body.project_id or None))


@area.route("POST", f"{ONE}/selection", "chat", body_limit=LARGE_BODY)
async def select_for_import(context: Context, caller: Caller, import_id: str, body: ImportNames) -> ImportNames:
    """Of all the files' names, those that are worth uploading. The rest will be listed as skipped."""
    return ImportNames(await manage.select(manage.find(context, caller, import_id), body.names))


@area.route("POST", f"{ONE}/files", "chat")
async def upload_for_import(
    context: Context, caller: Caller, import_id: str, query: UploadPiece, upload: FileStorage
) -> Done:
    """Add a file, or the piece of it that begins at `offset`. `name` may have folders in it."""
    name = query.name or (upload.filename or "file")[-1024:]
    await manage.receive(manage.find(context, caller, import_id), name, query.offset, upload.stream)
    return Done()


@area.route("POST", f"{ONE}/preview", "chat")
async def preview_import(context: Context, caller: Caller, import_id: str) -> ImportView:
    """Start finding out what it would add and skip."""
    await manage.start(context, caller, found := manage.find(context, caller, import_id), writes=False)
    return _view(found)


@area.route("POST", f"{ONE}/run", "chat")
async def run_import(context: Context, caller: Caller, import_id: str, body: ImportRun) -> ImportView:
    """Start it, or start it again after a stop."""
    found = manage.find(context, caller, import_id)
    await manage.start(context, caller, found, writes=True, restores=body.restore_deleted)
    return _view(found)


@area.route("POST", f"{ONE}/stop", "chat")
async def stop_import(context: Context, caller: Caller, import_id: str) -> ImportView:
    """Stop it. What it has added stays."""
    await manage.stop(found := manage.find(context, caller, import_id))
    return _view(found)


@area.route("GET", f"{ONE}/entries", "read")
async def list_import_entries(
    context: Context, caller: Caller, import_id: str, query: ImportEntryQuery
) -> ImportEntries:
    """Each file and conversation, with what becomes of it and why."""
    last = manage.find(context, caller, import_id).last
    matching = (entry for entry in (last.entries if last else ()) if query.fate in (None, entry.fate))
    return ImportEntries(list(islice(matching, query.offset, query.offset + query.limit)))


@area.route("DELETE", ONE, "chat")
async def discard_import(context: Context, caller: Caller, import_id: str) -> Done:
    """Stop it, and delete its uploads and its report. What it has added stays."""
    await manage.discard(context, manage.find(context, caller, import_id))
    return Done()


def _view(one: Import) -> ImportView:
    last, first = one.last, islice(chain(one.uploads, one.withheld), 100)
    names = list(dict.fromkeys(name.partition("/")[0] for name in first))
    return ImportView(
        one.id,
        one.folder or ", ".join(names if len(names) <= 3 else [*names[:3], "…"]),
        one.project_id,
        one.state,
        bool(last and last.writes),
        last.progress if last else 0.0,
        [ImportCount(kind, fate, count) for (kind, fate), count in last.counts.items()] if last else [],
        last.problem.body() if last and last.problem else None,
    )
