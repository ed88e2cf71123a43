"""Sums of model calls. A trigger keeps them by day in `usage_days`, so they are quick and outlive the traces."""

from datetime import date

from eyas.record import Record
from eyas.store.storage import Db

EVERYONE = ""


class Figures(Record, frozen=True):
    # Every attempt counts, so a retried failure shows here though its turn succeeded.
    calls: int
    failures: int
    # A sum is null where no call reported its part.
    input_tokens: int | None
    output_tokens: int | None
    cache_read_tokens: int | None
    cache_write_tokens: int | None
    reasoning_tokens: int | None
    usd: float | None
    # Calls that answered, and whose cost is not known.
    unpriced_calls: int
    tool_calls: int
    mean_first_token_ms: float | None
    tokens_per_second: float | None


class DayFigures(Figures, frozen=True):
    day: str


class ModelFigures(Figures, frozen=True):
    provider: str
    model: str


class NamedFigures(Figures, frozen=True):
    name: str


class UsageReport(Record, frozen=True):
    # Null where no model was called.
    total: Figures | None
    days: list[DayFigures]
    providers: list[NamedFigures]
    models: list[ModelFigures]
    purposes: list[NamedFigures]
    # Empty in one user's report.
    users: list[NamedFigures]


_FIGURES = """
    SELECT sum(calls), sum(failures), sum(input_tokens), sum(output_tokens), sum(cache_read_tokens),
        sum(cache_write_tokens), sum(reasoning_tokens), sum(usd), sum(unpriced), sum(tool_calls),
        1.0 * sum(first_token_ms) / sum(answered), 1000.0 * sum(timed_tokens) / sum(timed_ms)"""
_OF = "FROM usage_days WHERE whose = ? AND facet = ? AND day >= ?"
_LARGEST_FIRST = "ORDER BY sum(calls) DESC, provider, name"


def by_day(db: Db, since: date, whose: str = EVERYONE) -> list[DayFigures]:
    sql = f"{_FIGURES}, day {_OF} GROUP BY day ORDER BY day"
    return [DayFigures(*row) for row in db.execute(sql, (whose, "purpose", since.isoformat()))]


def by_model(db: Db, since: date, whose: str = EVERYONE) -> list[ModelFigures]:
    sql = f"{_FIGURES}, provider, name {_OF} GROUP BY provider, name {_LARGEST_FIRST}"
    return [ModelFigures(*row) for row in db.execute(sql, (whose, "model", since.isoformat()))]


def spent_by_day(db: Db, since: date) -> dict[date, float]:
    sql = f"SELECT day, total(usd) + total(assumed_usd) {_OF} GROUP BY day"
    return {date.fromisoformat(day): usd for day, usd in db.execute(sql, (EVERYONE, "purpose", since.isoformat()))}


def report(db: Db, since: date, user_id: str | None) -> UsageReport:
    """Of one user's calls, or else of everyone's."""
    whose = user_id or EVERYONE

    def named(facet: str, name: str) -> list[NamedFigures]:
        sql = f"{_FIGURES}, {name} {_OF} GROUP BY {name} {_LARGEST_FIRST}"
        return [NamedFigures(*row) for row in db.execute(sql, (whose, facet, since.isoformat()))]

    total = db.execute(f"{_FIGURES} {_OF}", (whose, "purpose", since.isoformat())).fetchone()
    return UsageReport(
        total=Figures(*total) if total[0] else None,
        days=by_day(db, since, whose),
        providers=named("model", "provider"),
        models=by_model(db, since, whose),
        purposes=named("purpose", "name"),
        users=named("user", "name"),
    )
