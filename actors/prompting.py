"""Builds what a model is sent of a conversation: the mended thread, its attachments, and a digest if need be."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

import trio
from msgspec import Struct
from msgspec.structs import replace

from actors import background
from actors.attachments import extract_text
from actors.context import Context
from actors.listeners import Listener
from actors.live import LiveTurn
from actors.runtime.cell import current_cell
from eyas.conversations import attachments, clock, compaction
from eyas.conversations.blocks import File, Text
from eyas.conversations.compaction import Compaction
from eyas.conversations.edits import FileEdit, with_undoing_told
from eyas.conversations.history import mend, with_rejections
from eyas.conversations.prompt import Briefing, Setting, system_sections
from eyas.conversations.records import Conversation, Message, last_question
from eyas.conversations.sections import Section
from eyas.conversations.views import message_view
from eyas.providers.models import ModelRef
from eyas.providers.registry import EMBEDDED
from eyas.providers.request import PromptMessage
from eyas.routing.calls import Origin
from eyas.security.access import User
from eyas.store import accounts, designs, edits
from eyas.store import conversations as table
from eyas.store.storage import Db, StoreUnavailable

SUMMARY_TIMEOUT = 180.0
FEW_MESSAGES = 12


class Material(Struct, frozen=True):
    """All that a turn reads from the store before it asks a model."""

    conversation: Conversation
    user: User
    thread: list[Message]
    compaction: Compaction | None
    briefing: Briefing
    undone: list[FileEdit]

    @property
    def question(self) -> Message | None:
        return last_question(self.thread)


def read_briefing(db: Db, conversation: Conversation) -> Briefing:
    return Briefing(designs=designs.among(db, conversation.design_ids) if conversation.design_ids else ())


async def with_skills(context: Context, conversation: Conversation, briefing: Briefing) -> Briefing:
    if not any(conversation.skills.values()):
        return briefing
    from eyas.skills import in_use

    text, folders = await trio.to_thread.run_sync(in_use.briefing, context.home.skills, conversation.skills)
    return replace(briefing, skills=text, skill_folders=folders)


def sections_for(
    context: Context,
    conversation: Conversation,
    briefing: Briefing,
    model: ModelRef,
    tools: Collection[str],
    folders: Sequence[Path],
) -> list[Section]:
    """The system prompt, for a turn and for the CLI process that is started ahead of it."""
    setting = Setting(
        conversation=conversation,
        briefing=briefing,
        agent=context.directory.speaker_of(conversation),
        outward=context.directory.speaks_outward(conversation),
        project=context.projects.value.all.get(conversation.project_id or ""),
        provider_id=model.provider_id,
        window=context.directory.facts(model).context_window,
        tools=tools,
        folders=folders,
    )
    return system_sections(setting)


async def gather(context: Context, conversation: Conversation, last_id: str | None) -> Material:
    def job(db: Db) -> Material:
        user = accounts.user(db, conversation.user_id)
        assert user is not None, "users are never deleted"
        thread = table.thread(db, last_id)
        digest = table.compaction_of(db, conversation.id, thread)
        if conversation.lineage and conversation.lineage.history_id:
            thread = table.thread(db, conversation.lineage.history_id) + thread
        return Material(
            conversation, user, thread, digest, read_briefing(db, conversation), edits.undone(db, conversation.id)
        )

    # A reply that could not be stored yet is part of the history all the same.
    turns = context.live.of(conversation.id)
    is_short = conversation.last_seq <= FEW_MESSAGES and not conversation.lineage
    material = await (context.store.glance if is_short else context.store.read)(job)
    material = replace(material, briefing=await with_skills(context, conversation, material.briefing))
    thread = context.live.overlay(turns, conversation.id, material.thread)
    return replace(material, thread=with_rejections(thread, context.permissions.value.rejected(conversation.id)))


async def gather_for(context: Context, conversation: Conversation, turn: LiveTurn) -> Material | None:
    """None where its sender was removed, locked out or made a guest while it waited."""
    if conversation.user_id not in context.projects.value.people(conversation):
        return None
    material = await gather(context, conversation, turn.parent_id)
    if not material.user.may_chat:
        return None
    question = material.question
    turn.question = message_view(question).content if question else ""
    turn.answers_another = question is not None and question.author_id not in (None, material.user.id)
    return material


class Prompter:
    """For one conversation and one model."""

    def __init__(self, context: Context, material: Material, model: ModelRef, listener: Listener) -> None:
        self._context, self._conversation, self._listener = context, material.conversation, listener
        self.model, self.facts = model, context.directory.facts(model)
        self.messages = with_undoing_told(mend(material.thread, model.provider_id), material.undone, material.thread)
        self._stored = material.compaction
        self.sees_images = self.facts.supports_images is not False
        # The turn's own steps, as they were last sent.
        self.own: list[PromptMessage] = []
        self._question = material.question
        # What rides on the newest question.
        self.turn_sections: list[Section] = []
        if model.provider_id != EMBEDDED:
            self._mark_times(clock.marks(self._conversation.created_at, material.thread))

    def attach(self, section: Section) -> None:
        """On the question, not in the system prompt, which has to stay the same to stay cached."""
        if self._question:
            blocks = compaction.split(self.messages, self._question.seq)[1][0].blocks
            blocks.insert(len(self.turn_sections), Text(section.text))
            self.turn_sections.append(replace(section, zone="turn"))

    def _mark_times(self, marks: dict[int, str]) -> None:
        if self._question and (now := marks.pop(self._question.seq, None)):
            self.attach(Section("turn-time", now, generated=True))
        for message in self.messages if marks else ():
            if message.question_seq in marks:
                message.blocks.insert(0, Text(marks[message.question_seq]))

    async def load_attachments(self) -> None:
        if not attachments.has_attachments(self.messages):
            return
        folder, owner = self._context.home.attachments(self._conversation.id), current_cell.get()
        assert owner is not None
        for file in [block for message in self.messages for block in message.blocks if isinstance(block, File)]:
            await extract_text(owner, folder / file.attachment_id)
        await self._load(self.messages)

    async def _load(self, prompt: list[PromptMessage]) -> None:
        folder, sees = self._context.home.attachments(self._conversation.id), self.sees_images
        for notice in await trio.to_thread.run_sync(lambda: attachments.load(folder, prompt, sees_images=sees)):
            self._listener.note(notice)

    async def fit(self, room: int, own: list[PromptMessage]) -> list[PromptMessage]:
        """The history, and then this turn's own steps, in that many tokens if it can be done."""
        if own is not self.own and attachments.has_attachments(own):
            await self._load(own)
        self.own = own
        is_compacted = self._stored is not None and self._stored.on_demand
        if not is_compacted and compaction.tokens(whole := self.messages + own) <= room:
            return whole
        digest = await self._digest_for(max(room - compaction.tokens(own), room // 4))
        if digest is not None:
            shortened = len(compaction.split(self.messages, digest.from_seq)[0])
            self._listener.note({"code": "context_compacted", "messages": shortened, "summarised": digest.summarised})
        whole = compaction.compacted(self.messages, digest) + own
        if (fitted := compaction.with_shorter_results(whole, room)) is not whole:
            self._listener.note({"code": "tool_results_shortened"})
        return fitted

    async def _digest_for(self, room: int) -> Compaction | None:
        """A new one frees half the room, so that the next turns can keep the prompt's beginning, and its cache."""
        stored = self._stored
        for candidate in (stored if stored and stored.on_demand else None, stored):
            if compaction.tokens(compaction.compacted(self.messages, candidate)) <= room:
                return candidate
        from_seq = max(compaction.cut_for(self.messages, room // 2), stored.from_seq if stored else 0)
        if not compaction.split(self.messages, from_seq)[0]:
            return None
        if stored and stored.from_seq == from_seq and compaction.text_tokens(stored.digest) <= room / 2:
            return stored
        self._listener.progress({"code": "compacting"})
        made = await self.compact(from_seq, room, on_demand=False)
        with suppress(StoreUnavailable):  # The next turn makes it again.
            await self._context.store.write(lambda db: table.save_compaction(db, made), patience=0)
        return made

    async def compact(self, from_seq: int, room: int, *, on_demand: bool) -> Compaction:
        """The conversation's own model is only paid to summarise when the user asks for that."""
        context, size = self._context, compaction.digest_tokens(room)
        earlier = compaction.split(self.messages, from_seq)[0]
        source = compaction.compacted(earlier, self._stored if self._stored and self._stored.summarised else None)
        models = background.models_of(context, "heartbeat", stay_local=context.is_local(self.model))
        if on_demand and not models:
            models = [self.model]
        summary = None
        if models:
            readable = min(compaction.room_in(context.directory.facts(model)) for model in models) - size
            transcript = await trio.to_thread.run_sync(compaction.excerpts, source, max(readable, size))
            origin = Origin("summary", self._conversation.user_id, self._conversation.id)
            question = f"<transcript>\n{transcript}\n</transcript>"
            errand = background.Errand(origin, compaction.SUMMARY_INSTRUCTIONS, question, size, SUMMARY_TIMEOUT)
            summary = await background.ask(context, errand, "heartbeat", models)
        digest = summary or await trio.to_thread.run_sync(compaction.excerpts, source, size)
        on_demand = on_demand or (self._stored is not None and self._stored.on_demand)
        self._stored = Compaction(self._conversation.id, from_seq, digest, summary is not None, on_demand)
        return self._stored
