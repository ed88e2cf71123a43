"""A conversation in use: the only writer of its record, and the owner of its turns, which it runs one at a time.

A request is an async function of this actor, which runs in its task: see `actors.conversations.ask`.
"""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

import trio
from msgspec import Struct
from msgspec.structs import replace

from actors.backend import Backend, ending_for
from actors.background import title_spec
from actors.clis.warming import CUT_SHORT, warm_up
from actors.context import Context
from actors.live import LiveTurn
from actors.memory import capture_spec
from actors.model_loop import ModelLoop
from actors.runtime import Actor, Cell, Exit, Ignore, Reply, spawn
from actors.store import LOCK_PATIENCE
from eyas.conversations import changes, records
from eyas.conversations.announcements import ThreadChanged
from eyas.conversations.chronicle import tracked
from eyas.conversations.outcome import Ending
from eyas.conversations.records import TurnRequest
from eyas.conversations.titles import first_words
from eyas.conversations.views import message_view
from eyas.errors import Refusal, not_found
from eyas.routing.binding import Binding, resolve
from eyas.routing.calls import Origin
from eyas.store import agenda, chronicle, compositions
from eyas.store import conversations as table
from eyas.store.storage import Db, StoreUnavailable
from eyas.unattended.view import under

RETIRE_AFTER = 30.0
SAVE_AGAIN_AFTER = 2.0

log = logging.getLogger(__name__)


class Request(Struct, frozen=True):
    user_id: str
    work: Callable[["Conversation"], Awaitable[Any]]
    reply: Reply[Any]


class Retitle(Struct, frozen=True):
    """A model's title, for as long as the user has not written one."""

    instead_of: str
    title: str


Message: TypeAlias = Request | Retitle


