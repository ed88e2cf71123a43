"""A child run: a conversation like any other, whose actor lives under the turn that waits for it."""

import math
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path

import trio
from msgspec import Struct
from msgspec.structs import replace

from actors.conversation import Conversation
from actors.delegation.family import Family, family_of
from actors.live import LiveTurn
from actors.runtime import BRUTAL_KILL, ActorError, Address, ChildSpec, Exit, Restart
from actors.scene import Scene
from eyas.agents.children import Brief, Child, Parent, child_of
from eyas.agents.lineage import UNDONE_WITH_PARENT
from eyas.agents.replies import CHILD_EDITED, has_edited, last_words
from eyas.agents.run_tree import total_cost
from eyas.conversations import changes
from eyas.conversations.blocks import ToolCall
from eyas.conversations.outcome import Cost, Ending, Outcome, TurnError, Usage
from eyas.conversations.records import Message, TurnRequest
from eyas.conversations.signals import Delegating
from eyas.errors import Refusal
from eyas.routing.binding import resolve
from eyas.store import conversations as table
from eyas.store.storage import Db


class ChildResult(Struct, frozen=True):
    conversation_id: str
    outcome: Outcome
    error: TurnError | None
    # What it said last, after its last tool call.
    text: str
    # Its last reply. None if it was killed before it began.
    message: Message | None
    # Of all its turns, without those of its own children.
    usage: Usage | None
    cost: Cost | None


async def run_child(scene: Scene, brief: Brief) -> ChildResult:
    """Runs a child to its end, however that comes. Cancelling this ends the child, and all below it.

    Raises ToolDenied or a Refusal if it may not start.
    """
    context = scene.context
    tools_from = context.tool_agent(scene.conversation)
    place = place_of_call(scene)
    parent = Parent(
        scene.conversation, scene.turn.id, scene.call_id, scene.model, scene.reach.folders, tools_from, place
    )
    child = child_of(parent, brief, context.directory, context.is_local, context.places.workspace(brief.id))
    family = family_of(scene)
    family.admit(child.conversation.depth)
    return await wait_for(scene, brief, ChildConversation(scene, family, brief, child))


def place_of_call(scene: Scene) -> int:
    calls = [block.id for block in scene.turn.draft.closed_blocks if isinstance(block, ToolCall)]
    return calls.index(scene.call_id) if scene.call_id in calls else len(calls)


@asynccontextmanager
async def standing_by(turn: LiveTurn) -> AsyncIterator[None]:
    """While others work for it, a turn holds no provider's slot and runs into no timeout."""
    turn.report(Delegating(1))
    try:
        async with turn.seat.lent():
            yield
    finally:
        turn.report(Delegating(-1))


async def wait_for(scene: Scene, brief: Brief, actor: "ChildConversation") -> ChildResult:
    turn = scene.turn
    address: Address[object] = Address(f"{brief.role}/{brief.id}")
    cell = turn.spawn(ChildSpec(address, lambda: actor, Restart.TEMPORARY, BRUTAL_KILL, start_timeout=math.inf))
    try:
        async with standing_by(turn):
            await cell.exited.wait()
    finally:
        cell.kill()
    if cell.exit and isinstance(cell.exit.error, Refusal):
        raise cell.exit.error
    return actor.result()


