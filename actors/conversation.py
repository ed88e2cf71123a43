"""A conversation in use: the only writer of its record, and the owner of its turns, which it runs one at a time."""

import logging
import shutil
from typing import Any, TypeAlias, assert_never

import trio
from msgspec import Struct

from actors.context import Context
from actors.live import LiveTurn
from actors.runtime import Actor, Cell, Exit, Ignore, Reply, spawn
from actors.store import LOCK_PATIENCE
from eyas.conversations import changes, records
from eyas.conversations.announcements import ConversationChanged, ConversationDeleted, MessageAccepted
from eyas.conversations.changes import ConversationPatch, NewMessage
from eyas.conversations.outcome import Ending, TurnError
from eyas.conversations.records import Attachment, TurnRequest
from eyas.conversations.views import message_view, summary
from eyas.errors import Refusal, not_found
from eyas.routing.binding import resolve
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
    reply: Reply[None]


class Delete(Struct, frozen=True):
    user_id: str
    reply: Reply[None]


Message: TypeAlias = Send | Resume | Patch | Delete


class Conversation(Actor[Message]):
    kind = "conversation"
    _record: records.Conversation

    def __init__(self, context: Context, conversation_id: str) -> None:
        self._context, self._id = context, conversation_id
        self._live = context.live
        self._running: LiveTurn | None = None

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
                    await self._save(changes.patch(self._record, message.change, self._context.providers.directory))
                    self._announce()
                    reply.send(None)
                case Delete():
                    await self._delete()
                    reply.send(None)
                case _:
                    assert_never(message)
        except Refusal as refusal:
            reply.fail(refusal)
        self._go_on()

    async def on_child_exit(self, child: Cell, exit: Exit) -> None:
        if self._running is not None:
            await self._finish(self._running, ending_for(exit), patience=LOCK_PATIENCE)
        self._go_on()

    async def on_deadline(self) -> None:
        turns = self._live.of(self._id)
        if not turns and not self.cell.mailbox.items:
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
        record, question = changes.ask(self._record, message.content, await self._attachments(message))
        turn = await self._open_turn(record, request, question)
        self._context.hub.publish(record.user_id, MessageAccepted(self._id, message_view(question)))
        return turn

    async def _resume(self) -> LiveTurn:
        last = await self._context.store.read(lambda db: table.message(db, self._id, self._record.head_id))
        return await self._open_turn(self._record, changes.resumed_request(last))

    async def _open_turn(self, record: records.Conversation, request: TurnRequest, *asked: records.Message) -> LiveTurn:
        binding = resolve(record, request.model, self._context.providers.directory)
        record, reply = changes.open_reply(record, request, binding, queued=self._running is not None)
        await self._save(record, *asked, reply)
        turn = self._live.add(reply)
        self._announce()
        return turn

    async def _attachments(self, message: NewMessage) -> list[Attachment]:
        if not (ids := message.attachment_ids):
            return []
        found = await self._context.store.read(lambda db: [table.attachment(db, self._id, one) for one in ids])
        if None in found:
            raise Refusal(400, "attachment_not_found", "attachmentIds: no such attachment.", field="attachmentIds")
        return [attachment for attachment in found if attachment]

    async def _save(self, record: records.Conversation, *messages: records.Message) -> None:
        await self._context.store.write(lambda db: table.update(db, record, *messages))
        self._record = record

    async def _delete(self) -> None:
        await self._context.store.write(lambda db: table.delete(db, self._id))
        self.stop()
        for turn in self._live.of(self._id):
            turn.draft.end(Ending("stopped"))
            turn.settle()
            self._live.remove(turn)
        self._context.hub.publish(self._record.user_id, ConversationDeleted(self._id))
        if (folder := self._context.home.attachments(self._id)).exists():
            await trio.to_thread.run_sync(shutil.rmtree, folder)

    def _go_on(self) -> None:
        """Start the next turn if there is one to start, and set the alarm for what is left to do."""
        if self._running is None and self.cell.stop_request is None and (turn := self._live.current(self._id)):
            self._running, turn.heard_at = turn, trio.current_time()
            spawn(self, self._context.turn_spec(self._context, self._record, turn))
        if any(turn.draft.settled for turn in self._live.of(self._id)):
            self.deadline = trio.current_time() + SAVE_AGAIN_AFTER
        elif self._running is None:
            self.deadline = trio.current_time() + RETIRE_AFTER

    async def _finish(self, turn: LiveTurn, ending: Ending, *, patience: float) -> None:
        """Every turn ends here. One that cannot be stored says so, and stays in memory until it can."""
        draft = turn.draft
        draft.end(ending)
        draft.update(notices=tuple(notice for notice in draft.meta.notices if notice["code"] != "not_saved"))
        reply = draft.message()
        try:
            await self._context.store.write(lambda db: table.save_reply(db, reply), patience=patience)
            self._live.remove(turn)
        except StoreUnavailable as error:
            log.error("reply_not_saved", extra={"turn": turn.id, "cause": error.values["cause"]})
            draft.note({"code": "not_saved", "cause": str(error.values["cause"])})
        if turn is self._running:
            self._running = None
        if not draft.settled:
            turn.settle()
            self._announce()
            log.debug("turn_ended", extra={"turn": turn.id, "outcome": draft.meta.outcome})

    def _announce(self) -> None:
        working = self._live.current(self._id) is not None
        self._context.hub.publish(self._record.user_id, ConversationChanged(summary(self._record, working=working)))


def ending_for(exit: Exit) -> Ending:
    """For a turn, or its backend, that went without saying how it ended."""
    if exit.reason == "crashed":
        return Ending.failed(TurnError("other", "internal_error", f"{type(exit.error).__name__}; see the log."))
    return Ending("interrupted")
