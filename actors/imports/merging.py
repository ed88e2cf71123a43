"""Sets what was found against what is there. A preview takes the same steps, and writes nothing."""

import shutil
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TypeVar

import trio
from msgspec.structs import replace

from actors import conversations
from actors.context import Context
from actors.conversation import Conversation as ConversationActor
from actors.search import catch_up
from eyas.conversations import forks
from eyas.conversations.announcements import SkillsChanged
from eyas.conversations.records import Conversation, Message
from eyas.errors import Refusal, not_found
from eyas.imports.items import Fate, Found, FoundNotes, FoundSkill, FoundThread, ImportEntry, Order, Skip, id_from
from eyas.memory.notes import Note
from eyas.record import timestamp
from eyas.skills import document, library
from eyas.store import conversations as table
from eyas.store import imported, notes
from eyas.store.storage import Db

T = TypeVar("T")

NOTES_PER_WRITE = 100
INDEXING_PATIENCE = 5.0


class Merger:
    def __init__(self, context: Context, order: Order, *, may_add_skills: bool, restores: bool) -> None:
        self._context, self._order, self._user_id = context, order, order.user_id
        self._may_add_skills, self._restores = may_add_skills, restores
        self._writes = order.stage is not None
        # What a preview would have written by now, since a source may hold a thing twice.
        self._foreseen: set[str] = set()

    async def merge(self, found: list[Found]) -> list[ImportEntry]:
        entries = await self._notes([one for one in found if isinstance(one, FoundNotes)])
        entries += [await self._skill(one) for one in found if isinstance(one, FoundSkill)]
        return entries + await self._threads([one for one in found if isinstance(one, FoundThread)])

    async def _ask(self, job: Callable[[Db], T]) -> T:
        return await (self._context.store.write(job) if self._writes else self._context.store.read(job))

    def _is_foreseen(self, key: str) -> bool:
        was = key in self._foreseen
        if not self._writes:
            self._foreseen.add(key)
        return was

    async def _notes(self, files: list[FoundNotes]) -> list[ImportEntry]:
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

    async def _skill(self, skill: FoundSkill) -> ImportEntry:
        if not self._may_add_skills:
            return Skip("not_allowed").entry(skill.name)
        context, key = self._context, id_from("skill", skill.skill_id)
        if fate := await trio.to_thread.run_sync(_skill_in_place, context.home.skills, skill):
            return ImportEntry("skill", skill.name, fate)
        known = await context.store.read(lambda db: imported.known(db, self._user_id, [key]))
        if known and not self._restores:
            return ImportEntry("skill", skill.name, "deleted")
        if self._writes:
            add = partial(library.add, default_name=skill.default_name, beside=skill.beside)
            try:
                await trio.to_thread.run_sync(add, context.home.skills, skill.content)
            except Refusal as refusal:
                return Skip("broken_skill", refusal).entry(skill.name)
            context.hub.publish(None, SkillsChanged())
            await context.store.write(lambda db: imported.add(db, self._user_id, [key]))
        return ImportEntry("skill", skill.name, "present" if self._is_foreseen(key) else "new")

    async def _threads(self, threads: list[FoundThread]) -> list[ImportEntry]:
        if not threads:
            return []
        context, entries = self._context, []
        fresh: dict[str, FoundThread] = {}
        grown = []
        known = await context.store.read(lambda db: imported.known(db, self._user_id, [one.id for one in threads]))
        stored = await context.store.read(lambda db: [imported.message_ids(db, one.id) for one in threads])
        for thread, there in zip(threads, stored, strict=True):
            if not there and thread.id in known and not self._restores:
                entries.append(ImportEntry("conversation", thread.title, "deleted"))
                continue
            new = [one for one in thread.messages if one.id not in there and not self._is_foreseen(one.id)]
            if new and self._writes and (there or thread.id in fresh):
                grown.append(thread)
                continue
            fate: Fate = "new" if len(new) == len(thread.messages) else "updated" if new else "present"
            entries.append(ImportEntry("conversation", thread.title, fate, len(new)))
            if new:
                fresh[thread.id] = thread
        if self._writes:
            await trio.to_thread.run_sync(self._move_files, [m for one in fresh.values() for m in one.messages])
            await context.store.write(lambda db: self._insert(db, fresh.values()))
            entries += [await self._grow(thread) for thread in grown]
            await trio.to_thread.run_sync(self._drop_files, threads)
            await catch_up(context, INDEXING_PATIENCE)
        return entries

    def _move_files(self, messages: list[Message]) -> None:
        for message in messages:
            for attachment_id in forks.attachment_ids([message]):
                (folder := self._context.home.attachments(message.conversation_id)).mkdir(parents=True, exist_ok=True)
                shutil.move(f"{self._order.stage}/{attachment_id}", folder / attachment_id)

    def _drop_files(self, threads: list[FoundThread]) -> None:
        for thread in threads:
            for attachment in thread.attachments:
                Path(f"{self._order.stage}/{attachment.id}").unlink(missing_ok=True)

    def _insert(self, db: Db, threads: Iterable[FoundThread]) -> None:
        for thread in threads:
            record = Conversation(
                id=thread.id,
                user_id=self._user_id,
                title=thread.title,
                archived=thread.archived,
                head_id=thread.head_id,
                last_seq=len(thread.messages),
                created_at=thread.created_at,
                updated_at=thread.updated_at,
            )
            table.insert(db, record)
            _append(db, record, thread, thread.messages)
            imported.add(db, self._user_id, [thread.id])

    async def _grow(self, thread: FoundThread) -> ImportEntry:
        """Through its actor, which is the only writer of a conversation that exists."""
        context = self._context

        async def work(actor: ConversationActor) -> ImportEntry:
            if context.live.of(thread.id):
                return Skip("busy").entry(thread.title)
            there = await context.store.read(lambda db: imported.message_ids(db, thread.id))
            record, missing = actor.record, [one for one in thread.messages if one.id not in there]
            new = [replace(one, seq=seq) for seq, one in enumerate(missing, record.last_seq + 1)]
            # Whoever has gone on with it here stays where they are.
            follows = thread.head_id not in there and there <= {one.id for one in thread.messages}
            record = replace(
                record,
                last_seq=record.last_seq + len(new),
                head_id=thread.head_id if follows else record.head_id,
                updated_at=max(record.updated_at, thread.updated_at),
            )
            await trio.to_thread.run_sync(self._move_files, new)
            await context.store.write(lambda db: _append(db, record, thread, new))
            actor.record = record
            actor.announce()
            actor.announce_thread()
            return ImportEntry("conversation", thread.title, "updated" if new else "present", len(new))

        try:
            return await conversations.ask(context, self._user_id, thread.id, work)
        except Refusal as refusal:
            if refusal.status != 404:
                raise
            return ImportEntry("conversation", thread.title, "deleted")


def _append(db: Db, record: Conversation, thread: FoundThread, messages: list[Message]) -> None:
    table.update(db, record, *messages)
    named = forks.attachment_ids(messages)
    for attachment in thread.attachments:
        if attachment.id in named:
            table.insert_attachment(db, attachment)


def _skill_in_place(root: Path, skill: FoundSkill) -> Fate | None:
    try:
        there = library.source_of(library.file_of(root, skill.skill_id))
    except Refusal as refusal:
        return None if refusal.status == 404 else "edited"
    return "present" if there == document.decoded(skill.content) else "edited"
