"""Sets the notes that were found against those that are there."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from actors.imports.merging import Merging
from eyas.errors import not_found
from eyas.imports.items import FoundNotes, ImportEntry
from eyas.memory.notes import Note
from eyas.record import timestamp
from eyas.store import imported, notes
from eyas.store.storage import Db

T = TypeVar("T")

NOTES_PER_WRITE = 100


class NoteMerging(Merging):
    async def merge(self, files: list[FoundNotes]) -> list[ImportEntry]:
        if not files:
            return []
        # A very long file goes in ahead, a stretch at a time.
        ahead = dict.fromkeys((file.name for file in files), 0)
        for file in files:
            for end in range(NOTES_PER_WRITE, len(file.parts), NOTES_PER_WRITE):
                stretch = replace(file, parts=file.parts[end - NOTES_PER_WRITE : end])
                ahead[file.name] += await self._ask(partial(self._add_parts, file=stretch))
        entries = await self._ask(lambda db: [self._file(db, file, ahead[file.name]) for file in files])
        if self._writes:
            self._context.embeddings.note_written(self._user_id)
        return entries

    def _add_parts(self, db: Db, file: FoundNotes) -> int:
        user_id, project_id, now = self._user_id, self._order.project_id, timestamp()
        if project_id and not notes.is_in_project(db, user_id, project_id):
            raise not_found("project")
        known = set() if self._restores else imported.known(db, user_id, [part.id for part in file.parts])
        new = [
            part
            for part in file.parts
            if part.id not in known and not notes.get(db, user_id, part.id) and not self._is_foreseen(part.id)
        ]
        if self._writes:
            blank = partial(Note, user_id=user_id, project_id=project_id, created_at=now, updated_at=now)
            for part in new:
                notes.insert(db, blank(id=part.id, title=part.title, text=part.text))
            imported.add(db, user_id, [part.id for part in new], file.origin)
        return len(new)

    def _file(self, db: Db, file: FoundNotes, added: int) -> ImportEntry:
        user_id, ids = self._user_id, {part.id for part in file.parts}
        added += self._add_parts(db, file)
        former = (notes.get(db, user_id, one) for one in imported.from_origin(db, user_id, file.origin) - ids)
        outdated = [note.id for note in former if note and note.updated_at == note.created_at]
        if self._writes:
            for note_id in outdated:
                notes.delete(db, user_id, note_id)
            imported.forget(db, user_id, outdated)
        if added or outdated:
            return ImportEntry("note", file.name, "updated" if outdated or added < len(ids) else "new", added)
        kept = [notes.get(db, user_id, one) for one in ids - self._foreseen]
        is_edited = any(note and note.updated_at != note.created_at for note in kept)
        return ImportEntry("note", file.name, "deleted" if None in kept else "edited" if is_edited else "present")

    async def _ask(self, job: Callable[[Db], T]) -> T:
        return await (self._context.store.write(job) if self._writes else self._context.store.read(job))
