"""Sets the conversations that were found against those that are there."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import trio
from msgspec.structs import replace

from actors import conversations
from actors.conversation import Conversation as ConversationActor
from actors.imports.merging import Merging
from actors.search import catch_up
from eyas.conversations import forks
from eyas.conversations.records import Conversation, Message
from eyas.errors import Refusal
from eyas.imports.items import Fate, FoundThread, ImportEntry, Skip
from eyas.store import conversations as table
from eyas.store import imported
from eyas.store.storage import Db

INDEXING_PATIENCE = 5.0


class ThreadMerging(Merging):
    async def merge(self, threads: list[FoundThread]) -> list[ImportEntry]:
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