class ChildConversation(Conversation):
    """It ends with its work. While a call of its waits for a person, it stays, and so its parent waits too."""

    def __init__(self, above: Scene, family: Family, brief: Brief, child: Child) -> None:
        super().__init__(above.context, brief.id)
        self._above, self._family, self._brief, self._kept_local = above, family, brief, child.kept_local
        self.record = child.conversation
        self._turns: list[LiveTurn] = []
        self._held = ExitStack()

    def claim(self) -> None:
        """Before it is stored or read, so that nobody can start a second actor for it."""
        live = self.context.live
        self.cell.kind = self._brief.role
        live.children[self.id] = self.address
        self._held.callback(live.children.pop, self.id)
        self._held.enter_context(live.watching(self.id, lambda _: self._family.changed.set()))

    async def init(self) -> None:
        context, brief, above = self.context, self._brief, self._above
        self.claim()
        if brief.history_id or brief.attachments:
            folders = context.home.attachments(above.conversation.id), context.home.attachments(self.id)
            await trio.to_thread.run_sync(_share, *folders)
        record, task = changes.ask(self.record, brief.task, [])
        assert record.lineage is not None
        record = replace(record, lineage=replace(record.lineage, task_id=task.id))
        request = TurnRequest(attended=above.turn.request.attended if brief.attended is None else brief.attended)
        request = replace(request, user_id=record.user_id)
        record, reply = changes.open_reply(record, request, resolve(record, None, context.directory), queued=False)

        def job(db: Db) -> None:
            table.insert(db, record)
            table.update(db, record, replace(task, blocks=(*brief.attachments, *task.blocks)), reply)

        await context.store.write(job)
        self.record, turn = record, context.live.add(reply)
        if self._kept_local:
            turn.draft.note({"code": "kept_local"})
        self._go_on()

    async def close(self, exit: Exit) -> None:
        with self._held:
            self._family.paused.pop(self.id, None)
            self._family.changed.set()
            ending = Ending("stopped" if _was_stopped(self._above) else "interrupted")
            # Also those that have not begun: no actor will come to run them.
            for turn in self.context.live.of(self.id):
                await self._finish(turn, ending, patience=2)
            if self._brief.role in UNDONE_WITH_PARENT and any(has_edited(one.message()) for one in self._turns):
                note_edits(self._above.turn)
            if ending.outcome == "stopped" and self._turns:
                await self._withdraw_requests(self._turns[-1].id)

    async def _withdraw_requests(self, turn_id: str) -> None:
        """Those of a conversation that has been deleted are gone, and must not be stored again."""
        context = self.context
        if not context.permissions.value.awaits(turn_id):
            return
        if await context.store.read(lambda db: table.get(db, self.id)) is not None:
            with suppress(Refusal, ActorError):
                await context.withdraw_requests(turn_id)

    def result(self) -> ChildResult:
        if not self._turns:
            return ChildResult(self.id, "interrupted", None, "", None, None, None)
        metas, last, usage = [turn.draft.meta for turn in self._turns], self._turns[-1].draft.message(), None
        for used in filter(None, (meta.usage for meta in metas)):
            usage = used.plus(usage)
        cost = total_cost([meta.cost for meta in metas])
        return ChildResult(self.id, metas[-1].outcome, metas[-1].error, last_words(last), last, usage, cost)

    def announce(self) -> None:
        """It is in no list, so only a page that has it open wants to know."""
        if self.context.live.watchers_of(self.id) > 1:
            super().announce()

    def _go_on(self) -> None:
        super()._go_on()
        family, turn = self._family, self._running
        if turn is not None and turn not in self._turns:
            turn.above, turn.family = self._above, family
            self._turns.append(turn)
            family.turns.append(turn)
        family.paused.pop(self.id, None)
        family.changed.set()
        if not self.context.live.of(self.id):
            if self._awaits_person() and self.record.lineage:
                family.paused[self.id] = self.record.lineage.ancestors
            else:
                self.stop()

    async def on_deadline(self) -> None:
        """It does not retire while it waits, and looks whether the request has lapsed."""
        if self.context.live.of(self.id):
            await super().on_deadline()
        else:
            self._go_on()

    def _awaits_person(self) -> bool:
        outcomes = [turn.draft.meta.outcome for turn in self._turns]
        is_parked = "waiting_approval" in outcomes and outcomes[-1] in ("waiting_approval", "completed")
        return is_parked and self.context.permissions.value.awaits(self._turns[-1].id)


def note_edits(parent: LiveTurn) -> None:
    if CHILD_EDITED not in parent.draft.meta.notices and not parent.draft.settled:
        parent.draft.note(CHILD_EDITED)
        parent.changed()


def _was_stopped(scene: Scene) -> bool:
    return scene.turn.draft.meta.outcome == "stopped" or (
        scene.turn.above is not None and _was_stopped(scene.turn.above)
    )


def _share(source: Path, target: Path) -> None:
    if source.exists():
        shutil.copytree(source, target, copy_function=os.link)
