"""The tools with which a model hands work to others, and where each is offered."""

from typing import Annotated

from msgspec import Meta, Struct

from actors.context import Context
from actors.scene import scene_of
from eyas.agents.agents import AgentKind
from eyas.conversations.records import Conversation
from eyas.tools.tool import Intent, Output, ToolContext, tool

OPENCODE = "opencode"
# Of a description. The agents beyond them can still be named, and an unknown name is answered with all.
MOST_NAMED = 12

Words = Annotated[str, Meta(min_length=1)]


class Task(Struct, frozen=True):
    task: Words


class SpecialistTask(Task, frozen=True):
    specialist: str = ""
    # Some CLIs make their calls one after another, however the model sent them.
    more: tuple[str, ...] = ()


class AgentTask(Task, frozen=True):
    agent: Words


class TitledTask(Task, frozen=True):
    title: str = ""


@tool("delegation", lambda _: Intent())
async def run_specialist(context: ToolContext, call: SpecialistTask) -> Output:
    """Get a self-contained task done by a specialist, who sees your folders but not this chat. more: further tasks,
    run in parallel with it. specialist: a role in a few words, or a name."""
    from actors.delegation import calls

    return await calls.run_specialist(scene_of(context), (call.task, *call.more), call.specialist)


@tool("delegation", lambda _: Intent())
async def delegate_to_agent(context: ToolContext, call: AgentTask) -> Output:
    """Get a self-contained task done by a colleague."""
    from actors.delegation import calls

    return await calls.delegate_to_agent(scene_of(context), call.task, call.agent)


@tool("delegation", lambda _: Intent())
async def create_sub_conversation(context: ToolContext, call: TitledTask) -> Output:
    """Do a side task in a branch of this chat, and get back only its result."""
    from actors.delegation import calls

    return await calls.create_sub_conversation(scene_of(context), call.task, call.title)


@tool("delegation", lambda _: Intent())
async def opencode_run(context: ToolContext, call: Task) -> Output:
    """Get a self-contained coding task done by OpenCode, in your folders."""
    from actors.delegation import calls

    return await calls.run_on(scene_of(context), call.task, OPENCODE)


def may_delegate(context: Context, conversation: Conversation) -> bool:
    return conversation.orchestration != "solo" and conversation.depth < context.config.delegation.max_depth


def anywhere(context: Context, conversation: Conversation) -> str | None:
    return "" if may_delegate(context, conversation) else None


def specialists(context: Context, conversation: Conversation) -> str | None:
    return named(context, conversation, "specialist") if may_delegate(context, conversation) else None


def colleagues(context: Context, conversation: Conversation) -> str | None:
    return (named(context, conversation, "colleague") or None) if may_delegate(context, conversation) else None


def with_opencode(context: Context, conversation: Conversation) -> str | None:
    return anywhere(context, conversation) if context.directory.entry(OPENCODE).active else None


def named(context: Context, conversation: Conversation, kind: AgentKind) -> str:
    others = [one for one in context.directory.agents.values() if one.kind == kind and one.id != conversation.agent_id]
    told = [f"{one.name} ({one.description[:80]})" if one.description else one.name for one in others[:MOST_NAMED]]
    return f"Names: {', '.join(told)}." if told else ""
