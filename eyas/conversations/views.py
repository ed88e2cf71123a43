"""Conversations and messages as the API shows them."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from msgspec.structs import replace

from eyas.conversations.blocks import Block, File, Image, Text, Thinking, ToolCall, ToolResult, ToolStatus
from eyas.conversations.fill import ContextFill
from eyas.conversations.outcome import TurnMeta
from eyas.conversations.records import BindingMode, Conversation, Message, Mode, Orchestration, Priority, Voice
from eyas.providers.reasoning import Level
from eyas.record import Record
from eyas.unattended.terms import RunStatus

Status: TypeAlias = Literal["idle", "working", "waiting", "waiting_approval", "waiting_plan", "archived"]


class ToolRow(Record, frozen=True):
    id: str
    name: str
    input: dict[str, Any]
    status: ToolStatus
    # How many characters (code points) of the answer came before it.
    text_offset: int
    output: str | None = None
    duration_ms: int | None = None
    approval_id: str | None = None
    diff: str | None = None
    code: str | None = None
    images: tuple[Image, ...] = ()
    # What a CLI calls this tool of its own.
    native_name: str | None = None


_OF_THE_RESULT = ("status", "output", "duration_ms", "approval_id", "diff", "code", "images")


class AttachmentView(Record, frozen=True):
    id: str
    name: str
    media_type: str


class MessageView(Record, frozen=True):
    id: str
    parent_id: str | None
    seq: int
    role: Literal["user", "assistant"]
    # The user who wrote a question.
    author_id: str | None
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
    agent_id: str | None
    model_binding: BindingMode
    provider_id: str | None
    model_id: str | None
    effort: Level | None
    # Who started it.
    user_id: str
    priority: Priority
    voice: Voice
    orchestration: Orchestration
    god_mode: bool
    race_confirmed: bool
    has_raced: bool
    # Null, or one that its board no longer has, stands for the first stage.
    stage_id: str | None
    # Cards are in the text order of this, and then of their ids.
    position: str
    due_date: str | None
    assignees: tuple[str, ...]
    tags: tuple[str, ...]
    source_ids: tuple[str, ...]
    design_ids: tuple[str, ...]
    # Null before its first model call.
    context_fill: ContextFill | None
    mode: Mode
    # The background run whose turn it is, or else the last one.
    run: RunStatus | None
    # The ids of those in its prompt.
    skills: list[str]
    created_at: str
    updated_at: str


def tool_rows(blocks: Sequence[Block], *, ended: bool) -> list[ToolRow]:
    rows: dict[str, ToolRow] = {}
    written = 0
    for block in blocks:
        if isinstance(block, Text):
            written += len(block.text)
        elif isinstance(block, ToolCall):
            status: ToolStatus = "unknown" if ended else "running"
            rows[block.id] = ToolRow(block.id, block.name, block.input, status, written, native_name=block.native_name)
        elif isinstance(block, ToolResult) and block.call_id in rows:
            outcome = {name: getattr(block, name) for name in _OF_THE_RESULT}
            rows[block.call_id] = replace(rows[block.call_id], **outcome)
    return list(rows.values())


def message_view(message: Message) -> MessageView:
    blocks, ended = message.blocks, message.state == "done"
    return MessageView(
        id=message.id,
        parent_id=message.parent_id,
        seq=message.seq,
        role=message.role,
        author_id=message.author_id,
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


def summary(
    conversation: Conversation,
    fill: ContextFill | None,
    mode: Mode,
    *,
    working: bool = False,
    awaits_approval: bool = False,
) -> ConversationSummary:
    activity: Status = "working" if working else "waiting_approval" if awaits_approval else "idle"
    if activity == "idle" and (card := conversation.open_card) and card.turn_id == conversation.head_id:
        activity = card.status
    return ConversationSummary(
        id=conversation.id,
        title=conversation.title,
        status="archived" if conversation.archived else activity,
        project_id=conversation.project_id,
        parent_id=conversation.parent_id,
        agent_id=conversation.agent_id,
        model_binding=conversation.binding,
        provider_id=conversation.provider_id,
        model_id=conversation.model_id,
        effort=conversation.effort,
        user_id=conversation.user_id,
        priority=conversation.priority,
        voice=conversation.voice,
        orchestration=conversation.orchestration,
        god_mode=conversation.god_mode,
        race_confirmed=conversation.race_confirmed,
        has_raced=conversation.has_raced,
        stage_id=conversation.stage_id,
        position=conversation.position,
        due_date=conversation.due_date,
        assignees=conversation.assignees,
        tags=conversation.tags,
        source_ids=conversation.source_ids,
        design_ids=conversation.design_ids,
        context_fill=fill,
        mode=mode,
        run=conversation.run,
        skills=[skill_id for skill_id, is_used in conversation.skills.items() if is_used],
        created_at=conversation.created_at,
        updated_at=conversation.updated_at,
    )