class Conversation(Actor[Message]):
    kind = "conversation"
    record: records.Conversation

    def __init__(self, context: Context, conversation_id: str) -> None:
        self.context, self.id = context, conversation_id
        self._live = context.live
        # Whose request is being served.
        self.asker: str | None = None
        self._running: LiveTurn | None = None
        # The message whose first words are the title, until a model has been asked for a better one.
        self.opening: str | None = None

    async def init(self) -> None:
        def job(db: Db) -> tuple[records.Conversation | None, list[records.Message], set[str]]:
            unfinished = table.unfinished(db, self.id)
            return table.get(db, self.id), unfinished, {one.id for one in unfinished if table.is_passed(db, one)}

        record, unfinished, passed = await self.context.store.glance(job)
        if record is None:
            raise Ignore
        self.record = record
        for reply in unfinished:
            turn = self._live.add(reply)
            # Nobody waits for a child any more, so it does not go on by itself.
            if reply.state == "running" or turn.draft.started or reply.id in passed or record.lineage:
                await self._finish(turn, Ending("interrupted"), patience=0)
        self._go_on()

    async def handle(self, message: Message) -> None:
        if not isinstance(message, Retitle):
            await self._serve(message)
        elif self.record.title == message.instead_of:
            with suppress(StoreUnavailable):
                await self.save(replace(self.record, title=message.title))
                self.announce()
        self._go_on()

    async def _serve(self, request: Request) -> None:
        try:
            if request.user_id not in self.context.projects.value.people(self.record):
                raise not_found("conversation")
            self.asker = request.user_id
            request.reply.send(await request.work(self))
        except Refusal as refusal:
            request.reply.fail(refusal)
        finally:
            self.asker = None

    async def on_child_exit(self, child: Cell, exit: Exit) -> None:
        if (turn := self._running) is not None and child.name == turn.address.name:
            await self._finish(turn, ending_for(exit), patience=LOCK_PATIENCE)
            self._find_title(turn)
            self._remember(turn)
            if turn.draft.meta.outcome not in CUT_SHORT:
                warm_up(self.context, self.record)
        self._go_on()

    async def on_deadline(self) -> None:
        turns = self._live.of(self.id)
        if not (turns or self.cell.children or self.cell.mailbox.items):
            self.stop()
        for turn in turns:
            if turn.draft.settled:
                await self._finish(turn, Ending("interrupted"), patience=0)
        self._go_on()

    async def close(self, exit: Exit) -> None:
        for turn in self._live.of(self.id):
            if turn is self._running or turn.draft.settled:
                await self._finish(turn, Ending("interrupted"), patience=2)

    async def open_turn(
        self,
        record: records.Conversation,
        request: TurnRequest,
        *asked: records.Message,
        also: Callable[[Db, records.Message], None] | None = None,
    ) -> LiveTurn:
        """`also` is given the reply, in the transaction that stores it."""
        request = replace(request, user_id=self.asker or request.user_id or record.user_id)
        binding = self.binding_for(record, request)
        record, reply = changes.open_reply(record, request, binding, queued=self._running is not None)
        run = record.run if request.run and record.run and record.run.id == request.run.run_id else None
        if run:
            record = replace(record, run=replace(run, state="running", code=None, retry_at=None))

        def job(db: Db) -> None:
            self._store(db, record, *asked, reply)
            if run:
                agenda.turn_opened(db, run.id, reply.id)
            if also:
                also(db, reply)

        await self.context.store.write(job)
        self.record = record
        turn = self._live.add(reply)
        self.announce()
        return turn

    async def as_race(self, request: TurnRequest, message: str = "") -> TurnRequest:
        """In God Mode, with the roster as it is now. Raises a Refusal where no race can start."""
        if not self.record.god_mode:
            return request
        from actors.racing.entering import with_roster

        return await with_roster(self.context, self.record, request, message)

    def binding_for(self, record: records.Conversation, request: TurnRequest) -> Binding:
        """Of a roster a remote model, if it has one, since that decides what may be sent."""
        if request.roster is None:
            return resolve(under(record, request.run), request.model, self.context.directory)
        return Binding(min(request.roster.models, key=self.context.is_local), "override")

    async def save(self, record: records.Conversation, *, also: Callable[[Db], None] = lambda _: None) -> None:
        def job(db: Db) -> None:
            also(db)
            self._store(db, record)

        await self.context.store.write(job)
        self.record = record

    def _store(self, db: Db, record: records.Conversation, *messages: records.Message) -> None:
        table.update(db, record, *map(self.signed, messages), stored=self.record)
        chronicle.add(db, tracked(self.record, record, self.context.projects.value, self.asker))

    def signed(self, message: records.Message) -> records.Message:
        return replace(message, author_id=message.author_id or self.asker) if message.role == "user" else message

    def _as_senders(self, turn: LiveTurn) -> records.Conversation:
        """A turn takes the conversation for its sender's, so that nothing in it can act with the creator's rights."""
        return replace(under(self.record, turn.request.run), user_id=turn.request.user_id or self.record.user_id)

    def _go_on(self) -> None:
        """Start the next turn if there is one to start, and set the alarm for what is left to do."""
        if self._running is None and self.cell.stop_request is None and (turn := self._live.current(self.id)):
            self._running, turn.heard_at = turn, trio.current_time()
            agent = self.context.tool_agent(self._as_senders(turn))
            turn.max_steps = (agent.max_turns if agent else None) or turn.max_steps
            backend = partial(_backend_for(turn), self.context, self._as_senders(turn), turn)
            spawn(self, self.context.turn_spec(self.context, turn, backend))
        if any(turn.draft.settled for turn in self._live.of(self.id)):
            self.deadline = trio.current_time() + SAVE_AGAIN_AFTER
        elif self._running is None:
            self.deadline = trio.current_time() + RETIRE_AFTER

    async def _finish(self, turn: LiveTurn, ending: Ending, *, patience: float) -> None:
        """Every turn ends here. One that cannot be stored says so, and stays in memory until it can."""
        draft = turn.draft
        draft.end(ending)
        reply = draft.to_store()
        if card := reply.open_card:
            self.record = replace(self.record, open_card=card)
        if composition := turn.composition():
            self.record = replace(self.record, fill=composition.fill)

        def job(db: Db) -> None:
            table.save_reply(db, reply)
            if composition:
                compositions.save(db, composition)

        try:
            await self.context.store.write(job, patience=patience)
            self._live.remove(turn)
        except StoreUnavailable as error:
            log.error("reply_not_saved", extra={"turn": turn.id, "cause": error.values["cause"]})
            if not draft.settled:
                draft.note({"code": "not_saved", "cause": error.values["cause"]})
        if turn is self._running:
            self._running = None
        if not draft.settled:
            turn.settle()
            self.announce()
            log.debug("turn_ended", extra={"turn": turn.id, "outcome": draft.meta.outcome})

    def _find_title(self, turn: LiveTurn) -> None:
        opening, self.opening, meta = self.opening, None, turn.draft.meta
        if opening is None or self.record.title != (words := first_words(opening)):
            return
        origin = Origin("title", self._as_senders(turn).user_id, self.id)
        if spec := title_spec(
            self.context, origin, opening, meta.answered_by, lambda title: self.address.signal(Retitle(words, title))
        ):
            spawn(self, spec)

    def _remember(self, turn: LiveTurn) -> None:
        record, meta = self._as_senders(turn), turn.draft.meta
        if meta.outcome != "completed" or turn.gave_way or turn.question is None or record.lineage:
            return
        if turn.answers_another:
            return
        answer, model = message_view(turn.message()).content, meta.answered_by
        if spec := capture_spec(self.context, record.user_id, record.project_id, self.id, turn.question, answer, model):
            spawn(self, spec)

    def announce(self) -> None:
        self.context.announce_change(self.record)
        if self.record.run and self.record.run.is_open:
            self.context.scheduler.set()

    def announce_thread(self) -> None:
        self.context.announce(self.record, ThreadChanged(self.id))


def _backend_for(turn: LiveTurn) -> Callable[[Context, records.Conversation, LiveTurn], Backend]:
    if turn.request.roster is None:
        return ModelLoop
    from actors.racing.race import RaceTurn

    return RaceTurn
