"""A race as it is stored and shown. A racer goes by the id of its conversation."""

from typing import Literal, TypeAlias

from msgspec.structs import replace

from eyas.conversations.outcome import Cost, Outcome, TurnError
from eyas.providers.models import ModelRef
from eyas.racing.roster import Roster
from eyas.record import Record

RaceEnd: TypeAlias = Literal["completed", "failed", "cancelled", "interrupted"]
RacePhase: TypeAlias = Literal["preparing", "racing", "reviewing", "deciding", "promoting"] | RaceEnd
StepKind: TypeAlias = (
    Literal["started", "launched", "finished", "dropped", "capped", "reviewing", "won", "promoted"] | RaceEnd
)
WinRule: TypeAlias = Literal["majority", "chair", "earliest", "sole"]
# The first three wait for a person: not reached yet, obeyed by other programs, and ignored by git.
ChangeState: TypeAlias = Literal["pending", "guarded", "ignored", "applied", "conflict", "unsupported", "failed"]

APPLICABLE: tuple[ChangeState, ...] = ("pending", "guarded", "ignored", "failed")


class RaceChange(Record, frozen=True, kw_only=True):
    # An index into the race's folders.
    folder: int
    path: str
    kind: Literal["added", "changed", "deleted", "mode"]
    # The racer's version when it finished. No other is ever applied.
    version: str
    # It counts only for the winner.
    state: ChangeState = "pending"
    # After a conflict, the name of the winner's version, beside the user's.
    kept_as: str | None = None
    cause: str | None = None


class RaceReview(Record, frozen=True, kw_only=True):
    # Null with a flaw.
    vote: str | None = None
    flaw: Literal["call_failed", "malformed", "self_vote"] | None = None
    # From 1 to 5, for the work that it voted for.
    quality: int | None = None
    completeness: int | None = None
    risk: int | None = None
    comment: str = ""
    insights: tuple[str, ...] = ()
    risks: tuple[str, ...] = ()


class Racer(Record, frozen=True, kw_only=True):
    id: str
    model: ModelRef
    status: Literal["pending", "running", "paused", "completed", "failed", "cancelled"] = "pending"
    outcome: Outcome | None = None
    error: TurnError | None = None
    text: str = ""
    # Of its work with all that it delegated, without its review.
    tokens: int | None = None
    cost: Cost | None = None
    changes: tuple[RaceChange, ...] = ()
    # What the reviews call it.
    letter: str | None = None
    review: RaceReview | None = None


class RaceStep(Record, frozen=True):
    at: str
    kind: StepKind
    racer: str | None = None


class RaceDecision(Record, frozen=True):
    winner: str
    rule: WinRule
    # Valid votes, for each who finished.
    votes: dict[str, int]


class RaceFolder(Record, frozen=True):
    path: str
    # What the copies lack: protected, unreadable, or ignored and large.
    left_out: tuple[str, ...] = ()


class Race(Record, frozen=True, kw_only=True):
    # Its turn's.
    id: str
    conversation_id: str
    roster: Roster
    phase: RacePhase = "preparing"
    folders: tuple[RaceFolder, ...] = ()
    racers: tuple[Racer, ...]
    steps: tuple[RaceStep, ...] = ()
    decision: RaceDecision | None = None
    insights: tuple[str, ...] = ()
    error: TurnError | None = None
    tokens: int | None = None
    cost: Cost | None = None
    # A racer has worked, and its cost is not known.
    cost_is_partial: bool = False
    started_at: str
    # When it was last stored, and so at last when it ended.
    updated_at: str

    @property
    def is_over(self) -> bool:
        return self.phase in ("completed", "failed", "cancelled", "interrupted")

    def racer(self, racer_id: str) -> Racer | None:
        return next((racer for racer in self.racers if racer.id == racer_id), None)

    @property
    def winner(self) -> Racer | None:
        return self.racer(self.decision.winner) if self.decision else None

    def with_racer(self, racer_id: str, **fields: object) -> "Race":
        return replace(self, racers=tuple(replace(one, **fields) if one.id == racer_id else one for one in self.racers))

    def ended(self, how: RaceEnd, at: str) -> "Race":
        """The first ending stands."""
        if self.is_over:
            return self
        racers = [
            one if one.status in ("completed", "failed") else replace(one, status="cancelled") for one in self.racers
        ]
        return replace(self, phase=how, racers=tuple(racers), steps=(*self.steps, RaceStep(at, how)))
