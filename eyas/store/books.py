"""The books: one row per model call, the privacy audit trail, and the gate's decisions."""

from datetime import date
from typing import Any, TypeAlias

from eyas.gate.gate import GateEvent
from eyas.privacy.audit import AuditEntry
from eyas.record import Record
from eyas.routing.calls import CallRecord
from eyas.store.rows import Table
from eyas.store.storage import Db

_calls = Table("calls", CallRecord)
_audit = Table("audit", AuditEntry, json=("types",))
_gate_events = Table("gate_events", GateEvent)

BookEntry: TypeAlias = CallRecord | AuditEntry | GateEvent
_TABLES: dict[type, Table[Any]] = {CallRecord: _calls, AuditEntry: _audit, GateEvent: _gate_events}


class ModelFigures(Record, frozen=True):
    provider: str
    model: str
    # Every attempt counts, so a retried failure shows here though its turn succeeded.
    calls: int
    failures: int
    input_tokens: int | None
    output_tokens: int | None
    usd: float | None
    # Calls that answered, and whose cost is not known.
    unpriced_calls: int
    mean_first_token_ms: float | None
    tokens_per_second: float | None


class DayFigures(Record, frozen=True):
    day: str
    calls: int
    failures: int
    usd: float | None


def insert(db: Db, entries: list[BookEntry]) -> None:
    for entry in entries:
        _TABLES[type(entry)].insert(db, entry)


def audit_page(db: Db, before_id: str | None, limit: int) -> list[AuditEntry]:
    return _audit.select(db, "WHERE id < ? ORDER BY id DESC LIMIT ?", (before_id or "~", limit))


def gate_events(db: Db, before_id: str | None, limit: int) -> list[GateEvent]:
    return _gate_events.select(db, "WHERE id < ? ORDER BY id DESC LIMIT ?", (before_id or "~", limit))


_FAILURES = "count(*) FILTER (WHERE error_kind != 'aborted')"


def by_day(db: Db, since: date) -> list[DayFigures]:
    sql = f"SELECT day, count(*), {_FAILURES}, sum(usd) FROM calls WHERE day >= ? GROUP BY day ORDER BY day"
    return [DayFigures(*row) for row in db.execute(sql, (since.isoformat(),))]


def spent_by_day(db: Db, since: date) -> dict[date, float]:
    sql = "SELECT day, total(usd) + total(assumed_usd) FROM calls WHERE day >= ? GROUP BY day"
    return {date.fromisoformat(day): usd for day, usd in db.execute(sql, (since.isoformat(),))}


def by_model(db: Db, since: date) -> list[ModelFigures]:
    timed = "FILTER (WHERE output_tokens > 0 AND duration_ms > first_token_ms)"
    sql = f"""
        SELECT provider, model, count(*), {_FAILURES}, sum(input_tokens), sum(output_tokens), sum(usd),
            count(*) FILTER (WHERE usd IS NULL AND first_token_ms IS NOT NULL), avg(first_token_ms),
            1000.0 * sum(output_tokens) {timed} / sum(duration_ms - first_token_ms) {timed}
        FROM calls WHERE day >= ? GROUP BY provider, model ORDER BY count(*) DESC"""
    return [ModelFigures(*row) for row in db.execute(sql, (since.isoformat(),))]
