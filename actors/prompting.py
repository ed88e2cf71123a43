"""Builds what a model is sent of a conversation: the mended thread, its attachments, and a digest if need be."""

from contextlib import suppress

import trio

from actors import background
from actors.context import Context
from actors.listeners import Listener
from eyas.conversations import attachments, compaction
from eyas.conversations.compaction import Compaction
from eyas.conversations.history import mend
from eyas.conversations.records import Conversation
from eyas.providers.models import ModelRef
from eyas.providers.request import PromptMessage
from eyas.routing.calls import Origin
from eyas.store import conversations as table
from eyas.store.storage import Db, StoreUnavailable

SUMMARY_TIMEOUT = 180.0


class Prompter:
    """For one conversation and one model."""

    def __init__(self, context: Context, conversation: Conversation, model: ModelRef, listener: Listener) -> None:
        self._context, self._conversation, self._model, self._listener = context, conversation, model, listener
        self.facts = context.directory.facts(model)
        self.messages: list[PromptMessage] = []
        self._stored: Compaction | None = None

    async def load(self, last_id: str | None) -> None:
        def job(db: Db) -> tuple[list[PromptMessage], Compaction | None]:
            return mend(table.thread(db, last_id), self._model.provider_id), table.compaction(db, self._conversation.id)

        self.messages, self._stored = await self._context.store.read(job)
        if attachments.has_attachments(self.messages):
            folder, sees = (
                self._context.home.attachments(self._conversation.id),
                self.facts.supports_images is not False,
            )
            for notice in await trio.to_thread.run_sync(
                lambda: attachments.load(folder, self.messages, sees_images=sees)
            ):
                self._listener.note(notice)

    async def fit(self, room: int) -> Compaction | None:
        """A new one frees half the room, so that the next turns can keep the prompt's beginning, and its cache."""
        in_use = self._stored if self._stored and self._stored.on_demand else None
        for candidate in (in_use, self._stored):
            if compaction.tokens(compaction.compacted(self.messages, candidate)) <= room:
                return candidate
        from_seq = max(compaction.cut_for(self.messages, room // 2), self._stored.from_seq if self._stored else 0)
        if not compaction.split(self.messages, from_seq)[0]:
            return None
        self._listener.progress({"code": "compacting"})
        made = await self.compact(from_seq, room, on_demand=False)
        with suppress(StoreUnavailable):  # The next turn makes it again.
            await self._context.store.write(lambda db: table.save_compaction(db, made), patience=0)
        return made

    async def compact(self, from_seq: int, room: int, *, on_demand: bool) -> Compaction:
        """The conversation's own model is only paid to summarise when the user asks for that."""
        context, size = self._context, compaction.digest_tokens(room)
        earlier = compaction.split(self.messages, from_seq)[0]
        known = self._stored if self._stored and self._stored.summarised else None
        source = compaction.compacted(earlier, known)
        models = background.models_of(context, "heartbeat", stay_local=context.is_local(self._model))
        summary = None
        if models := models or [self._model] * on_demand:
            readable = min(compaction.room_in(context.directory.facts(model)) for model in models) - size
            transcript = await trio.to_thread.run_sync(compaction.excerpts, source, max(readable, size))
            origin = Origin("summary", self._conversation.user_id, self._conversation.id)
            question = f"<transcript>\n{transcript}\n</transcript>"
            errand = background.Errand(
                origin, compaction.SUMMARY_INSTRUCTIONS, question, size, SUMMARY_TIMEOUT, tuple(earlier)
            )
            summary = await background.ask(context, errand, "heartbeat", models)
        digest = summary or await trio.to_thread.run_sync(compaction.excerpts, source, size)
        on_demand = on_demand or (self._stored is not None and self._stored.on_demand)
        self._stored = Compaction(self._conversation.id, from_seq, digest, summary is not None, on_demand)
        return self._stored
