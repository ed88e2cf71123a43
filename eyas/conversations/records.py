"""Conversations and messages as they are stored."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal, TypeAlias

from msgspec import field

from eyas.agents.lineage import Lineage
from eyas.agents.projects import Folder
from eyas.board import order
from eyas.conversations.blocks import Block
from eyas.conversations.cards import OpenCard
from eyas.conversations.fill import Fill
from eyas.conversations.outcome import TurnMeta
from eyas.providers.models import ModelRef
from eyas.providers.reasoning import Level
from eyas.racing.roster import Roster
from eyas.record import Record, timestamp
from eyas.unattended.terms import RunStatus, Terms

BindingMode: TypeAlias = Literal["pinned", "auto", "inherit"]
Priority: TypeAlias = Literal["low", "normal", "high", "urgent"]
Voice: TypeAlias = Literal["auto", "internal", "external"]
Mode: TypeAlias = Literal["simple", "managed", "autonomous", "wizard"]
Orchestration: TypeAlias = Literal["solo", "auto", "deep"]


class Conversation(Record, frozen=True, kw_only=True):
    id: str
    user_id: str
    project_id: str | None = None
    # The conversation that delegated it, and with which it is deleted.
    parent_id: str | None = None
    lineage: Lineage | None = None
    agent_id: str | None = None
    # With none, it works in a workspace of its own.
    folders: tuple[Folder, ...] = ()
    # With no source, its project's are searched, or else all.
    source_ids: tuple[str, ...] = ()
    design_ids: tuple[str, ...] = ()
    title: str = ""
    archived: bool = False
    binding: BindingMode = "pinned"
    provider_id: str | None = None
    model_id: str | None = None
    # The user chose the model, so no other may ever stand in for it.
    picked: bool = False
    effort: Level | None = None
    priority: Priority = "normal"
    voice: Voice = "auto"
    orchestration: Orchestration = "auto"
    god_mode: bool = False
    # Someone has agreed to its races since God Mode was last switched on.
    race_confirmed: bool = False
    has_raced: bool = False
    # With none, it is in its board's first stage.
    stage_id: str | None = None
    # Its place in that stage's column.
    position: str = field(default_factory=order.top)
    # As YYYY-MM-DD.
    due_date: str | None = None
    # Users' ids.
    assignees: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    # By id, whether a skill is in its prompt or has been turned down.
    skills: dict[str, bool] = field(default_factory=dict)
    # It counts only while that turn is the newest message.
    open_card: OpenCard | None = None
    fill: Fill | None = None
    # The background run whose turn it is, or else the last one.
    run: RunStatus | None = None
    # The newest message. Following parents from it gives the thread.
    head_id: str | None = None
    last_seq: int = 0
    created_at: str
    updated_at: str

    @property
    def depth(self) -> int:
        """How many conversations have passed work on to this one."""
        return len(self.lineage.ancestors) if self.lineage else 0

    @property
    def model(self) -> ModelRef | None:
        return ModelRef(self.provider_id, self.model_id) if self.provider_id and self.model_id else None


class TurnRequest(Record, frozen=True, omit_defaults=True):
    """What a turn was asked for with, kept so that a queued one can start after a restart."""

    model: ModelRef | None = None
    attended: bool = True
    # It was sent during an earlier turn, so its author did not know how that one would end.
    queued: bool = False
    # It goes first among those that wait, and the running turn gives way to it before its next model call.
    steers: bool = False
    # The approved call with which it begins.
    approval_id: str | None = None
    # Who sent it. The turn has their folders, standing rules and notes, and is entered in the books as theirs.
    user_id: str | None = None
    # It writes a plan, and waits, before any tool runs.
    plan: bool = False
    propose_skills: bool = True
    # In a background run.
    run: Terms | None = None
    # With one, the turn is a race.
    roster: Roster | None = None


class Message(Record, frozen=True, kw_only=True):
    """A reply is stored together with its question, before its turn starts; its id is the turn's."""

    id: str
    conversation_id: str
    parent_id: str | None
    seq: int
    role: Literal["user", "assistant"]
    # The user who wrote a question.
    author_id: str | None = None
    state: Literal["queued", "running", "done"] = "done"
    blocks: tuple[Block, ...] = ()
    request: TurnRequest | None = None
    meta: TurnMeta | None = None
    created_at: str

    @property
    def open_card(self) -> OpenCard | None:
        card = self.meta.card if self.meta and self.state == "done" else None
        return OpenCard(self.id, card.status) if card and card.answer is None else None


class Attachment(Record, frozen=True):
    id: str
    conversation_id: str
    name: str
    media_type: str
    size: int
    # A turn wrote it.
    produced: bool = False
    created_at: str = field(default_factory=timestamp)


def last_question(thread: Sequence[Message]) -> Message | None:
    return next((message for message in reversed(thread) if message.role == "user"), None)


def latest_replies(thread: Sequence[Message]) -> list[Message]:
    """Those since the last question, the newest first."""
    return list(takewhile(lambda message: message.role == "assistant", reversed(thread)))


def is_cut_short(reply: Message) -> bool:
    return reply.meta is not None and reply.meta.outcome in ("interrupted", "stopped", "failed")
