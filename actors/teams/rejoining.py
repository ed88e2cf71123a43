"""A member that an earlier turn began goes on in its own conversation, so that it repeats nothing."""

from msgspec.structs import replace

from actors.delegation.child import ChildConversation, ChildResult, standing_by, wait_for
from actors.delegation.family import Family, family_of
from actors.live import LiveTurn
from actors.runtime.cell import stop_together
from actors.scene import Scene
from eyas.agents.children import Brief, Child
from eyas.conversations.outcome import Ending
from eyas.conversations.records import Conversation, TurnRequest
from eyas.conversations.signals import Stop
from eyas.errors import not_found
from eyas.store import conversations as table


async def rejoin(scene: Scene, member: Conversation) -> ChildResult:
    assert member.lineage is not None
    family = family_of(scene)
    family.admit(len(member.lineage.ancestors))
    await _let_finish(scene, family, member.id)
    brief = Brief(task="", role="member", id=member.id)
    return await wait_for(scene, brief, Rejoined(scene, family, brief, Child(member, kept_local=False)))


async def _let_finish(scene: Scene, family: Family, member_id: str) -> None:
    """An approval after a restart has started a turn of its own, outside the lead's."""
    live = scene.context.live
    with live.watching(member_id, lambda _: family.changed.set()):
        while turn := live.current(member_id):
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
        if on_its_own := context.conversations.child(f"conversation/{self.id}").cell:
            await stop_together([on_its_own])
        for reply in await context.store.read(lambda db: table.unfinished(db, self.id)):
            await self._finish(context.live.add(reply), Ending("interrupted"), patience=0)
        if (record := await context.store.read(lambda db: table.get(db, self.id))) is None:
            raise not_found("conversation")
        self.record = record
        last = await context.store.read(lambda db: table.message(db, self.id, record.head_id))
        assert last is not None and last.meta is not None, "a child is stored with its first reply"
        outcome = last.meta.outcome
        if outcome == "completed" or (outcome == "waiting_approval" and context.permissions.value.awaits(last.id)):
            self._turns.append(LiveTurn(last, {}))
        else:
            await self.open_turn(record, replace(last.request or TurnRequest(), user_id=self._above.user.id))
        self._go_on()
