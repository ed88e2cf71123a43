"""The tool that proposes a team, and the one that its members share."""

from msgspec import Struct

from actors.context import Context
from actors.delegation.tools import Words, may_delegate
from actors.scene import scene_of
from eyas.conversations.records import Conversation
from eyas.teams.roster import EntryCategory
from eyas.tools.tool import Intent, Output, ToolContext, tool


class Goal(Struct, frozen=True):
    goal: Words


class Noting(Struct, frozen=True):
    category: EntryCategory | None = None
    text: str = ""


@tool("delegation", lambda _: Intent())
async def propose_team(context: ToolContext, call: Goal) -> Output:
    """Offer the user a team, if they ask for one or the work is very large."""
    from actors.teams import proposing

    return await proposing.on_call(scene_of(context), call.goal)


@tool("team", lambda _: Intent())
async def team_memory(context: ToolContext, call: Noting) -> Output:
    """Your team's shared notes. With text, add an entry of that category. Without, read them: all, or a category's."""
    from actors.teams import memory

    return await memory.on_call(scene_of(context), call.category, call.text)


def at_the_top(context: Context, conversation: Conversation) -> str | None:
    """Nobody would see a child's card."""
    return "" if conversation.lineage is None and may_delegate(context, conversation) else None


def in_a_team(context: Context, conversation: Conversation) -> str | None:
    return "" if conversation.lineage and conversation.lineage.membership else None
