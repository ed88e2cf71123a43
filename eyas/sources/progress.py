"""What the indexer tells the daemon."""

from msgspec import Struct


class Progress(Struct, frozen=True):
    # Of the files that have changed.
    done: int = 0
    total: int = 0
    # In its last report: the files that are indexed, and those that are skipped.
    counts: tuple[int, int] | None = None
    failure: str | None = None
