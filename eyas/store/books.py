"""The books: one row per model call, the privacy audit trail, the gate's decisions, and crash reports."""

from typing import Any, TypeAlias

from eyas.gate.gate import GateEvent
from eyas.privacy.audit import AuditEntry
from eyas.routing.calls import CallRecord
from eyas.store.rows import Table
from eyas.store.storage import Db
from eyas.watching.crashes import MOST_REPORTS, CrashReport

_calls = Table("calls", CallRecord, json=("tools",))
_audit = Table("audit", AuditEntry, json=("types",))
_gate_events = Table("gate_events", GateEvent)
_crashes = Table("crash_reports", CrashReport, json=("failures",))

BookEntry: TypeAlias = CallRecord | AuditEntry | GateEvent | CrashReport
_TABLES: dict[type, Table[Any]] = {
    CallRecord: _calls,
    AuditEntry: _audit,
    GateEvent: _gate_events,
    CrashReport: _crashes,
}


def insert(db: Db, entries: list[BookEntry]) -> None:
    for entry in entries:
        _TABLES[type(entry)].insert(db, entry)
    if any(type(entry) is CrashReport for entry in entries):
        oldest = "SELECT id FROM crash_reports ORDER BY id DESC LIMIT -1 OFFSET ?"
        db.execute(f"DELETE FROM crash_reports WHERE id IN ({oldest})", (MOST_REPORTS,))


def audit_page(db: Db, before_id: str | None, limit: int) -> list[AuditEntry]:
    return _audit.select(db, "WHERE id < ? ORDER BY id DESC LIMIT ?", (before_id or "~", limit))


def gate_events(db: Db, before_id: str | None, limit: int) -> list[GateEvent]:
    return _gate_events.select(db, "WHERE id < ? ORDER BY id DESC LIMIT ?", (before_id or "~", limit))


def crash_reports(db: Db, path: str | None, before_id: str | None, limit: int) -> list[CrashReport]:
    clause = "WHERE path = coalesce(?, path) AND id < ? ORDER BY id DESC LIMIT ?"
    return _crashes.select(db, clause, (path, before_id or "~", limit))
