"""The tools for work that outlives a turn, and where each is offered."""

from msgspec import Struct

from actors.context import Context
from actors.delegation import tools as delegation
from actors.delegation.tools import AgentTask, Words
from actors.scene import scene_of
from eyas.conversations.records import Conversation
from eyas.tools.tool import Intent, Output, ToolContext, tool


class Search(Struct, frozen=True):
    query: str = ""


class Card(Struct, frozen=True):
    card: str = ""


class NewCard(Struct, frozen=True):
    title: Words
    stage: str = ""


class Move(Struct, frozen=True):
    stage: Words
    card: str = ""


class Note(Struct, frozen=True):
    text: Words
    card: str = ""


@tool("delegation", lambda _: Intent())
async def assign_task(context: ToolContext, call: AgentTask) -> Output:
    """Give a colleague a card to do in the background. You get no answer."""
    from actors.unattended import passing

    return await passing.assign(scene_of(context), call.agent, call.task)


@tool("delegation", lambda _: Intent())
async def handoff_to_colleague(context: ToolContext, call: AgentTask) -> Output:
    """Let a colleague take this matter over, in their own thread."""
    from actors.unattended import passing

    return await passing.hand_off(scene_of(context), call.agent, call.task)


@tool("delegation", lambda _: Intent())
async def board_list(context: ToolContext, call: Search) -> Output:
    """List this board's stages and cards."""
    from actors.unattended import board_calls

    return await board_calls.listing(scene_of(context), call.query)


@tool("delegation", lambda _: Intent())
async def board_read(context: ToolContext, call: Card) -> Output:
    """Read a card's latest messages, by its id."""
    from actors.unattended import board_calls

    return await board_calls.read(scene_of(context), call.card)


@tool("delegation", lambda _: Intent())
async def board_create(context: ToolContext, call: NewCard) -> Output:
    """Add a card to this board."""
    from actors.unattended import board_calls

    return await board_calls.create(scene_of(context), call.title, call.stage)


@tool("delegation", lambda _: Intent())
async def board_move(context: ToolContext, call: Move) -> Output:
    """Move a card, by default this one, to a stage. That starts the stage's colleague."""
    from actors.unattended import board_calls

    return await board_calls.move(scene_of(context), call.card, call.stage)


@tool("delegation", lambda _: Intent())
async def board_note(context: ToolContext, call: Note) -> Output:
    """Leave people a note on a card, by default this one."""
    from actors.unattended import board_calls

    return await board_calls.note(scene_of(context), call.card, call.text)


def assignees(context: Context, conversation: Conversation) -> str | None:
    """A child ends with its parent's turn, so it starts nothing that would not."""
    if conversation.parent_id or conversation.depth >= context.config.delegation.max_depth:
        return None
    if not (names := delegation.named(context, conversation, "colleague")):
        return None
    agent = context.tool_agent(conversation)
    is_said = conversation.orchestration != "solo" and not (agent and agent.tools)
    return "" if is_said else names


def successors(context: Context, conversation: Conversation) -> str | None:
    return None if conversation.orchestration == "solo" else assignees(context, conversation)


def on_a_board(_: Context, conversation: Conversation) -> str | None:
    is_card = conversation.project_id is not None or conversation.lineage is not None
    return "" if is_card and conversation.parent_id is None else None
