"""How the rest of EYAS reaches the database, and how a batch of writes is committed."""

import sqlite3
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias, TypeVar

from eyas.errors import Refusal

T = TypeVar("T")
Db: TypeAlias = sqlite3.Connection


class StoreUnavailable(Refusal):
    """Nothing was written."""

    def __init__(self, cause: str, *, locked: bool = False) -> None:
        super().__init__(503, "store_unavailable", f"Nothing was saved: {cause}.", cause=cause)
        self.locked = locked


class Storage(Protocol):
    async def read(self, job: Callable[[Db], T]) -> T: ...

    async def write(self, job: Callable[[Db], T]) -> T:
        """Returns once the job's changes are on disk. Raises StoreUnavailable, or what the job raised."""


def read_at_once(db: Db, job: Callable[[Db], T]) -> T:
    """All its queries see one moment, so that a write cannot come between two of them."""
    db.execute("BEGIN")
    try:
        return job(db)
    finally:
        db.rollback()


def commit_together(db: Db, jobs: list[Callable[[Db], Any]]) -> list[Any]:
    """One transaction, so one flush, for all. Returns each job's result or exception; a failure is its own."""
    results: list[Any] = []
    try:
        db.execute("BEGIN IMMEDIATE")
        for job in jobs:
            # A savepoint copies each page that is changed, and the first job has nothing before it to keep.
            if has_savepoint := bool(results):
                db.execute("SAVEPOINT job")
            try:
                results.append(job(db))
            except Exception as error:
                if isinstance(error, sqlite3.Error) and _is_outage(error):
                    raise
                for undoing in ("ROLLBACK TO job",) if has_savepoint else ("ROLLBACK", "BEGIN IMMEDIATE"):
                    db.execute(undoing)
                results.append(error)
            if has_savepoint:
                db.execute("RELEASE job")
        db.execute("COMMIT")
    except sqlite3.Error as error:
        db.rollback()
        locked = _code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
        return [StoreUnavailable(str(error), locked=locked) for _ in jobs]
    return results


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF


def _is_outage(error: sqlite3.Error) -> bool:
    return _code(error) not in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_TOOBIG)
