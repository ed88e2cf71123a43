"""Reads of a few rows, on the event loop itself.

The hop to a thread and back costs several times such a read, and on a busy host far more: the thread has to win the GIL
back after each of SQLite's steps.
"""

import math
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from eyas.store.connection import connect
from eyas.store.storage import Db, read_at_once

T = TypeVar("T")

PATIENCE = 0.001
STEPS_BETWEEN_CHECKS = 500
LONGEST_VALUE = 128 * 2**10
# It would have had to wait, took too long after all, or met a longer value.
TOO_MUCH = (sqlite3.OperationalError, sqlite3.DataError)


class Glancer:
    def __init__(self, path: Path) -> None:
        self._db = connect(path, read_only=True)
        self._db.execute("PRAGMA busy_timeout = 0")
        self._db.execute("PRAGMA cache_size = 32")
        self._db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_VALUE)
        self._give_up_at = math.inf
        self._db.set_progress_handler(lambda: time.monotonic() > self._give_up_at, STEPS_BETWEEN_CHECKS)

    def run(self, job: Callable[[Db], T]) -> T:
        """Raises one of TOO_MUCH."""

        def limited(db: Db) -> T:
            # Only the job: the transaction's end must not be cut short, or the next read would see this moment.
            self._give_up_at = time.monotonic() + PATIENCE
            try:
                return job(db)
            finally:
                self._give_up_at = math.inf

        return read_at_once(self._db, limited)

    def close(self) -> None:
        self._db.close()
