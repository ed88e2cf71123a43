"""Runs an accepted team ahead of the lead's answer.

Each member is a call in the lead's reply. So its result is stored, shown and masked like any tool's, and a resumed
turn can tell who has finished.
"""

from typing import Any

from msgspec import Struct

from actors.delegation.calls import output_of
from actors.delegation.child import run_child
from actors.delegation.rejoining import rejoin
from actors.scene import Scene, scene_of
from actors.teams.proposing import require_delegation
from actors.tool_steps import ToolSteps
from eyas.agents.children import Brief
from eyas.conversations.blocks import File, Image, ToolCall, ToolResult, new_call_id
from eyas.conversations.records import Conversation
from eyas.conversations.titles import first_words
from eyas.providers.models import ModelRef
from eyas.store import conversations, teams
from eyas.teams import memory, progress
from eyas.teams.roster import Membership, numbered
from eyas.tools.tool import Intent, Output, Tool, ToolContext, tool


class Assignment(Struct, frozen=True):
    member: str
    task: str
    number: int


class Nothing(Struct, frozen=True):
    pass


async def run_accepted(scene: Scene, model: ModelRef) -> bool:
    """Whether there was a team to run."""
    if (accepted := progress.unfinished(scene.thread)) is None:
        return False
    require_delegation(scene)
    await TeamRun(scene, accepted, model).run()
    return True


class TeamRun:
    def __init__(self, scene: Scene, accepted: progress.Accepted, model: ModelRef) -> None:
        self._scene, self._card, self._model = scene, accepted.card, model
        self._id = accepted.replies[0].id if accepted.replies else scene.turn.id
        self._earlier = [block for reply in accepted.replies for block in reply.blocks]
        self._members = {number: member for number, _, member in numbered(self._card.phases)}
        # The members that an earlier turn had started.
        self._begun: dict[int, Conversation] = {}

    async def run(self) -> None:
        scene, store, lead_id = self._scene, self._scene.context.store, self._scene.conversation.id
        for child in await store.read(lambda db: conversations.descendants(db, lead_id)) if self._earlier else ():
            if child.lineage and (place := child.lineage.membership) and place.team_id == self._id:
                self._begun[place.number] = child
        steps = ToolSteps(
            scene.context, scene.turn, scene.conversation, scene.user, scene.thread, scene.reach, self._tools()
        )
        for wave in progress.waves_left(self._card, self._results()):
            await steps.run([self._call_for(number) for number in wave], self._model, from_model=False)
        if await self._memory():
            await steps.run([ToolCall(new_call_id(), progress.MEMORY_CALL, {})], self._model, from_model=False)

    def _tools(self) -> dict[str, Tool[Any]]:
        """No model is offered these."""

        @tool("delegation", lambda _: Intent())
        async def team_member(context: ToolContext, call: Assignment) -> Output:
            return await self._work(scene_of(context), call.number)

        @tool("team", lambda _: Intent())
        async def team_memory(context: ToolContext, call: Nothing) -> Output:
            return Output(memory.as_text(await self._memory()))

        return {progress.MEMBER_CALL: team_member, progress.MEMORY_CALL: team_memory}

    def _call_for(self, number: int) -> ToolCall:
        member = self._members[number]
        return ToolCall(
            new_call_id(), progress.MEMBER_CALL, {"member": member.name, "task": member.task, "number": number}
        )

    async def _work(self, scene: Scene, number: int) -> Output:
        begun = self._begun.get(number)
        return await output_of(scene, rejoin(scene, begun) if begun else run_child(scene, self._brief(number)))

    def _brief(self, number: int) -> Brief:
        member, question = self._members[number], self._scene.question
        # No model has written its task to stand by itself.
        needs_history = self._card.fallback is not None
        return Brief(
            task=progress.task_for(self._card, number, self._results()),
            role="member",
            membership=Membership(self._id, number, member.name),
            title=("" if member.agent_id else f"{member.name}: ") + first_words(member.task),
            agent_id=member.agent_id,
            prompt=member.prompt,
            history_id=question.parent_id if needs_history else None,
            attachments=tuple(block for block in question.blocks if isinstance(block, Image | File)),
        )

    def _results(self) -> dict[int, ToolResult]:
        return progress.results_in([*self._earlier, *self._scene.turn.draft.closed_blocks])

    async def _memory(self) -> list[memory.TeamEntry]:
        return await self._scene.context.store.read(lambda db: teams.entries(db, self._scene.conversation.id, self._id))
