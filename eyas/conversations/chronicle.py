"""A conversation's history as a piece of work: people's notes, and the changes of its tracked fields."""

from typing import Literal, TypeAlias

from eyas.board.sharing import Projects
from eyas.board.stages import stage_of
from eyas.conversations.records import Conversation
from eyas.record import Record, new_id, timestamp

EntryKind: TypeAlias = Literal["note", "change"]
TrackedField: TypeAlias = Literal["project", "stage", "priority", "status", "due"]


class HistoryEntry(Record, frozen=True):
    id: str
    conversation_id: str
    # Null where EYAS made the change by itself.
    user_id: str | None
    at: str
    kind: EntryKind
    text: str = ""
    field: TrackedField | None = None
    # A project is kept by its id, and a stage by the name that it had.
    old: str | None = None
    new: str | None = None


def tracked(before: Conversation, after: Conversation, projects: Projects, user_id: str | None) -> list[HistoryEntry]:
    """Of the status, only archiving: a turn that begins or ends is no news."""
    pairs: dict[TrackedField, tuple[str | None, str | None]] = {
        "project": (before.project_id, after.project_id),
        "priority": (before.priority, after.priority),
        "status": ("archived" if before.archived else "idle", "archived" if after.archived else "idle"),
        "due": (before.due_date, after.due_date),
    }
    if before.stage_id != after.stage_id:
        stages = projects.stages(after.project_id)
        # The stages of the project that it has left are not for this one's members.
        stayed = before.project_id == after.project_id
        if stayed or after.stage_id:
            pairs["stage"] = (
                stage_of(stages, before.stage_id).name if stayed else None,
                stage_of(stages, after.stage_id).name,
            )
    return [
        HistoryEntry(new_id(), after.id, user_id, timestamp(), "change", "", field, old, new)
        for field, (old, new) in pairs.items()
        if old != new
    ]
