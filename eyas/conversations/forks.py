"""A copy of a thread, for a conversation of its own."""

from collections.abc import Mapping

from msgspec.structs import replace

from eyas.conversations.blocks import Block, File, Image, ToolResult
from eyas.conversations.records import Message
from eyas.record import new_id


def attachment_ids(thread: list[Message]) -> set[str]:
    blocks = [block for message in thread for block in message.blocks]
    blocks += [image for block in blocks if isinstance(block, ToolResult) for image in block.images]
    return {block.attachment_id for block in blocks if isinstance(block, Image | File)}


def copied(thread: list[Message], conversation_id: str, attachments: Mapping[str, str]) -> list[Message]:
    """Numbers stay, since a digest goes by them. An approval belongs to one conversation, and is left behind."""

    def block(original: Block) -> Block:
        if isinstance(original, Image | File):
            return replace(original, attachment_id=attachments.get(original.attachment_id, new_id()))
        if isinstance(original, ToolResult):
            return replace(original, approval_id=None, images=tuple(map(block, original.images)))
        return original

    copies: list[Message] = []
    for message in thread:
        copy = replace(
            message,
            id=new_id(),
            conversation_id=conversation_id,
            parent_id=copies[-1].id if copies else None,
            blocks=tuple(map(block, message.blocks)),
            request=message.request and replace(message.request, approval_id=None),
        )
        copies.append(copy)
    return copies
