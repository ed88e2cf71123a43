"""Conversations and messages as the API shows them."""

from typing import Any, Literal, TypeAlias

from eyas.conversations.blocks import Block, File, Image, Text, Thinking, ToolCall, ToolResult, ToolStatus
from eyas.conversations.outcome import TurnMeta
from eyas.conversations.records import BindingMode, Conversation, Message
from eyas.providers.reasoning import Level
from eyas.record import Record

Status: TypeAlias = Literal["idle", "working", "waiting", "waiting_approval", "waiting_plan", "archived"]


class ToolRow(Record, frozen=True):
    id: str
    name: str
    input: dict[str, Any]
    status: ToolStatus
    output: str | None = None
    duration_ms: int | None = None
    approval_id: str | None = None


class AttachmentView(Record, frozen=True):
    id: str
    name: str
    media_type: str


class MessageView(Record, frozen=True):
    id: str
    parent_id: str | None
    seq: int
    role: Literal["user", "assistant"]
    content: str
    thinking: str
    attachments: list[AttachmentView]
    tool_calls: list[ToolRow]
    # Null on a user's message, and on a reply that is still being written.
    turn_meta: TurnMeta | None
    created_at: str


class ConversationSummary(Record, frozen=True):
    id: str
    title: str
    status: Status
    project_id: str | None
    parent_id: str | None
    model_binding: BindingMode
    provider_id: str | None
    model_id: str | None
    effort: Level | None
    created_at: str
    updated_at: str


def tool_rows(blocks: tuple[Block, ...], *, ended: bool) -> list[ToolRow]:
    results = {block.call_id: block for block in blocks if isinstance(block, ToolResult)}
    return [
        ToolRow(call.id, call.name, call.input, result.status, result.output, result.duration_ms)
        if (result := results.get(call.id))
        else ToolRow(call.id, call.name, call.input, "unknown" if ended else "running")
        for call in blocks
        if isinstance(call, ToolCall)
    ]


def message_view(message: Message) -> MessageView:
    blocks, ended = message.blocks, message.state == "done"
    return MessageView(
        id=message.id,
        parent_id=message.parent_id,
        seq=message.seq,
        role=message.role,
        content="".join(block.text for block in blocks if isinstance(block, Text)),
        thinking="".join(block.text for block in blocks if isinstance(block, Thinking)),
        attachments=[
            AttachmentView(block.attachment_id, block.name, block.media_type)
            for block in blocks
            if isinstance(block, Image | File)
        ],
        tool_calls=tool_rows(blocks, ended=ended),
        turn_meta=message.meta if ended else None,
        created_at=message.created_at,
    )


def summary(conversation: Conversation, *, working: bool) -> ConversationSummary:
    return ConversationSummary(
        id=conversation.id,
        title=conversation.title,
        status="archived" if conversation.archived else "working" if working else "idle",
        project_id=conversation.project_id,
        parent_id=conversation.parent_id,
        model_binding=conversation.binding,
        provider_id=conversation.provider_id,
        model_id=conversation.model_id,
        effort=conversation.effort,
        created_at=conversation.created_at,
        updated_at=conversation.updated_at,
    )
