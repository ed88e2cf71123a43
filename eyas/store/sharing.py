"""What has to go from a private conversation before other people can read it."""

from collections.abc import Sequence

from msgspec.structs import replace

from eyas.conversations.blocks import Block, ToolResult
from eyas.errors import Refusal
from eyas.store import conversations
from eyas.store.storage import Db

WITHHELD = "[Personal notes are not kept in a shared conversation.]"


def open_up(db: Db, conversation_ids: Sequence[str]) -> None:
    """Takes out the copies of its creator's notes. The notes themselves stay where they are."""
    for conversation_id in conversation_ids:
        if conversations.unfinished(db, conversation_id):
            message = "A running turn may be using personal notes. Share once it has ended."
            raise Refusal(409, "busy_while_sharing", message)
        for reply in conversations.with_memory_calls(db, conversation_id):
            conversations.rewrite(db, replace(reply, blocks=tuple(map(_without_notes, reply.blocks))))
            conversations.delete_compaction(db, conversation_id)


def _without_notes(block: Block) -> Block:
    is_of_memory = isinstance(block, ToolResult) and block.name in ("memory_search", "memory_expand")
    return replace(block, output=WITHHELD) if is_of_memory else block
