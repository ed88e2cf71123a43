"""What is kept of an actor's death. As in the log, an exception is its type and its frames, never its message."""

from itertools import islice
from typing import Literal, TypeAlias

from eyas.logs import Failure, failures_in
from eyas.record import Record

CrashReason: TypeAlias = Literal["crashed", "start_timeout", "killed"]

MOST_REPORTS = 1000
MOST_FAILURES = 8
MOST_FRAMES = 40


class CrashReport(Record, frozen=True, kw_only=True):
    id: str
    at: str
    path: str
    kind: str
    reason: CrashReason
    # The type of the message in hand.
    handling: str | None
    uptime_ms: int
    restarts: int
    killed_by: str | None
    failures: tuple[Failure, ...]


def kept_of(error: BaseException | None) -> tuple[Failure, ...]:
    found = islice(failures_in(error), MOST_FAILURES) if error else ()
    return tuple(Failure(one.type, one.frames[-MOST_FRAMES:]) for one in found)
