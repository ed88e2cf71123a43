"""What can be read of delegated work in replies."""

from collections.abc import Sequence

from eyas.conversations.blocks import Text, ToolCall, ToolResult
from eyas.conversations.outcome import Notice
from eyas.conversations.records import Message, latest_replies

CHILD_EDITED: Notice = {"code": "child_edited"}


def has_edited(reply: Message) -> bool:
    results = (block for block in reply.blocks if isinstance(block, ToolResult))
    is_own = any(one.name in ("write_file", "edit_file") and one.status in ("succeeded", "unknown") for one in results)
    return is_own or (reply.meta is not None and CHILD_EDITED in reply.meta.notices)


def last_words(reply: Message) -> str:
    """All its text, if it said nothing after its last call."""
    start = max((index for index, block in enumerate(reply.blocks) if isinstance(block, ToolResult)), default=0)
    last, whole = ("".join(b.text for b in reply.blocks[at:] if isinstance(b, Text)).strip() for at in (start, 0))
    return last or whole


def unanswered_calls(thread: Sequence[Message]) -> set[tuple[str, str]]:
    """Those since the last question, each as its turn's id and its own."""
    found: set[tuple[str, str]] = set()
    for reply in latest_replies(thread):
        answered = {block.call_id for block in reply.blocks if isinstance(block, ToolResult)}
        found |= {(reply.id, one.id) for one in reply.blocks if isinstance(one, ToolCall) and one.id not in answered}
    return found
