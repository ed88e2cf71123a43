"""Has a team proposed, for the command `/team` or for a model's call."""

import trio

from actors import background, placeholders
from actors.context import Context
from actors.delegation.child import standing_by
from actors.delegation.tools import may_delegate
from actors.listeners import Recorder
from actors.scene import Scene
from eyas.conversations import compaction
from eyas.conversations.cards import TeamCard, TeamFallback
from eyas.conversations.history import mend
from eyas.conversations.records import latest_replies
from eyas.errors import Refusal
from eyas.privacy.clipping import clipped
from eyas.providers.models import ModelRef, Price
from eyas.routing.calls import Origin, price_for
from eyas.teams import proposal
from eyas.teams.roster import MAX_TASK, TeamEstimate, TeamPhase
from eyas.tools.tool import Output, ToolError

TIMEOUT = 120.0
HISTORY_TOKENS = 4000


async def on_command(scene: Scene) -> TeamCard | None:
    """None where the question is not the command, or has had its card."""
    goal = proposal.goal_of_command(scene.turn.question or "")
    replies = latest_replies(scene.thread)
    if goal is None or any(reply.meta and isinstance(reply.meta.card, TeamCard) for reply in replies):
        return None
    require_delegation(scene)
    if not 0 < len(goal) <= MAX_TASK:
        raise Refusal(400, "team_goal", f"Write the goal after /team, in at most {MAX_TASK:,} characters.")
    return await _propose(scene, goal)


async def on_call(scene: Scene, goal: str) -> Output:
    if not scene.turn.request.attended:
        raise ToolError("Nobody is there to answer a proposal. Do the work yourself, or with specialists.")
    goal = await placeholders.restore(scene.context, scene.conversation.id, goal.strip())
    if not 0 < len(goal) <= MAX_TASK:
        raise ToolError(f"Give the goal, in at most {MAX_TASK:,} characters.")
    card = await _propose(scene, goal)
    if scene.turn.draft.meta.card is not None:
        raise ToolError("A team has been proposed already.")
    scene.turn.draft.wait_on(card)
    return Output("The user has been shown a proposal, and will answer it.")


def require_delegation(scene: Scene) -> None:
    if not may_delegate(scene.context, scene.conversation):
        raise Refusal(409, "team_in_solo", "This conversation may not delegate. Set its orchestration to Auto or Deep.")


def estimate(context: Context, lead: ModelRef, goal: str, phases: tuple[TeamPhase, ...]) -> TeamEstimate:
    directory = context.directory

    def price_of(agent_id: str | None) -> Price | None:
        agent = directory.agents.get(agent_id or "")
        model = (agent and directory.model_of(agent)) or lead
        if not directory.usable(lead):
            return None
        is_kept_local = context.is_local(lead) and not context.is_local(model)
        return price_for(lead if is_kept_local else model, proposal.PROMPT_TOKENS, directory, context.config)

    return proposal.estimate(goal, phases, price_of)


async def _propose(scene: Scene, goal: str) -> TeamCard:
    context, lead, agents = scene.context, scene.model, scene.context.directory.agents
    phases = None
    fallback: TeamFallback = "no_model"
    if models := background.heartbeat_models(context, lead):
        fallback = "no_answer"
        if answer := await _ask(scene, goal, models):
            fallback, known = "unreadable", await placeholders.stored(context, scene.conversation.id)
            phases = await trio.to_thread.run_sync(proposal.read, answer, agents, known.restore)
    staff = phases or proposal.single(goal, agents.get(scene.conversation.agent_id or ""))
    return TeamCard(goal, staff, estimate(context, lead, goal, staff), None if phases else fallback)


async def _ask(scene: Scene, goal: str, models: list[ModelRef]) -> str | None:
    context = scene.context
    Recorder(scene.turn).progress({"code": "proposing_team"})
    room = min(compaction.room_in(context.directory.facts(model)) for model in models) // 3
    earlier = await trio.to_thread.run_sync(
        lambda: compaction.excerpts(mend(scene.thread, ""), min(room, HISTORY_TOKENS)) if scene.thread[1:] else ""
    )
    asked = proposal.question(clipped(goal, room * 3), context.directory.agents, earlier)
    origin = Origin("team", scene.user.id, scene.conversation.id)
    errand = background.Errand(origin, proposal.INSTRUCTIONS, asked, min(room, proposal.MAX_TOKENS), TIMEOUT)
    async with standing_by(scene.turn):
        return await background.ask(context, errand, "heartbeat", models)
