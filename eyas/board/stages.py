"""The stages through which a project's cards move."""

from collections.abc import Callable, Sequence
from typing import Annotated, TypeAlias

from msgspec import Meta

from eyas.errors import Refusal, invalid
from eyas.record import Record, new_id
from eyas.text import one_line


class Stage(Record, frozen=True):
    id: str
    name: str
    # The colleague who takes a card up when it enters.
    agent_id: str | None = None
    # Work that has got here is finished, and so never overdue.
    done: bool = False


class StageFields(Record, frozen=True):
    name: Annotated[str, Meta(max_length=100)]
    # A stage that keeps its id keeps its cards.
    id: Annotated[str, Meta(min_length=1, max_length=100)] | None = None
    agent_id: str | None = None
    done: bool = False


StageList: TypeAlias = Annotated[list[StageFields], Meta(max_length=30)]

# What a project type begins with.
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


def stage_named(stages: Sequence[Stage], stage_id: str) -> Stage:
    if (stage := stage_of(stages, stage_id)).id != stage_id:
        raise Refusal(400, "stage_not_found", "stageId: the board has no such stage.", field="stageId")
    return stage


def checked_stages(typed: Sequence[StageFields], known_agent: Callable[[str | None], str | None]) -> tuple[Stage, ...]:
    stages = tuple(Stage(one.id or new_id(), one_line(one.name), known_agent(one.agent_id), one.done) for one in typed)
    if not all(stage.name for stage in stages):
        raise invalid("stages", "A stage needs a name.")
    if not len(stages) == len({stage.id for stage in stages}) == len({stage.name.casefold() for stage in stages}):
        raise invalid("stages", "Two stages have the same name or id.")
    return stages
