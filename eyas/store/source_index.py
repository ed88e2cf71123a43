"""One source's index, in a file of its own that can be rebuilt. It holds words and places, and no text. It blocks."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from eyas.store.storage import Db

FORMAT = 1
# A passage's row is its file's id, and then its number in that many bits.
_PASSAGE_BITS = 16
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE files (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, stamp TEXT, passages INTEGER);
    CREATE VIRTUAL TABLE words USING fts5(
        path, defined, parts, joined, content='', tokenize='porter unicode61 remove_diacritics 2'
    );
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""


@contextmanager
def opened(file: Path) -> Iterator[Db]:
    with closing(sqlite3.connect(f"{file.as_uri()}?mode=rw", uri=True)) as db:
        yield db


def create(file: Path) -> None:
    """Keeps one that is there, if it is of this format."""
    try:
        with opened(file) as db:
            if db.execute("PRAGMA user_version").fetchone()[0] == FORMAT:
                return
    except sqlite3.DatabaseError:
        pass
    remove(file)
    file.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.executescript(_SCHEMA)


def remove(file: Path) -> None:
    for ending in ("", "-wal", "-shm"):
        Path(f"{file}{ending}").unlink(missing_ok=True)


def stamps(db: Db) -> dict[str, str]:
    return dict(db.execute("SELECT path, stamp FROM files"))


def forget(db: Db, paths: Iterable[str]) -> None:
    """Their words stay behind, where no search finds them: without the text, they cannot be taken out."""
    db.executemany("DELETE FROM files WHERE path = ?", ((path,) for path in paths))


def is_mostly_forgotten(db: Db) -> bool:
    sql = "SELECT (SELECT count(*) FROM words_docsize) > 2 * total(passages) + 1000 FROM files"
    return bool(db.execute(sql).fetchone()[0])


def clear(db: Db) -> None:
    db.execute("DELETE FROM files")
    db.execute("INSERT INTO words (words) VALUES ('delete-all')")


def put(db: Db, path: str, stamp: str, passages: list[tuple[str, str, str, str]] | None) -> None:
    """None for a file that is skipped, so that it is not looked at again until it changes."""
    count = None if passages is None else len(passages)
    sql = "INSERT OR REPLACE INTO files (path, stamp, passages) VALUES (?, ?, ?)"
    first = (db.execute(sql, (path, stamp, count)).lastrowid or 0) << _PASSAGE_BITS
    rows = ((row, *passage) for row, passage in enumerate(passages or (), first))
    db.executemany("INSERT INTO words (rowid, path, defined, parts, joined) VALUES (?, ?, ?, ?, ?)", rows)


def counts(db: Db) -> tuple[int, int]:
    """The files that are indexed, and those that are skipped."""
    indexed, total = db.execute("SELECT count(passages), count(*) FROM files").fetchone()
    return indexed, total - indexed


def has(db: Db, path: str) -> bool:
    return db.execute("SELECT 1 FROM files WHERE path = ? AND passages IS NOT NULL", (path,)).fetchone() is not None


def search(db: Db, expression: str, part_of_path: str, limit: int) -> list[tuple[str, int, float]]:
    """The best passages: each one's file, number and score."""
    sql = f"""
        SELECT files.path, words.rowid - (id << {_PASSAGE_BITS}), -bm25(words, 2, 12, 1, 1) AS score
        FROM words CROSS JOIN files ON id = words.rowid >> {_PASSAGE_BITS}
        WHERE words MATCH ? AND instr(files.path, ?) ORDER BY score DESC LIMIT ?"""
    return db.execute(sql, (expression, part_of_path, limit)).fetchall()
