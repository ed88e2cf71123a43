"""Who is in a team, and in which order they work."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from eyas.record import Record

MAX_PHASES, MAX_MEMBERS = 8, 24
MAX_NAME, MAX_TASK = 100, 20_000

Name = Annotated[str, Meta(max_length=MAX_NAME)]
EntryCategory: TypeAlias = Literal["finding", "decision", "blocker", "question", "fact"]


class Membership(Record, frozen=True):
    """A child run's place in a team."""

    # The id of the reply with which the team began.
    team_id: str
    number: int
    name: str


class TeamMember(Record, frozen=True):
    name: Name
    # No limit here, where it would hold for reading too: a team of one has the whole goal for its task.
    task: str
    # With none, it has the conversation's model and tools.
    agent_id: str | None = None
    # For a specialist that is missing: the prompt with which it is made up, or created.
    prompt: Annotated[str, Meta(max_length=MAX_TASK)] | None = None


class TeamPhase(Record, frozen=True):
    name: Name
    parallel: bool
    members: tuple[TeamMember, ...]


class TeamEstimate(Record, frozen=True):
    tokens: int
    # Null unless every model has a price.
    usd: float | None


def numbered(phases: Sequence[TeamPhase]) -> Iterator[tuple[int, TeamPhase, TeamMember]]:
    """From 1, through all phases."""
    placed = [(phase, member) for phase in phases for member in phase.members]
    return ((number, phase, member) for number, (phase, member) in enumerate(placed, 1))


def waves(phases: Sequence[TeamPhase]) -> list[list[int]]:
    """The numbers of the members that work at the same time."""
    found: list[list[int]] = []
    first = 1
    for phase in phases:
        numbers = list(range(first, first := first + len(phase.members)))
        found += [numbers] if phase.parallel else [[number] for number in numbers]
    return found
