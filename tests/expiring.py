"""Rows that grow old."""

from actors.budget import today
from eyas.config import Retention
from eyas.record import timestamp
from eyas.routing.calls import CallRecord
from eyas.store import retention


def call_record(**fields):
    known = {"at": timestamp(), "day": today().isoformat(), "purpose": "chat", "user_id": "ada", "provider": "vllm"}
    known |= {"model": "fake-small", "assumed_usd": 0.0, "duration_ms": 900, "tools": {}, "stop_reason": "end_turn"}
    return CallRecord(**dict.fromkeys(CallRecord.__struct_fields__) | known | fields)


def delete_expired(db):
    """One batch of each table, by the default settings."""
    for expiry in retention.EXPIRING:
        cutoff = expiry.cutoff(Retention())
        retention.delete(db, expiry, cutoff, retention.expired(db, expiry, cutoff, 0))
