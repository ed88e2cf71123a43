"""What users can do with their notes."""

from actors.context import Context
from eyas.errors import not_found
from eyas.memory.notes import NewNote, Note, NotePatch, created, edited
from eyas.store import notes as table
from eyas.store.storage import Db


async def create(context: Context, user_id: str, wanted: NewNote) -> Note:
    note = created(user_id, wanted)
    await context.store.write(lambda db: table.insert(db, _in_own_project(db, note)))
    context.embeddings.note_written(user_id)
    return note


async def read(context: Context, user_id: str, note_id: str) -> Note:
    return await context.store.read(lambda db: _own(db, user_id, note_id))


async def change(context: Context, user_id: str, note_id: str, patch: NotePatch) -> Note:
    def job(db: Db) -> Note:
        old = _own(db, user_id, note_id)
        table.update(db, old, new := _in_own_project(db, edited(old, patch)))
        return new

    note = await context.store.write(job)
    context.embeddings.note_written(user_id)
    return note


async def delete(context: Context, user_id: str, note_id: str) -> None:
    if not await context.store.write(lambda db: table.delete(db, user_id, note_id)):
        raise not_found("note")


def _own(db: Db, user_id: str, note_id: str) -> Note:
    if (note := table.get(db, user_id, note_id)) is None:
        raise not_found("note")
    return note


def _in_own_project(db: Db, note: Note) -> Note:
    if note.project_id is not None and not table.is_in_project(db, note.user_id, note.project_id):
        raise not_found("project")
    return note
