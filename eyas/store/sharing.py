"""What changes in the store when a conversation comes to be seen by other people."""

from collections.abc import Sequence

from msgspec.structs import replace

from eyas.conversations.blocks import Block, ToolResult
from eyas.conversations.composition import MEMORY_TOOLS
from eyas.conversations.records import Conversation
from eyas.errors import Refusal
from eyas.store import compositions, conversations, placeholders
from eyas.store.storage import Db

WITHHELD = "[Personal notes are not kept in a shared conversation.]"


def open_up(db: Db, conversation_ids: Sequence[str]) -> None:
    """Takes out the copies of its creator's notes. The notes themselves stay where they are."""
    for conversation_id in conversation_ids:
        _require_idle(db, conversation_id)
        for reply in conversations.with_memory_calls(db, conversation_id):
            conversations.rewrite(db, replace(reply, blocks=tuple(map(_without_notes, reply.blocks))))
            conversations.delete_compaction(db, conversation_id)
        placeholders.forget_unseen(db, conversation_id)


def take_along(db: Db, moved: Conversation, *, opens_up: bool) -> list[str]:
    """Moves its sub-conversations into its project, and returns their ids. The old project's prompt stays behind."""
    below = [child.id for child in conversations.descendants(db, moved.id)]
    for one in (moved.id, *below):
        _require_idle(db, one)
        compositions.withhold(db, "project", conversation_id=one)
    for child_id in below:
        sql = "UPDATE conversations SET project_id = ?, user_id = ? WHERE id = ?"
        db.execute(sql, (moved.project_id, moved.user_id, child_id))
    if opens_up:
        open_up(db, [moved.id, *below])
    return below


def _require_idle(db: Db, conversation_id: str) -> None:
    """A running turn may have been handed personal notes, and starts its children in the project that it began in."""
    if conversations.unfinished(db, conversation_id):
        raise Refusal(409, "busy_while_sharing", "A turn is running. Try again once it has ended.")


def _without_notes(block: Block) -> Block:
    is_of_memory = isinstance(block, ToolResult) and block.name in MEMORY_TOOLS
    return replace(block, output=WITHHELD) if is_of_memory else block
