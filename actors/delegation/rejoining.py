"""A child that an earlier turn began goes on in its own conversation, so that it repeats nothing."""

import math
from contextlib import suppress

from msgspec.structs import replace

from actors.conversation import Request
from actors.conversation_requests import nothing
from actors.conversations import conversation_spec
from actors.delegation.child import (
    ChildConversation,
    ChildResult,
    note_edits,
    place_of_call,
    standing_by,
    wait_for,
)
from actors.delegation.family import Family, family_of
from actors.live import LiveTurn
from actors.runtime import ActorDown
from actors.runtime.cell import stop_together
from actors.runtime.supervision import ensure_child
from actors.scene import Scene
from eyas.agents.children import Brief, Child
from eyas.agents.replies import has_edited
from eyas.conversations.records import Conversation, TurnRequest, is_cut_short, latest_replies
from eyas.conversations.signals import Stop
from eyas.conversations.views import message_view
from eyas.errors import not_found
from eyas.store import conversations as table
from eyas.store.storage import Db


async def rejoin(scene: Scene, child: Conversation) -> ChildResult:
    assert child.lineage is not None
    family = family_of(scene)
    family.admit(child.depth, child.id)
    await _let_finish(scene, family, child.id)
    brief = Brief(task="", role=child.lineage.role, id=child.id)
    return await wait_for(scene, brief, Rejoined(scene, family, brief, Child(child, kept_local=False)))


async def given_before(scene: Scene, brief: Brief) -> Conversation | None:
    """The child that had this very task before the turn was cut short. Each stands in for one repeat."""
    if not (cut_short := [reply.id for reply in latest_replies(scene.thread) if is_cut_short(reply)]):
        return None
    parent_id, began_at = scene.conversation.id, scene.turn.message().created_at

    def is_same(db: Db, child: Conversation) -> bool:
        line = child.lineage
        assert line is not None
        is_alike = (line.role, line.prompt, child.agent_id) == (brief.role, brief.prompt, brief.agent_id)
        if not (is_alike and child.parent_id == parent_id and child.created_at < began_at):
            return False
        task = table.message(db, child.id, line.task_id)
        return task is not None and brief.model in (None, child.model) and message_view(task).content == brief.task

    def job(db: Db) -> list[Conversation]:
        return [one for one in table.descendants(db, parent_id, [*cut_short, scene.turn.id]) if is_same(db, one)]

    repeated = family_of(scene).repeated
    found = await scene.context.store.read(job)
    if child := next((one for one in found if one.id not in repeated), None):
        repeated.add(child.id)
    return child


async def _let_finish(scene: Scene, family: Family, child_id: str) -> None:
    """An approval after a restart has started a turn of its own, outside its parent's."""
    live = scene.context.live
    with live.watching(child_id, lambda _: family.changed.set()):
        while turn := live.current(child_id):
            family.turns.append(turn)
            try:
                async with standing_by(scene.turn):
                    await turn.settled.wait()
            finally:
                if scene.turn.draft.meta.outcome == "stopped":
                    turn.address.signal(Stop())


class Rejoined(ChildConversation):
    async def init(self) -> None:
        context = self.context
        self.claim()
        await self._take_over()
        if (record := await context.store.read(lambda db: table.get(db, self.id))) is None:
            raise not_found("conversation")
        assert record.lineage is not None
        # It is this turn's from now on: in the run tree, for Undo, and after another crash.
        above = self._above
        line = replace(record.lineage, turn_id=above.turn.id, call_id=above.call_id, place=place_of_call(above))
        self.record = record
        await self.save(replace(record, lineage=line))
        if any(map(has_edited, await context.store.read(lambda db: table.thread(db, record.head_id)))):
            note_edits(above.turn)
        if not context.live.of(self.id):
            await self._pick_up()
        self._go_on()

    async def _take_over(self) -> None:
        """From the actor that it has outside a turn. That one ends what a crash left, and serves who asked before."""
        context, user_id = self.context, self._above.user.id
        on_its_own = await ensure_child(context.conversations, conversation_spec(context, self.id))
        with suppress(ActorDown):  # It has just retired.
            await on_its_own.call(lambda reply: Request(user_id, nothing, reply), timeout=math.inf)
        await _let_finish(self._above, self._family, self.id)
        await stop_together([on_its_own.cell] if on_its_own.cell else [])

    async def _pick_up(self) -> None:
        last = await self.context.store.read(lambda db: table.message(db, self.id, self.record.head_id))
        assert last is not None and last.meta is not None, "a child is stored with its first reply"
        outcome, permissions = last.meta.outcome, self.context.permissions.value
        if outcome == "completed" or (outcome == "waiting_approval" and permissions.awaits(last.id)):
            self._turns.append(LiveTurn(last, {}))
            return
        request = replace(last.request or TurnRequest(), user_id=self._above.user.id)
        granted = [one for one in permissions.approvals.values() if (one.turn_id, one.status) == (last.id, "approved")]
        await self.open_turn(self.record, replace(request, approval_id=granted[0].id) if granted else request)
