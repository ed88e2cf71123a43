"""A conversation in use: the only writer of its record, and the owner of its turns, which it runs one at a time."""

import logging
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias, assert_never

import trio
from msgspec import Struct
from msgspec.structs import replace

from actors import folders
from actors.backend import ending_for
from actors.background import title_spec
from actors.clis.warming import CUT_SHORT, warm_up
from actors.context import Context
from actors.live import LiveTurn
from actors.memory import capture_spec
from actors.model_loop import ModelLoop
from actors.runtime import Actor, Cell, Exit, Ignore, Reply, spawn
from actors.runtime.cell import stop_together
from actors.screening import screened
from actors.store import LOCK_PATIENCE
from eyas.conversations import changes, records
from eyas.conversations.announcements import ConversationChanged, ConversationDeleted, MessageAccepted
from eyas.conversations.attachments import MAX_BYTES_PER_MESSAGE
from eyas.conversations.changes import ConversationPatch, NewMessage
from eyas.conversations.outcome import Ending
from eyas.conversations.records import Attachment, TurnRequest
from eyas.conversations.titles import first_words
from eyas.conversations.views import message_view
from eyas.errors import Refusal, not_found, too_large
from eyas.gate.permissions import Approval
from eyas.providers.models import ModelRef
from eyas.routing.binding import resolve
from eyas.routing.calls import Origin
from eyas.security.access import User
from eyas.store import conversations as table
from eyas.store.storage import StoreUnavailable

RETIRE_AFTER = 30.0
SAVE_AGAIN_AFTER = 2.0

log = logging.getLogger(__name__)


class Send(Struct, frozen=True):
    user_id: str
    message: NewMessage
    reply: Reply[LiveTurn]


class Resume(Struct, frozen=True):
    user_id: str
    reply: Reply[LiveTurn]


class Patch(Struct, frozen=True):
    user_id: str
    change: ConversationPatch
    looked: changes.Looked
    reply: Reply[None]


class Delete(Struct, frozen=True):
    user_id: str
    reply: Reply[None]


class Decide(Struct, frozen=True):
    user_id: str
    approval: Approval
    by: User
    approve: bool
    go_on: bool
    reply: Reply[Approval]


class Retitle(Struct, frozen=True):
    """A model's title, for as long as the user has not written one."""

    instead_of: str
    title: str


Request: TypeAlias = Send | Resume | Patch | Delete | Decide
Message: TypeAlias = Request | Retitle


