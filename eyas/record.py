"""The base of everything that is stored or sent as JSON, and the ids and times in it."""

import secrets
import time
from datetime import UTC, datetime
from typing import Any

from msgspec import UNSET, Struct
from msgspec.structs import asdict


class Record(Struct, frozen=True, rename="camel"):
    pass


def new_id() -> str:
    """Random, but led by the time, so that new rows land at the end of an index."""
    return f"{time.time_ns() // 1_000_000:011x}{secrets.token_hex(7)}"


def timestamp(seconds_from_now: float = 0) -> str:
    """UTC in ISO 8601, of fixed width, so that text order is time order."""
    return time_as_text(datetime.fromtimestamp(time.time() + seconds_from_now, UTC))


def time_as_text(in_utc: datetime) -> str:
    return in_utc.isoformat(timespec="microseconds").replace("+00:00", "Z")


def given(patch: Struct) -> dict[str, Any]:
    """The fields that a request has named."""
    return {name: value for name, value in asdict(patch).items() if value is not UNSET}
