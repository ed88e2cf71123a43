"""Saves the replies that are being written, with one timer and one write for all of them."""

import logging
import sqlite3
from contextlib import suppress
from functools import partial

import trio

from actors.context import Context
from actors.conversations import conversation_spec
from actors.runtime import ActorError, Job
from actors.runtime.supervision import ensure_child
from eyas.conversations.records import Message
from eyas.store import conversations
from eyas.store.storage import Db, StoreUnavailable

# Leaves the write itself time to land within the promised second.
SAVE_EVERY = 0.75

log = logging.getLogger(__name__)


class Autosave(Job):
    def __init__(self, context: Context) -> None:
        self._context, self._live, self._store = context, context.live, context.store

    async def run(self) -> None:
        while True:
            if not (self._live.unended() or self._live.unsaved()):
                await self._live.added.wait()
            next_at = trio.current_time() + SAVE_EVERY
            with suppress(StoreUnavailable):  # The next save brings this text too.
                await self._save()
            await self._find_owners()
            await trio.sleep_until(next_at)

    async def _find_owners(self) -> None:
        """A child's actor ends with its work, also where its reply could not be stored. A new one tries again."""
        for conversation_id in {turn.conversation_id for turn in self._live.unsaved() if turn.draft.settled}:
            if conversation_id not in self._live.children:
                with suppress(ActorError):
                    await ensure_child(self._context.conversations, conversation_spec(self._context, conversation_id))

    async def _save(self) -> None:
        drafts = [turn.draft for turn in self._live.unended() if turn.draft.revision != turn.draft.saved_revision]
        if drafts:
            revisions = [draft.revision for draft in drafts]
            await self._store.write(partial(_save_each, [draft.message() for draft in drafts]), patience=0)
            for draft, revision in zip(drafts, revisions, strict=True):
                draft.saved_revision = revision


def _save_each(replies: list[Message], db: Db) -> None:
    for reply in replies:
        try:
            conversations.save_reply(db, reply)
        except (UnicodeError, sqlite3.DataError):  # One reply's content must not cost the others theirs.
            log.exception("draft_not_saved", extra={"turn": reply.id})
