"""The base of everything that is stored or sent as JSON, and the ids and times in it."""

import secrets
import time
from datetime import UTC, datetime

from msgspec import Struct


class Record(Struct, frozen=True, rename="camel"):
    pass


def new_id() -> str:
    """Random, but led by the time, so that new rows land at the end of an index."""
    return f"{time.time_ns() // 1_000_000:011x}{secrets.token_hex(7)}"


def timestamp(seconds_from_now: float = 0) -> str:
    """UTC in ISO 8601, of fixed width, so that text order is time order."""
    moment = datetime.fromtimestamp(time.time() + seconds_from_now, UTC)
    return moment.isoformat(timespec="microseconds").replace("+00:00", "Z")
