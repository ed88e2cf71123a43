"""How a turn went."""

import operator
from typing import Any, Literal, TypeAlias

from msgspec.structs import astuple, force_setattr

from eyas.conversations.cards import Card
from eyas.providers.models import ModelRef
from eyas.providers.reasoning import Level
from eyas.record import Record

Outcome: TypeAlias = Literal[
    "completed",
    "max_turns",
    "max_tokens",
    "declined",
    "tool_budget",
    "stopped",
    "failed",
    "waiting_approval",
    "interrupted",
]
StopReason: TypeAlias = Literal["end_turn", "tool_use", "max_tokens", "stop_sequence", "declined"]
ErrorKind: TypeAlias = Literal[
    "auth",
    "rate_limit",
    "overloaded",
    "timeout",
    "network",
    "aborted",
    "rejected",
    "incomplete",
    "isolation",
    "other",
]
EffortSource: TypeAlias = Literal["request", "conversation", "deep", "agent", "parent", "tier", "model"]
# A `code`, and the values that its translation needs.
Notice: TypeAlias = dict[str, Any]


# A server may report anything. A figure below zero would refill the budget, and a vast one overflow the books.
_MOST = 10**12


class Usage(Record, frozen=True):
    """Input leaves out what was read from or written to a cache. Output includes reasoning."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    reasoning_tokens: int = 0

    def __post_init__(self) -> None:
        if min(counts := astuple(self)) < 0 or max(counts) > _MOST:
            for name, count in zip(self.__struct_fields__, counts, strict=True):
                force_setattr(self, name, min(max(count, 0), _MOST))

    def plus(self, other: "Usage | None") -> "Usage":
        return self if other is None else Usage(*map(operator.add, astuple(self), astuple(other)))

    @property
    def prompt_tokens(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_write_tokens


class Cost(Record, frozen=True):
    usd: float
    source: Literal["reported", "estimated"]

    def plus(self, other: "Cost | None") -> "Cost":
        if other is None:
            return self
        return Cost(self.usd + other.usd, self.source if self.source == other.source else "estimated")


class EffortOutcome(Record, frozen=True):
    requested: Level
    # Null where the model takes no level, or is not known to, and so none was sent.
    effective: Level | None
    source: EffortSource


class TurnError(Record, frozen=True):
    kind: ErrorKind
    code: str
    detail: str


class Ending(Record, frozen=True):
    outcome: Outcome
    stop_reason: StopReason | None = None
    error: TurnError | None = None

    @classmethod
    def failed(cls, error: TurnError) -> "Ending":
        return cls("failed", error=error)

    @classmethod
    def after(cls, stop_reason: StopReason) -> "Ending":
        if stop_reason == "max_tokens" or stop_reason == "declined":
            return cls(stop_reason, stop_reason)
        return cls("completed", stop_reason)


class TurnMeta(Record, frozen=True):
    # What a turn reads as until it has an ending, so that whatever a crash leaves on disk is true.
    outcome: Outcome = "interrupted"
    stop_reason: StopReason | None = None
    provider: str | None = None
    model: str | None = None
    # The concrete model, as a CLI or LM Studio reports it.
    real_model: str | None = None
    # Why this model answered.
    binding: str | None = None
    tier: str | None = None
    # Round trips to the model. Usage and cost are their sums.
    steps: int = 0
    # How many calls it made, and how many of them it put to a person.
    tool_calls: int = 0
    approvals: int = 0
    usage: Usage | None = None
    cost: Cost | None = None
    effort: EffortOutcome | None = None
    notices: tuple[Notice, ...] = ()
    # With the outcome `waiting_approval`: what it waits on, where that is no tool call.
    card: Card | None = None
    error: TurnError | None = None

    @property
    def answered_by(self) -> ModelRef:
        """Of no provider, where the turn never got as far as a model."""
        return ModelRef(self.provider or "", self.model or "")
