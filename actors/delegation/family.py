"""All the children under one turn, however deep: their shared limits, and the word to open pages that they changed."""

import trio

from actors.context import Context
from actors.delegation.charges import charge_of
from actors.jobs import once
from actors.live import LiveTurn
from actors.runtime import Job, Wakeup
from actors.scene import Scene
from eyas.agents.run_tree import TurnFacts
from eyas.conversations.announcements import RunTreeChanged
from eyas.conversations.records import latest_replies
from eyas.providers.failures import ProviderError
from eyas.store import children
from eyas.store import conversations as table
from eyas.store.storage import Db
from eyas.tools.tool import ToolDenied

ANNOUNCE_EVERY = 0.4


class Family:
    def __init__(self, context: Context) -> None:
        self._context, self._limits = context, context.config.delegation
        self.max_cost_usd = self._limits.max_cost_usd
        # What earlier races for the same message have cost. Their racers are not taken up again.
        self.raced_usd = 0.0
        self._started = 0
        # By child, the turns that it had before this one went on with the work.
        self.earlier: dict[str, list[TurnFacts]] = {}
        self.turns: list[LiveTurn] = []
        # The children that wait for a person, each with the conversations above it.
        self.paused: dict[str, tuple[str, ...]] = {}
        # The earlier children that have stood in for a repeat of their task.
        self.repeated: set[str] = set()
        self.changed = Wakeup()
        self.has_herald = False

    def admit(self, depth: int, child_id: str = "") -> None:
        limits, is_new = self._limits, child_id not in self.earlier
        if depth > limits.max_depth:
            raise ToolDenied("delegation_too_deep", f"Work can be passed on {limits.max_depth} times. Do it yourself.")
        if is_new and self._started + len(self.earlier) >= limits.max_children:
            raise ToolDenied("delegation_too_many", f"A turn may start {limits.max_children} runs. Do it yourself.")
        if spent := self._overspent():
            raise ToolDenied("delegation_budget", f"{spent} Go on with what you have.")
        self._started += is_new

    def require_budget(self) -> None:
        """Before a child's next step."""
        if spent := self._overspent():
            raise ProviderError("rejected", "delegation_budget", spent)

    def holds_up(self, conversation_id: str) -> bool:
        return any(conversation_id in above for above in self.paused.values())

    def spent_usd(self) -> float:
        metas = {run.id: run.meta for runs in self.earlier.values() for run in runs}
        metas |= {turn.id: turn.draft.meta for turn in self.turns}
        return self.raced_usd + sum(charge_of(self._context, meta) for meta in metas.values())

    def _overspent(self) -> str | None:
        usd, limit = self.spent_usd(), self.max_cost_usd
        return f"Delegated work has cost ${usd:.2f}, and a turn may spend ${limit:.2f} on it." if usd >= limit else None


class Herald(Job):
    """However many children change how often, a page hears of it only a few times a second."""

    def __init__(self, context: Context, conversation_id: str, family: Family) -> None:
        self._context, self._id, self._family = context, conversation_id, family

    async def run(self) -> None:
        context, family, was_paused = self._context, self._family, False
        record = await context.store.read(lambda db: table.get(db, self._id))
        while record is not None:
            context.announce(record, RunTreeChanged(record.id))
            if was_paused != bool(family.paused):
                was_paused = not was_paused
                if record := await context.store.read(lambda db: table.get(db, self._id)):
                    context.announce_change(record)
            await trio.sleep(ANNOUNCE_EVERY)
            await family.changed.wait()


def limits_of(scene: Scene) -> Family:
    """It starts nothing, so another actor may call it, even after the turn has ended."""
    scene.turn.family = scene.turn.family or Family(scene.context)
    return scene.turn.family


def family_of(scene: Scene) -> Family:
    """For a turn that is about to have children."""
    family = limits_of(scene)
    if not family.has_herald:
        family.has_herald = True
        scene.turn.spawn(once("herald", Herald(scene.context, scene.conversation.id, family)))
    return family


async def carry_over(scene: Scene) -> None:
    """The limits hold for all that answers one message, however often it is resumed or waits for an approval."""
    if scene.turn.above is None and (earlier := await earlier_runs(scene)):
        family_of(scene).earlier = earlier


async def earlier_runs(scene: Scene) -> dict[str, list[TurnFacts]]:
    """By child, of the replies that this turn continues."""
    replies = [one.id for one in latest_replies(scene.thread)]

    def job(db: Db) -> dict[str, list[TurnFacts]]:
        return {one.id: children.runs(db, one.id) for one in table.descendants(db, scene.conversation.id, replies)}

    return await scene.context.store.read(job)
