"""The stages through which a project's cards move."""

from collections.abc import Sequence

from eyas.record import Record


class Stage(Record, frozen=True):
    id: str
    name: str
    # The colleague who takes a card up when it enters.
    agent_id: str | None = None
    # Work that has got here is finished, and so never overdue.
    done: bool = False


# Of the built-in project type, and of conversations that are in no project.
DEFAULT_STAGES = (
    Stage("inbox", "Inbox"),
    Stage("todo", "To do"),
    Stage("doing", "In progress"),
    Stage("review", "Review"),
    Stage("done", "Done", done=True),
)


def stage_of(stages: Sequence[Stage], stage_id: str | None) -> Stage:
    """A card with no stage, or whose stage has been removed, is in the first."""
    return next((stage for stage in stages if stage.id == stage_id), stages[0])
