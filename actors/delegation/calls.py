"""What the delegation tools do: each turns its call into a brief, and the child's result into an output."""

from collections.abc import Awaitable, Sequence

import trio
from msgspec.structs import replace

from actors import placeholders
from actors.delegation.child import ChildResult, run_child
from actors.delegation.rejoining import given_before, rejoin
from actors.scene import Scene, as_tool_errors
from eyas.agents.built_in import agent_named
from eyas.agents.children import Brief
from eyas.conversations.titles import first_words
from eyas.privacy.clipping import clipped
from eyas.text import one_line
from eyas.tools.tool import MAX_OUTPUT_BYTES, Output, ToolError


async def run_specialist(scene: Scene, tasks: Sequence[str], specialist: str) -> Output:
    """A name that no agent has describes one that is made up on the spot."""
    if agent := agent_named(scene.context.directory.agents, specialist):
        return await _together(scene, [Brief(task=task, agent_id=agent.id) for task in tasks])
    role = one_line(await placeholders.restore(scene.context, scene.conversation.id, specialist))[:2000]
    named = f"{role[:60]}: " if role else ""
    prompt = role and f"Your role: {role}"
    return await _together(scene, [Brief(task=task, title=named + first_words(task), prompt=prompt) for task in tasks])


async def delegate_to_agent(scene: Scene, task: str, name: str) -> Output:
    if (agent := agent_named(scene.context.directory.agents, name)) is None:
        known = ", ".join(one.name for one in scene.context.directory.agents.values())
        raise ToolError(f"There is no agent of that name. There are: {known}.")
    return await _delegate(scene, Brief(task=task, agent_id=agent.id))


async def create_sub_conversation(scene: Scene, task: str, title: str) -> Output:
    parent = scene.conversation
    brief = Brief(
        task=task,
        role="sub",
        title=title,
        agent_id=parent.agent_id,
        prompt=parent.lineage.prompt if parent.lineage else None,
        history_id=scene.turn.parent_id,
    )
    return await _delegate(scene, brief)


async def run_on(scene: Scene, task: str, provider_id: str) -> Output:
    with as_tool_errors():
        model = scene.context.directory.find(provider_id, None)
    return await _delegate(scene, Brief(task=task, model=model))


async def output_of(scene: Scene, run: Awaitable[ChildResult]) -> Output:
    """Each conversation numbers its placeholders by itself, so only real values may pass between two."""
    with as_tool_errors():
        result = await run
    text = await placeholders.restore(scene.context, result.conversation_id, result.text)
    return _as_output(replace(result, text=text))


def _as_output(result: ChildResult) -> Output:
    if result.outcome == "completed":
        return Output(result.text or "It finished without an answer.")
    why = f"{result.outcome}: {result.error.detail}" if result.error else result.outcome
    so_far = f" What it had written:\n{result.text}" if result.text else ""
    told = f"It did not finish ({why}). Part of the work may be done. Tell the user.{so_far}"
    return Output(told, failed=True, code="child_unfinished")


async def _together(scene: Scene, briefs: list[Brief]) -> Output:
    if len(briefs) == 1:
        return await _delegate(scene, briefs[0])
    if len(briefs) > (most := scene.context.config.delegation.max_children):
        raise ToolError(f"A turn may start {most} runs, so none of these was started.")
    outputs: dict[str, Output] = {}

    async def run(brief: Brief) -> None:
        try:
            outputs[brief.id] = await _delegate(scene, brief)
        except ToolError as error:
            outputs[brief.id] = Output(f"It was not started. {error}", failed=True)

    async with trio.open_nursery() as nursery:
        for brief in briefs:
            nursery.start_soon(run, brief)
    # So that a long answer does not push the last ones out.
    share = int(MAX_OUTPUT_BYTES * 0.9) // len(briefs)
    parts = [f"Task {number}:\n{clipped(outputs[one.id].text, share)}" for number, one in enumerate(briefs, 1)]
    return Output("\n\n".join(parts), failed=any(one.failed for one in outputs.values()), code="child_unfinished")


async def _delegate(scene: Scene, brief: Brief) -> Output:
    context = scene.context
    if not brief.task.strip():
        raise ToolError("The task is empty.")
    task, title = [await placeholders.restore(context, scene.conversation.id, one) for one in (brief.task, brief.title)]
    if earlier := await given_before(scene, brief := replace(brief, task=task, title=title)):
        output = await output_of(scene, rejoin(scene, earlier))
        return replace(output, text=f"This task had been given before the interruption, and ran once.\n{output.text}")
    return await output_of(scene, run_child(scene, brief))
