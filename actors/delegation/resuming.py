"""A turn that goes on after a crash or Stop takes up the children that were at work, before its model is asked.

Left to itself, the model would start new ones, which know nothing of what the first had done.
"""

from contextlib import suppress

from msgspec import Struct

from actors import conversation_requests, conversations
from actors.context import Context
from actors.conversation import Conversation
from actors.delegation.calls import output_of
from actors.delegation.rejoining import rejoin
from actors.delegation.tools import may_delegate
from actors.scene import Scene, scene_of
from actors.tool_steps import ToolSteps
from eyas.agents.lineage import Lineage
from eyas.agents.replies import unanswered_calls
from eyas.conversations.blocks import ToolCall, new_call_id
from eyas.errors import Refusal
from eyas.gate.permissions import Approval
from eyas.providers.models import ModelRef
from eyas.store import children
from eyas.store import conversations as table
from eyas.store.storage import Db
from eyas.tools.tool import Intent, Output, ToolContext, tool


class Unfinished(Struct, frozen=True):
    task: str
    conversation: str


async def take_up_children(scene: Scene, model: ModelRef) -> bool:
    """Whether there were any. A team takes up its own members."""
    open_calls, context = unanswered_calls(scene.thread), scene.context
    if not (open_calls and may_delegate(context, scene.conversation)):
        return False
    turns = [turn_id for turn_id, _ in open_calls]
    waited_for = {
        child.id: child
        for child in await context.store.read(lambda db: table.descendants(db, scene.conversation.id, turns))
        if (line := child.lineage) and not line.membership and (line.turn_id, line.call_id) in open_calls
    }
    if not waited_for:
        return False

    @tool("delegation", lambda _: Intent())
    async def resume_specialist(context: ToolContext, call: Unfinished) -> Output:
        own = scene_of(context)
        return await output_of(own, rejoin(own, waited_for[call.conversation]))

    name = resume_specialist.definition.name
    calls = [
        ToolCall(new_call_id(), name, {"task": child.title, "conversation": child.id}) for child in waited_for.values()
    ]
    offered = {name: resume_specialist}
    steps = ToolSteps(context, scene.turn, scene.conversation, scene.user, scene.thread, scene.reach, offered)
    await steps.run(calls, model, from_model=False)
    return True


async def go_on_after(context: Context, approval: Approval) -> None:
    """A child's request has outlived the turns that waited for it. To decide it is to resume them."""
    if (line := await context.store.read(lambda db: _topmost_lineage(db, approval.conversation_id))) is None:
        return

    async def resume(lead: Conversation) -> None:
        runs = await context.store.read(lambda db: children.runs_up_to(db, lead.id, lead.record.head_id))
        if any(run.id == line.turn_id for run in runs) and runs[-1].meta.outcome == "interrupted":
            await conversation_requests.resume(lead)

    with suppress(Refusal):  # It is running already, or has no model now. The decision stands either way.
        await conversations.ask(context, approval.user_id, line.ancestors[-1], resume)


def _topmost_lineage(db: Db, conversation_id: str) -> Lineage | None:
    """None in a race, which would begin anew, and where a person has written to a child since its task."""
    line = None
    while (child := table.get(db, conversation_id)) and child.parent_id and (line := child.lineage):
        asked = [one.id for one in table.thread(db, child.head_id) if one.role == "user"]
        if line.role == "racer" or asked != [line.task_id]:
            return None
        conversation_id = child.parent_id
    return line
