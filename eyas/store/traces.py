"""Reads single model calls, newest first."""

from datetime import date

from msgspec import Struct

from eyas.routing.calls import CallRecord
from eyas.store.rows import Table
from eyas.store.storage import Db


class Trace(CallRecord, frozen=True, kw_only=True):
    number: int


class TraceFilter(Struct, frozen=True, kw_only=True):
    since: date
    user_id: str | None = None
    provider: str | None = None
    purpose: str | None = None
    conversation_id: str | None = None
    failed: bool = False


_traces = Table("calls", Trace, json=("tools",))


def page(db: Db, wanted: TraceFilter, before: int | None, limit: int) -> list[Trace]:
    since = wanted.since.isoformat()
    # The period as a range of numbers, so that one walk backwards serves both the order and the filter.
    first = db.execute("SELECT number FROM calls WHERE day >= ? ORDER BY day, number LIMIT 1", (since,)).fetchone()
    if first is None:
        return []
    given = {
        "number >= ?": first[0],
        "number < ?": before,
        "+day >= ?": since,
        "user_id = ?": wanted.user_id,
        "provider = ?": wanted.provider,
        "purpose = ?": wanted.purpose,
        "conversation_id = ?": wanted.conversation_id,
        "error_kind != ?": "aborted" if wanted.failed else None,
    }
    conditions = {sql: value for sql, value in given.items() if value is not None}
    clause = f"WHERE {' AND '.join(conditions)} ORDER BY number DESC LIMIT ?"
    return _traces.select(db, clause, (*conditions.values(), limit))
