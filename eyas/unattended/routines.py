"""A routine: a prompt that a colleague is given on a schedule."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType, field
from msgspec.structs import replace

from eyas.errors import invalid
from eyas.providers.reasoning import Level
from eyas.record import Record, given, timestamp
from eyas.routing import effort
from eyas.routing.effort import Effort
from eyas.text import one_line
from eyas.unattended.schedule import upcoming

MOST_PER_USER = 200
# A clock that is set back by more seconds than this was wrong, and so is what was planned by it.
CORRECTION = 3 * 3600

Short = Annotated[str, Meta(max_length=200)]


class Routine(Record, frozen=True, kw_only=True):
    id: str
    user_id: str
    name: str = ""
    agent_id: str = ""
    prompt: str = ""
    project_id: str | None = None
    effort: Level | None = None
    schedule: str = ""
    time_zone: str = "UTC"
    paused: bool = False
    next_at: str = ""
    planned_at: str = ""
    created_at: str = field(default_factory=timestamp)

    def planned(self, now: str) -> "Routine":
        """From now, so that all the times that it has missed count as one."""
        return replace(self, next_at=upcoming(self.schedule, self.time_zone, now)[0], planned_at=now)


class RoutineFields(Record, frozen=True, forbid_unknown_fields=True):
    """A mistyped `timeZone` or `paused` would have it run when it was not meant to."""

    name: Short | UnsetType = UNSET
    agent_id: Short | UnsetType = UNSET
    prompt: Annotated[str, Meta(max_length=100_000)] | UnsetType = UNSET
    project_id: Short | UnsetType | None = UNSET
    effort: Effort | UnsetType | None = UNSET
    schedule: Short | UnsetType = UNSET
    time_zone: Short | UnsetType = UNSET
    paused: bool | UnsetType = UNSET


def edited(old: Routine, fields: RoutineFields, now: str) -> Routine:
    changes = given(fields)
    if fields.effort is not UNSET:
        changes["effort"] = effort.stored(fields.effort)
    new = replace(old, **changes)
    new = replace(new, name=one_line(new.name), schedule=one_line(new.schedule), time_zone=new.time_zone.strip())
    for name, value in (("name", new.name), ("prompt", new.prompt.strip()), ("agentId", new.agent_id)):
        if not value:
            raise invalid(name, "A routine needs this.")
    is_as_planned = (new.schedule, new.time_zone, new.paused) == (old.schedule, old.time_zone, old.paused)
    return new if old.next_at and is_as_planned else new.planned(now)
