"""What a conversation has delegated."""

from actors import conversations
from actors.context import Context
from actors.delegation import tree
from eyas.agents.run_tree import RunNode, RunTree
from eyas.record import Record
from eyas.security.access import Caller
from web.routes import Area

area = Area()


class RunTreeQuery(Record, frozen=True):
    turn_id: str | None = None


class SubConversations(Record, frozen=True):
    children: list[RunNode]


@area.route("GET", "/conversations/<conversation_id>/run-tree", "read")
async def get_run_tree(context: Context, caller: Caller, conversation_id: str, query: RunTreeQuery) -> RunTree:
    """A turn with all that it delegated: the running or last one, or the one whose reply has the id `turnId`."""
    return await tree.of_turn(
        context, await conversations.seen_by(context, caller.user.id, conversation_id), query.turn_id
    )


@area.route("GET", "/conversations/<conversation_id>/children", "read")
async def list_sub_conversations(context: Context, caller: Caller, conversation_id: str) -> SubConversations:
    """Every conversation below this one, the oldest first. Each can be opened like any other."""
    root = await conversations.seen_by(context, caller.user.id, conversation_id)
    return SubConversations(await tree.descendants(context, root))
