import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import trio

from eyas.errors import StartError
from eyas.store import migrations, settings
from eyas.store.connection import Connection
from eyas.store.storage import StoreUnavailable, commit_together


@pytest.fixture
def path(tmp_path):
    migrations.migrate(tmp_path / "eyas.db")
    return tmp_path / "eyas.db"


@pytest.fixture
def db(path):
    with closing(sqlite3.connect(path, isolation_level=None, timeout=0)) as connection:
        yield connection


def put(key, value=1):
    return lambda db: settings.put(db, key, value)


def keys(db):
    return [key for (key,) in db.execute("SELECT key FROM settings ORDER BY key")]


def test_a_failing_job_is_undone_alone(db):
    def fails(db):
        settings.put(db, "b", 1)
        raise KeyError

    results = commit_together(db, [fails, put("a"), fails, put("c")])
    assert [type(result) for result in results] == [KeyError, type(None)] * 2 and keys(db) == ["a", "c"]


def test_a_full_or_locked_database_is_an_answer_and_nothing_is_written(db, path):
    db.execute(f"PRAGMA max_page_count = {db.execute('PRAGMA page_count').fetchone()[0]}")
    full = commit_together(db, [put("a"), put("b", "x" * 100_000)])
    assert [(type(error), error.locked) for error in full] == [(StoreUnavailable, False)] * 2
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert commit_together(db, [put("a")])[0].locked
    assert commit_together(db, [put("c")]) == [None] and keys(db) == ["c"]


def test_a_failed_migration_leaves_the_database_as_it_was(db, path, monkeypatch):
    released = len(migrations.MIGRATIONS)
    monkeypatch.setattr(migrations, "MIGRATIONS", (*migrations.MIGRATIONS, "DROP TABLE settings; NONSENSE"))
    with pytest.raises(StartError):
        migrations.migrate(path)
    assert (db.execute("PRAGMA user_version").fetchone(), keys(db)) == ((released,), [])


def test_a_database_that_cannot_use_wal_is_refused_with_the_reason():
    with pytest.raises(StartError, match="WAL"):
        migrations.migrate(Path(":memory:"))


async def test_the_bridge_serves_many_callers_passes_errors_and_ignores_cancellation(path):
    connection, results = Connection(path, read_only=True), []
    await connection.open()

    async def select(number):
        results.append(await connection.run(lambda db: db.execute("SELECT ?", (number,)).fetchone()[0]))

    async with trio.open_nursery() as nursery:
        for number in range(200):
            nursery.start_soon(select, number)
        nursery.cancel_scope.cancel()
    assert sorted(results) == list(range(200))
    with pytest.raises(sqlite3.OperationalError, match="readonly"):
        await connection.run(put("a"))
    await connection.aclose()