class Conversation(Actor[Message]):
    kind = "conversation"
    _record: records.Conversation

    def __init__(self, context: Context, conversation_id: str) -> None:
        self._context, self._id = context, conversation_id
        self._live = context.live
        self._running: LiveTurn | None = None
        # The message whose first words are the title, until a model has been asked for a better one.
        self._opening: str | None = None

    async def init(self) -> None:
        record, unfinished = await self._context.store.read(
            lambda db: (table.get(db, self._id), table.unfinished(db, self._id))
        )
        if record is None:
            raise Ignore
        self._record = record
        for reply in unfinished:
            turn = self._live.add(reply)
            if reply.state == "running" or turn.draft.started:
                await self._finish(turn, Ending("interrupted"), patience=0)
        self._go_on()

    async def handle(self, message: Message) -> None:
        if not isinstance(message, Retitle):
            await self._serve(message)
        elif self._record.title == message.instead_of:
            with suppress(StoreUnavailable):
                await self._save(replace(self._record, title=message.title))
                self._announce()
        self._go_on()

    async def _serve(self, message: Request) -> None:
        reply: Reply[Any] = message.reply
        try:
            if message.user_id != self._record.user_id:
                raise not_found("conversation")
            match message:
                case Send():
                    reply.send(await self._accept(message.message))
                case Resume():
                    reply.send(await self._resume())
                case Patch():
                    changed = changes.patch(self._record, message.change, message.looked, self._context.directory)
                    await self._save(changed)
                    self._announce()
                    warm_up(self._context, changed)
                    reply.send(None)
                case Delete():
                    await self._delete()
                    reply.send(None)
                case Decide():
                    reply.send(await self._decide(message))
                case _:
                    assert_never(message)
        except Refusal as refusal:
            reply.fail(refusal)

    async def on_child_exit(self, child: Cell, exit: Exit) -> None:
        if (turn := self._running) is not None and child.name == turn.address.name:
            await self._finish(turn, ending_for(exit), patience=LOCK_PATIENCE)
            self._find_title(turn)
            self._remember(turn)
            if turn.draft.meta.outcome not in CUT_SHORT:
                warm_up(self._context, self._record)
        self._go_on()

    async def on_deadline(self) -> None:
        turns = self._live.of(self._id)
        if not (turns or self.cell.children or self.cell.mailbox.items):
            self.stop()
        for turn in turns:
            if turn.draft.settled:
                await self._finish(turn, Ending("interrupted"), patience=0)
        self._go_on()

    async def close(self, exit: Exit) -> None:
        for turn in self._live.of(self._id):
            if turn is self._running or turn.draft.settled:
                await self._finish(turn, Ending("interrupted"), patience=2)

    async def _accept(self, message: NewMessage) -> LiveTurn:
        request = message.check()
        origin = Origin("chat", self._record.user_id, self._id)
        content = await screened(
            self._context, origin, message, resolve(self._record, request.model, self._context.directory)
        )
        had_title = bool(self._record.title)
        record, question = changes.ask(self._record, content, await self._attachments(message))
        turn = await self._open_turn(record, request, question)
        if not had_title and content.strip():
            self._opening = content
        self._context.hub.publish(record.user_id, MessageAccepted(self._id, message_view(question)))
        return turn

    async def _resume(self) -> LiveTurn:
        last = await self._context.store.read(lambda db: table.message(db, self._id, self._record.head_id))
        return await self._open_turn(self._record, changes.resumed_request(last))

    async def _decide(self, decision: Decide) -> Approval:
        context, approval = self._context, decision.approval
        asked = await context.store.read(lambda db: table.message(db, self._id, approval.turn_id))
        request = replace((asked and asked.request) or TurnRequest(), approval_id=approval.id)
        if decision.go_on:
            resolve(self._record, request.model, context.directory)  # If it cannot go on, nothing is decided.
        decided = await context.permissions.change(
            lambda old: old.decided(approval.id, decision.by, approve=decision.approve)
        )
        if decision.go_on:
            turn = await self._open_turn(self._record, request)
            if decided.awaits(approval.turn_id):
                await context.permissions.change(lambda old: old.handed_on(approval.turn_id, turn.id))
        else:
            self._announce()
        return decided.approvals[approval.id]

    async def _open_turn(self, record: records.Conversation, request: TurnRequest, *asked: records.Message) -> LiveTurn:
        binding = resolve(record, request.model, self._context.directory)
        record, reply = changes.open_reply(record, request, binding, queued=self._running is not None)
        await self._save(record, *asked, reply)
        turn = self._live.add(reply)
        self._announce()
        return turn

    async def _attachments(self, message: NewMessage) -> list[Attachment]:
        if not (ids := list(dict.fromkeys(message.attachment_ids or ()))):
            return []
        found = await self._context.store.read(lambda db: [table.attachment(db, self._id, one) for one in ids])
        if None in found:
            raise Refusal(400, "attachment_not_found", "attachmentIds: no such attachment.", field="attachmentIds")
        if sum(attachment.size for attachment in found if attachment) > MAX_BYTES_PER_MESSAGE:
            raise too_large("attachmentIds", MAX_BYTES_PER_MESSAGE)
        return [attachment for attachment in found if attachment]

    async def _save(self, record: records.Conversation, *messages: records.Message) -> None:
        await self._context.store.write(lambda db: table.update(db, record, *messages))
        self._record = record

    async def _delete(self) -> None:
        await self._context.store.write(lambda db: table.delete(db, self._id))
        self.stop()
        self._context.clis.drop_spare(self._id)
        for turn in self._live.of(self._id):
            turn.draft.end(Ending("stopped"))
            turn.settle()
            self._live.remove(turn)
        self._context.hub.publish(self._record.user_id, ConversationDeleted(self._id))
        # Before its files go, so that no tool call writes one afterwards.
        await stop_together(list(self.cell.children.values()))
        await folders.remove_files(self._context, self._id)
        await self._context.permissions.change(lambda old: old.without_conversation(self._id))

    def _go_on(self) -> None:
        """Start the next turn if there is one to start, and set the alarm for what is left to do."""
        if self._running is None and self.cell.stop_request is None and (turn := self._live.current(self._id)):
            self._running, turn.heard_at = turn, trio.current_time()
            agent = self._context.directory.agent_of(self._record.agent_id)
            turn.max_steps = (agent.max_turns if agent else None) or turn.max_steps
            spawn(
                self,
                self._context.turn_spec(self._context, turn, partial(ModelLoop, self._context, self._record, turn)),
            )
        if any(turn.draft.settled for turn in self._live.of(self._id)):
            self.deadline = trio.current_time() + SAVE_AGAIN_AFTER
        elif self._running is None:
            self.deadline = trio.current_time() + RETIRE_AFTER

    async def _finish(self, turn: LiveTurn, ending: Ending, *, patience: float) -> None:
        """Every turn ends here. One that cannot be stored says so, and stays in memory until it can."""
        draft = turn.draft
        draft.end(ending)
        reply = draft.to_store()
        try:
            await self._context.store.write(lambda db: table.save_reply(db, reply), patience=patience)
            self._live.remove(turn)
        except StoreUnavailable as error:
            log.error("reply_not_saved", extra={"turn": turn.id, "cause": error.values["cause"]})
            if not draft.settled:
                draft.note({"code": "not_saved", "cause": error.values["cause"]})
        if turn is self._running:
            self._running = None
        if not draft.settled:
            turn.settle()
            self._announce()
            log.debug("turn_ended", extra={"turn": turn.id, "outcome": draft.meta.outcome})

    def _find_title(self, turn: LiveTurn) -> None:
        opening, self._opening, meta = self._opening, None, turn.draft.meta
        if opening is None or self._record.title != (words := first_words(opening)):
            return
        origin, model = Origin("title", self._record.user_id, self._id), ModelRef(meta.provider or "", meta.model or "")
        if spec := title_spec(
            self._context, origin, opening, model, lambda title: self.address.signal(Retitle(words, title))
        ):
            spawn(self, spec)

    def _remember(self, turn: LiveTurn) -> None:
        record, meta = self._record, turn.draft.meta
        if meta.outcome != "completed" or turn.question is None:
            return
        answer, model = message_view(turn.message()).content, ModelRef(meta.provider or "", meta.model or "")
        if spec := capture_spec(
            self._context, record.user_id, record.project_id, self._id, turn.question, answer, model
        ):
            spawn(self, spec)

    def _announce(self) -> None:
        self._context.hub.publish(self._record.user_id, ConversationChanged(self._context.summary(self._record)))
