"""What `assign_task` and `handoff_to_colleague` do."""

import hashlib

from msgspec.structs import replace

from actors import conversations, placeholders
from actors.conversation import Conversation
from actors.home_threads import home_thread
from actors.scene import DeniedElsewhere, Scene, as_tool_errors
from actors.unattended import driving
from actors.unattended.starting import admit, passed_on, terms_for
from eyas.agents.agents import Agent
from eyas.agents.built_in import agent_named
from eyas.agents.children import Brief, Parent, child_of
from eyas.agents.projects import Folder
from eyas.store import conversations as table
from eyas.store import runs
from eyas.store.storage import Db
from eyas.tools.tool import Output, ToolDenied, ToolError
from eyas.unattended.runs import Run, new_run
from eyas.unattended.terms import RunKind


async def assign(scene: Scene, name: str, task: str) -> Output:
    context, agent, task = scene.context, _colleague(scene, name), await unmasked(scene, task)
    parent = Parent(scene.conversation, scene.turn.id, scene.call_id, scene.model, scene.reach.folders)
    brief = Brief(task=task, role="sub", agent_id=agent.id)
    run = replace(_run(scene, "assigned", agent, brief.id, task), key=call_key(scene, "assign", agent.id, task))
    with as_tool_errors():
        if not (first := await context.store.read(lambda db: runs.with_key(db, run.key))):
            await admit(scene, run)
            workspace = context.places.workspace(brief.id)
            card = child_of(parent, brief, context.directory, context.is_local, workspace).conversation
            effort = agent.effort or (card.lineage.effort if card.lineage else None)
            card = replace(card, parent_id=None, lineage=None, effort=effort, run=run.status)

            def job(db: Db) -> Run | None:
                if not (earlier := runs.with_key(db, run.key)):
                    table.insert(db, card)
                    runs.add(db, run)
                return earlier

            try:
                first = await context.store.write(job)
            finally:
                context.scheduler.set()
            if first is None:
                context.announce_change(card)
    told = "has this card already" if first else "is working on it in the background"
    return _pointing(f"{agent.name} {told}.", first or run)


async def hand_off(scene: Scene, name: str, task: str) -> Output:
    context, agent, task = scene.context, _colleague(scene, name), await unmasked(scene, task)

    async def work(actor: Conversation) -> Output:
        # Without the task, which a model that repeats itself may put in other words.
        run = replace(_run(scene, "handoff", agent, actor.id, task), key=call_key(scene, "handoff", agent.id))
        if await context.store.read(lambda db: runs.with_key(db, run.key)):
            return _pointing(f"{agent.name} has taken this over already, so no second run was started.", run)
        if await driving.is_busy(actor):
            raise DeniedElsewhere(ToolDenied("colleague_busy", f"{agent.name} is busy. Try later, or use assign_task."))
        try:
            await admit(scene, run)
        except ToolDenied as denial:
            raise DeniedElsewhere(denial) from None
        await driving.add(actor, run)
        return _pointing(f"{agent.name} has taken over. Tell the user, and leave the matter to them.", run)

    with as_tool_errors():
        return await conversations.ask(context, scene.user.id, await home_thread(context, scene.user, agent.id), work)


def call_key(scene: Scene, *parts: str) -> str:
    """The same for a call that is made again in answer to one message, as after a crash."""
    return hashlib.sha256(ascii([scene.question.id, *parts]).encode()).hexdigest()[:25]


async def unmasked(scene: Scene, text: str) -> str:
    """Placeholders mean nothing outside their own conversation."""
    if not text.strip():
        raise ToolError("The text is empty.")
    return await placeholders.restore(scene.context, scene.conversation.id, text.strip())


def _colleague(scene: Scene, name: str) -> Agent:
    caller, agent = scene.conversation, agent_named(scene.context.directory.agents, name)
    if agent is None:
        known = [one.name for one in scene.context.directory.agents.values() if one.kind == "colleague"]
        raise ToolError(f"There is no colleague of that name. There are: {', '.join(known)}.")
    if agent.kind != "colleague":
        raise ToolDenied("not_a_colleague", "That is a specialist, who only works while you wait. Name a colleague.")
    if agent.id == caller.agent_id:
        raise ToolDenied("delegation_to_self", "That is you. Do the work yourself, or name another colleague.")
    if caller.lineage and agent.id in caller.lineage.agents_above:
        raise ToolDenied("handoff_circle", "The work came from that colleague. Do it yourself, or say why you cannot.")
    return agent


def _run(scene: Scene, kind: RunKind, agent: Agent, conversation_id: str, task: str) -> Run:
    run = new_run(kind, scene.user.id, conversation_id, task, terms_for(agent))
    return passed_on(scene, run, tuple(Folder(str(path), path.name) for path in scene.reach.folders))


def _pointing(told: str, run: Run) -> Output:
    """The page makes a link of the last line."""
    return Output(f"{told}\nConversation: {run.conversation_id}")
