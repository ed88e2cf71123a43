"""The routing tiers, and the rest of what an admin sets about routing and spending."""

from typing import Annotated, Literal, TypeAlias, get_args

from msgspec import Meta

from eyas.providers.models import ModelRef
from eyas.providers.reasoning import Level
from eyas.record import Record

TierName: TypeAlias = Literal["triage", "quick", "standard", "complex", "code", "heartbeat", "prompt_enhancer"]
TIERS: tuple[TierName, ...] = get_args(TierName)
# Those among which triage chooses.
AUTO_TIERS: tuple[TierName, ...] = ("standard", "quick", "complex", "code")

Limit = Annotated[float, Meta(ge=0, le=1e9)]


class Tier(Record, frozen=True):
    model: ModelRef | None = None
    fallback: ModelRef | None = None
    effort: Level | None = None


class BudgetLimits(Record, frozen=True, forbid_unknown_fields=True):
    """In US dollars. Null is no limit."""

    daily: Limit | None = None
    weekly: Limit | None = None
    monthly: Limit | None = None


class Routing(Record, frozen=True):
    auto_enabled: bool = True
    tiers: dict[TierName, Tier] = {}  # noqa: RUF012 - msgspec copies it
    budget: BudgetLimits = BudgetLimits()

    def tier(self, name: TierName) -> Tier:
        return self.tiers.get(name) or Tier()
