"""The database as a file: looking into it from outside the daemon, checking it and copying it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from eyas.errors import StartError
from eyas.whole_files import whole_file

RESTORE = "Keep a copy of the data folder, and run `eyas restore` with your last backup in an empty home."
LOCK_PATIENCE = 15.0


class DatabaseFault(StartError):
    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(f"{problem} {remedy}")
        self.problem, self.remedy = problem, remedy


def is_damage(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def explained(path: Path, error: sqlite3.Error) -> DatabaseFault:
    if is_damage(error):
        return damaged(path, str(error))
    if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
        return DatabaseFault(f"Another program holds a lock on {path}.", "End that program.")
    remedy = "See that its disk is local and has room, and that this user can write to it."
    return DatabaseFault(f"Cannot use the database {path} in WAL mode: {error}.", remedy)


def damaged(path: Path, how: str) -> DatabaseFault:
    return DatabaseFault(f"The database {path} is damaged: {' '.join(how.split())[:200]}.", RESTORE)


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """Only for whoever has claimed the home."""
    with _opened(path, str(path)) as db:
        yield db


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Works beside a daemon and on a read-only disk, and leaves no file behind."""
    # A read-only connection would create the log and not remove it, or fail where it cannot create it.
    without_log = "mode=rw" if os.access(path.parent, os.W_OK) else "immutable=1"
    with _opened(path, f"{path.as_uri()}?{'mode=ro' if Path(f'{path}-wal').exists() else without_log}") as db:
        db.execute("PRAGMA query_only = ON")
        yield db


@contextmanager
def _opened(path: Path, address: str) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(address, isolation_level=None, timeout=LOCK_PATIENCE, uri=True)) as db:
            yield db
    except sqlite3.Error as error:
        raise explained(path, error) from None


def version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def size(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA page_count").fetchone()[0] * db.execute("PRAGMA page_size").fetchone()[0])


def require_intact(db: sqlite3.Connection, path: Path) -> None:
    if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise damaged(path, verdict)


def copy(db: sqlite3.Connection, target: Path) -> None:
    """Of one moment, while the daemon goes on writing. Page by page, as VACUUM would renumber rows."""
    with whole_file(target) as unfinished:
        try:
            with closing(sqlite3.connect(unfinished.name)) as other:
                db.backup(other)
                other.execute("PRAGMA journal_mode = DELETE")
        except sqlite3.Error as error:
            if is_damage(error):
                raise
            raise DatabaseFault(f"Cannot copy the database to {target}: {error}.", "Make room there.") from None
