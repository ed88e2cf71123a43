"""Where spending stands against the limits. Days, weeks and months are those of the server's calendar."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Literal, TypeAlias

from eyas.conversations.outcome import Notice
from eyas.record import Record
from eyas.routing.tiers import BudgetLimits

Period: TypeAlias = Literal["daily", "weekly", "monthly"]
BudgetLevel: TypeAlias = Literal["ok", "warn", "downgrade", "stop"]

STOP_AT = 1.2
_LEVELS: tuple[tuple[BudgetLevel, float], ...] = (("stop", STOP_AT), ("downgrade", 1.0), ("warn", 0.8))
# Sums of cents are not exact in binary, and a threshold that is reached must count as reached.
_ROUNDING = 1e-9


class Standing(Record, frozen=True):
    period: Period
    spent: float
    limit: float | None
    level: BudgetLevel

    @property
    def headroom(self) -> float:
        """What may still be spent before paid calls are refused."""
        return float("inf") if self.limit is None else self.limit * STOP_AT - self.spent

    def notice(self, code: str) -> Notice:
        return {"code": code, "period": self.period, "spent": round(self.spent, 4), "limit": self.limit}


def first_days(today: date) -> dict[Period, date]:
    return {"daily": today, "weekly": today - timedelta(days=today.weekday()), "monthly": today.replace(day=1)}


def standings(limits: BudgetLimits, spent_by_day: Mapping[date, float], today: date) -> list[Standing]:
    result = []
    for period, first_day in first_days(today).items():
        spent, limit = sum(usd for day, usd in spent_by_day.items() if day >= first_day), getattr(limits, period)
        reached = (level for level, share in _LEVELS if limit is not None and spent + _ROUNDING >= limit * share)
        result.append(Standing(period, spent, limit, next(reached, "ok")))
    return result


def tightest(all_standings: list[Standing]) -> Standing:
    order: list[BudgetLevel] = ["stop", "downgrade", "warn", "ok"]
    return min(all_standings, key=lambda standing: (order.index(standing.level), standing.headroom))
