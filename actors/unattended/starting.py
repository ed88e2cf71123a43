"""How a card's run comes about: a person presses Run, the card enters a stage, or a model passes work on."""

from pathlib import Path

from msgspec.structs import replace

from actors.context import Context
from actors.conversation import Conversation
from actors.delegation.charges import charge_of
from actors.delegation.family import limits_of
from actors.scene import Scene
from actors.unattended import driving
from eyas.agents.agents import DEFAULT_MAX_TURNS, DELEGATED_MAX_TURNS, Agent
from eyas.agents.children import shared_tools
from eyas.agents.projects import Folder
from eyas.board.stages import Stage
from eyas.conversations import records
from eyas.errors import Refusal
from eyas.privacy.clipping import clipped
from eyas.providers.failures import ProviderError
from eyas.record import new_id
from eyas.store import runs
from eyas.tools.tool import ToolDenied
from eyas.unattended.runs import MOST_HOPS, Run, new_run
from eyas.unattended.terms import Terms

REQUESTS_KEPT = 5
REQUEST_LENGTH = 4000


def terms_for(agent: Agent, steps: int = DEFAULT_MAX_TURNS) -> Terms:
    run_id = new_id()
    return Terms(run_id=run_id, origin_id=run_id, agent_id=agent.id, max_steps=agent.max_turns or steps)


async def run_card(actor: Conversation, agent_id: str | None, instruction: str) -> records.Conversation:
    context, card = actor.context, actor.record
    if card.parent_id:
        raise Refusal(409, "run_of_child", "A sub-conversation works for its parent, and cannot be run by itself.")
    agent_id = agent_id or card.agent_id or context.projects.value.default_agent_id(card.project_id)
    if agent_id is None:
        raise Refusal(400, "run_needs_colleague", "agentId: name the colleague who is to run it.", field="agentId")
    if not (instruction.strip() or card.title or card.head_id):
        raise Refusal(400, "run_needs_task", "Give the card a title, or say what is to be done.", field="instruction")
    terms = replace(terms_for(context.directory.colleague(agent_id)), asked=(card.title,))
    if await driving.is_busy(actor):
        raise Refusal(409, "run_busy", "A turn or a run is under way here, or waits for your answer.")
    run = new_run("card", actor.asker or card.user_id, actor.id, instruction.strip() or _task(card), terms)
    await driving.add(actor, replace(run, is_typed=bool(instruction.strip())))
    await driving.advance(actor)
    return actor.record


async def enter_stage(actor: Conversation, stage: Stage, by: Scene | None = None) -> None:
    """`by` is the turn whose tool brought the card here. A run that may not start fails when its turn comes."""
    context, card = actor.context, actor.record
    waiting = await context.store.read(lambda db: runs.open_in(db, actor.id))
    if any(one.turn_id is None and one.stage_id == stage.id for one in waiting):
        return
    agent = context.directory.agent_of(stage.agent_id)
    assert agent is not None
    task = f"{_task(card)}\n\nIt has entered the stage “{stage.name}”, whose part of the work is yours."
    terms = replace(terms_for(agent, DELEGATED_MAX_TURNS), asked=(card.title,))
    run = replace(new_run("stage", actor.asker or card.user_id, actor.id, task, terms), stage_id=stage.id)
    if by is not None:
        run = passed_on(by, run, _within(by, card.folders))
        try:
            await admit(by, run)
        except ToolDenied as denial:
            run = run.to("queued", denial.code)
    await driving.add(actor, run)


def passed_on(scene: Scene, run: Run, folders: tuple[Folder, ...]) -> Run:
    """The run with nothing that the turn which starts it lacks."""
    context, caller, above = scene.context, scene.conversation, scene.turn.request.run
    agent, callers_agent = context.directory.agent_of(run.terms.agent_id), context.tool_agent(caller)
    assert agent is not None
    listed = callers_agent.tools if callers_agent else ()
    ancestors, agents_above = (above.ancestors, above.agents_above) if above else ((), ())
    terms = replace(
        run.terms,
        origin_id=above.origin_id if above else scene.turn.id,
        asked=tuple(clipped(one, REQUEST_LENGTH) for one in scene.requests()[-REQUESTS_KEPT:]),
        hops=(above.hops if above else 0) + 1,
        # A card that moves itself on goes no deeper, and may well come back to a colleague.
        ancestors=ancestors if run.conversation_id == caller.id else (*ancestors, caller.id),
        agents_above=agents_above if run.kind == "stage" else (*agents_above, *filter(None, [caller.agent_id])),
        tools=shared_tools(listed, agent.tools),
        folders=folders,
        solo=caller.orchestration == "solo",
        outward=context.directory.speaks_outward(caller)
        or (run.kind == "handoff" and context.withholds_memory(caller)),
    )
    model = None
    if context.is_local(scene.model):
        agents = context.directory.model_of(agent)
        model = agents if agents and context.is_local(agents) else scene.model
    return replace(run, origin_id=terms.origin_id, request=replace(run.request, run=terms, model=model))


async def admit(scene: Scene, run: Run) -> None:
    """Raises ToolDenied."""
    if run.terms.hops > MOST_HOPS:
        raise ToolDenied("run_chain_too_long", f"{MOST_HOPS} runs have followed one another. A person has to go on.")
    limits_of(scene).admit(len(run.terms.ancestors))
    limits = scene.context.config.delegation
    count, usd = await _tally(scene.context, run.origin_id)
    if count >= limits.max_children:
        raise ToolDenied("delegation_too_many", f"This work has led to {count} runs, which is the limit.")
    if usd >= limits.max_cost_usd:
        raise ToolDenied("delegation_budget", _overspent(usd))


async def require_budget(context: Context, terms: Terms) -> None:
    """Before the next step of a run that a model started."""
    _, usd = await _tally(context, terms.origin_id)
    if usd >= context.config.delegation.max_cost_usd:
        raise ProviderError("rejected", "delegation_budget", _overspent(usd))


async def _tally(context: Context, origin_id: str) -> tuple[int, float]:
    count, metas = await context.store.read(lambda db: runs.tally(db, origin_id))
    return count, sum(charge_of(context, meta) for meta in metas)


def _overspent(usd: float) -> str:
    return f"The runs that came of this work have cost ${usd:.2f}, which is over the limit."


def _within(scene: Scene, folders: tuple[Folder, ...]) -> tuple[Folder, ...]:
    return tuple(one for one in folders if any(map(Path(one.path).is_relative_to, scene.reach.folders)))


def _task(card: records.Conversation) -> str:
    return f"{'Go on with' if card.head_id else 'Work on'} this card: {card.title}"
