"""Warm spares: the process of a conversation's next turn, started ahead, checked, and with its session open."""

from contextlib import suppress

import trio

from actors import folders, placeholders
from actors.clis.session import Session
from actors.context import Context
from actors.jobs import once, unique
from actors.listeners import Listener
from actors.processes import resident_bytes
from actors.prompting import read_briefing, sections_for, with_skills
from actors.runtime import Exit, Job, Reply
from actors.runtime.supervision import StartChild
from actors.tool_offer import Offer
from eyas.clis.planning import Grant, grant, plan_of
from eyas.clis.profile import Plan, profile_of
from eyas.conversations.records import Conversation
from eyas.conversations.sections import joined
from eyas.errors import Refusal
from eyas.privacy.outbound import Masking
from eyas.providers.failures import ProviderError
from eyas.providers.request import ModelRequest
from eyas.routing import effort
from eyas.routing.binding import Binding, effort_wish
from eyas.store import accounts

# Starting is what costs CPU, and clicking through a list of conversations must not take it all.
STARTING_AT_ONCE = 2


def start(context: Context, conversation: Conversation, binding: Binding) -> None:
    """Does not wait. A spare that the conversation has is kept for as long as its settings are the same."""
    clis, agent = context.clis, context.tool_agent(conversation)
    wish = effort_wish(conversation, binding, context.directory)
    settings = binding.model, wish, agent, conversation.folders, conversation.orchestration, conversation.voice
    if old := clis.spares.get(conversation.id):
        if old.settings == settings:
            return
        old.drop()
    for starting in [spare for spare in clis.spares.values() if not spare.ready.is_set()][: 1 - STARTING_AT_ONCE]:
        starting.drop()
    if clis.supervisor.cell is not None:
        spare = clis.spares[conversation.id] = Spare(context, conversation, binding, settings)
        clis.supervisor.signal(StartChild(once(unique(binding.model.provider_id), spare), Reply()))


async def take(context: Context, conversation_id: str | None, plan: Plan) -> Session | None:
    """The caller has to close it. One that is still starting is waited for, since a new one would be no sooner."""
    if (spare := context.clis.spares.pop(conversation_id or "", None)) is None:
        return None
    try:
        if spare.has_begun:
            await spare.planned.wait()
        if spare.session and spare.session.plan == plan:
            await spare.ready.wait()
            if spare.session and await spare.session.is_as_new():
                session, spare.session = spare.session, None
                return session
        return None
    finally:
        spare.drop()


class Spare(Job):
    kind = "spare"

    def __init__(self, context: Context, conversation: Conversation, binding: Binding, settings: object) -> None:
        self._context, self._conversation, self._binding = context, conversation, binding
        self.settings, self.provider_id = settings, binding.model.provider_id
        # None until it is planned, and again once it is taken or has ended.
        self.session: Session | None = None
        self.has_begun = False
        # Both are set at its end too.
        self.planned, self.ready = trio.Event(), trio.Event()
        self._life = trio.CancelScope()

    def drop(self) -> None:
        self._life.cancel()
        spares = self._context.clis.spares
        if spares.get(self._conversation.id) is self:
            del spares[self._conversation.id]

    async def run(self) -> None:
        self.has_begun = True
        with self._life, suppress(ProviderError, Refusal):  # The turn will meet the same failure, and report it.
            self.session = session = Session(self._context, await self._plan())
            self.planned.set()
            await session.open(self.cell)
            self.ready.set()
            self.tasks.start_soon(session.keep_synced)
            await self._keep_within_memory()
            with trio.move_on_after(self._context.config.model.cli.spare_idle_ms / 1000):
                await session.process.wait()

    async def close(self, exit: Exit) -> None:
        session, self.session = self.session, None
        self.drop()
        self.planned.set()
        self.ready.set()
        if session:
            await session.close()

    async def _plan(self) -> Plan:
        """As the turn will work it out. Where it does otherwise, it starts a process of its own."""
        context, conversation, model = self._context, self._conversation, self._binding.model
        user, briefing = await context.store.read(
            lambda db: (accounts.user(db, conversation.user_id), read_briefing(db, conversation))
        )
        assert user is not None, "users are never deleted"
        profile, agent = profile_of(model.provider_id), context.tool_agent(conversation)
        reach, _ = await folders.reach_of(context, conversation, user)
        offer = Offer(context, conversation, Listener())
        briefing = await with_skills(context, conversation, briefing)
        offer.add_skill_files(briefing.skill_folders)
        shown = offer.shown_to(model)
        wish = effort_wish(conversation, self._binding, context.directory)
        request = ModelRequest(
            model=model.model_id,
            messages=[],
            system=joined(sections_for(context, conversation, briefing, model, shown, reach.folders)),
            effort=effort.fit(wish.level, context.directory.facts(model).reasoning) if wish else None,
        )
        if context.privacy.value.policy.enabled:
            known = await placeholders.stored(context, conversation.id)
            request = Masking(context.privacy.value, known.values).apply(request)
        granted = grant(profile.id, agent, shown.values(), reach.folders) if shown else Grant()
        return plan_of(profile, request, granted)

    async def _keep_within_memory(self) -> None:
        """The oldest go first."""
        spares = self._context.clis.spares.values()
        pids = {spare: spare.cell.pid for spare in spares if spare.has_begun and spare.cell.pid}
        sizes = await trio.to_thread.run_sync(resident_bytes, list(pids.values()))
        excess = sum(sizes.values()) - self._context.config.model.cli.spare_memory_mb * 2**20
        for spare, pid in pids.items():
            if excess > 0 and spare in spares:
                excess -= sizes.get(pid, 0)
                spare.drop()
