"""The fields that make a conversation a piece of work, and a card on the board."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import replace

from eyas.board import order
from eyas.board.stages import Stage, stage_named, stage_of
from eyas.conversations.records import Conversation, Orchestration, Priority, Voice
from eyas.errors import Refusal
from eyas.record import Record
from eyas.text import one_line

Label = Annotated[str, Meta(max_length=100)]
Labels = Annotated[list[Label], Meta(max_length=100)]


class Fields(Record, frozen=True):
    priority: Priority | UnsetType = UNSET
    voice: Voice | UnsetType = UNSET
    # Without `godMode`, it switches that off.
    orchestration: Orchestration | UnsetType = UNSET
    god_mode: bool | UnsetType = UNSET
    race_confirmed: bool | UnsetType = UNSET
    stage_id: Label | UnsetType | None = UNSET
    due_date: date | UnsetType | None = UNSET
    # Users' ids.
    assignees: Labels | UnsetType = UNSET
    tags: Labels | UnsetType = UNSET


def with_fields(
    conversation: Conversation, wanted: Fields, stages: Sequence[Stage], people: Collection[str]
) -> Conversation:
    """`stages` are those of its board, and `people` the users who may see it."""
    chosen = {name: getattr(wanted, name) for name in ("priority", "voice", "orchestration")}
    conversation = replace(conversation, **{name: value for name, value in chosen.items() if value is not UNSET})
    conversation = _with_god_mode(conversation, wanted)
    if wanted.stage_id is not UNSET:
        stage = stage_named(stages, wanted.stage_id) if wanted.stage_id else stages[0]
        stays = stage == stage_of(stages, conversation.stage_id)
        conversation = replace(
            conversation, stage_id=stage.id, position=conversation.position if stays else order.top()
        )
    if wanted.due_date is not UNSET:
        conversation = replace(conversation, due_date=wanted.due_date.isoformat() if wanted.due_date else None)
    if wanted.assignees is not UNSET:
        if not set(wanted.assignees) <= {*people, *conversation.assignees}:
            message = "assignees: only users who may see the conversation can be assigned to it."
            raise Refusal(400, "assignee_not_member", message, field="assignees")
        conversation = replace(conversation, assignees=tuple(dict.fromkeys(wanted.assignees)))
    if wanted.tags is not UNSET:
        conversation = replace(conversation, tags=_each_once(wanted.tags))
    return conversation


def _with_god_mode(conversation: Conversation, wanted: Fields) -> Conversation:
    stays_on = conversation.god_mode and wanted.orchestration is UNSET
    is_on = stays_on if wanted.god_mode is UNSET else wanted.god_mode
    if is_on and conversation.lineage:
        raise Refusal(400, "race_in_child", "A sub-conversation cannot start a race.", field="godMode")
    is_confirmed = conversation.race_confirmed if wanted.race_confirmed is UNSET else wanted.race_confirmed
    return replace(conversation, god_mode=is_on, race_confirmed=is_on and is_confirmed)


def _each_once(tags: Iterable[str]) -> tuple[str, ...]:
    kept: dict[str, str] = {}
    for tag in filter(None, map(one_line, tags)):
        kept.setdefault(tag.casefold(), tag)
    return tuple(kept.values())
