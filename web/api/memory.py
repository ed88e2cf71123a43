"""A user's notes, and the state of what finds and captures them."""

from typing import Annotated

from msgspec import Meta

from actors import notes
from actors.background import models_of
from actors.context import Context
from actors.embedder import EmbeddingStatus
from eyas.memory.notes import NewNote, Note, NotePatch
from eyas.record import Record
from eyas.security.access import Caller
from eyas.store import notes as table
from web import paging
from web.routes import Area, Done

area = Area()

ONE = "/memory/notes/<note_id>"


class NoteQuery(Record, frozen=True):
    q: Annotated[str, Meta(max_length=500)] = ""
    scope: str | None = None
    pinned: bool | None = None
    limit: Annotated[int, Meta(ge=1, le=200)] = 50
    cursor: str = ""


class NotePage(Record, frozen=True):
    notes: list[Note]
    next_cursor: str | None


class CaptureStatus(Record, frozen=True):
    enabled: bool
    has_model: bool
    # Without one, conversations on a local model are not captured.
    has_local_model: bool


class MemoryStatus(Record, frozen=True):
    notes: int
    # Notes that can so far be found only by their words.
    unembedded: int
    embedding: EmbeddingStatus
    capture: CaptureStatus


class MemorySettings(Record, frozen=True):
    capture: bool


@area.route("GET", "/memory/notes", "read")
async def list_notes(context: Context, caller: Caller, query: NoteQuery) -> NotePage:
    """One's own notes, the last changed first. `q` searches them, and `scope` is `global` or a project's id."""
    found = await context.store.read(
        lambda db: table.page(
            db,
            caller.user.id,
            scope=query.scope,
            is_pinned=query.pinned,
            search=query.q.strip(),
            before=paging.position(query.cursor),
            limit=query.limit + 1,
        )
    )
    return NotePage(*paging.split(found, query.limit))


@area.route("POST", "/memory/notes", "chat", status=201)
async def create_note(context: Context, caller: Caller, body: NewNote) -> Note:
    """Write a note. Without a title, its first words stand for one."""
    return await notes.create(context, caller.user.id, body)


@area.route("GET", ONE, "read")
async def get_note(context: Context, caller: Caller, note_id: str) -> Note:
    """One note."""
    return await notes.read(context, caller.user.id, note_id)


@area.route("PATCH", ONE, "chat")
async def change_note(context: Context, caller: Caller, note_id: str, body: NotePatch) -> Note:
    """Edit, pin or move a note. From then on, capture leaves it alone."""
    return await notes.change(context, caller.user.id, note_id, body)


@area.route("DELETE", ONE, "chat")
async def delete_note(context: Context, caller: Caller, note_id: str) -> Done:
    """Delete a note."""
    await notes.delete(context, caller.user.id, note_id)
    return Done()


@area.route("GET", "/memory/status", "read")
async def get_memory_status(context: Context, caller: Caller) -> MemoryStatus:
    """How many notes one has, what the embedding model is doing, and whether capture can work."""
    count, unembedded = await context.store.read(lambda db: table.counts(db, caller.user.id))
    models = models_of(context, "heartbeat", stay_local=False)
    enabled = caller.user.id not in context.capture_off.value
    capture = CaptureStatus(enabled, bool(models), any(map(context.is_local, models)))
    return MemoryStatus(count, unembedded, context.embeddings.status, capture)


@area.route("PUT", "/memory/settings", "chat")
async def set_memory_settings(context: Context, caller: Caller, body: MemorySettings) -> MemoryStatus:
    """Switch capture on or off for oneself."""
    own = {caller.user.id}
    await context.capture_off.change(lambda users: users - own if body.capture else users | own)
    return await get_memory_status(context, caller)
