import os
import sqlite3
from contextlib import closing

import pytest

from eyas.errors import StartError
from eyas.home import Home
from eyas.store import migrations
from eyas.store.opening import open_data
from tests.harness import FAKE_KEY, Daemon
from tests.mounts import contents, names, needs_mounts, one_line, read_only, run_with, small_disk


@pytest.fixture
def home(tmp_path):
    home = Home({"EYAS_HOME": str(tmp_path / "home" / ".eyas")})
    home.database.parent.mkdir(parents=True)
    open_data(home)
    return home


def spoil(database, table):
    with closing(sqlite3.connect(database)) as db:
        pages = db.execute("SELECT rootpage FROM sqlite_schema WHERE tbl_name = ? AND rootpage", (table,)).fetchall()
    with database.open("r+b") as file:
        for (page,) in pages:
            file.seek((page - 1) * 4096)
            file.write(b"\xff" * 4096)


def make_newer(database):
    with closing(sqlite3.connect(database)) as db:
        db.execute("PRAGMA user_version = 999")


@pytest.mark.parametrize(
    "harm, named",
    [
        (lambda database: spoil(database, "messages"), "is damaged.*eyas restore"),
        (lambda database: os.truncate(database, 20_000), "is damaged"),
        (lambda database: os.truncate(database, 0), "missing or empty"),
        (os.unlink, "missing or empty"),
        (make_newer, "newer EYAS"),
    ],
)
def test_a_database_that_cannot_be_used_is_refused_untouched(home, harm, named):
    harm(home.database)
    before = contents(home.data)
    with pytest.raises(StartError, match=named):
        open_data(home)
    assert contents(home.data) == before


def test_a_copy_precedes_a_migration(home, monkeypatch):
    released = len(migrations.MIGRATIONS)
    open_data(home)
    assert names(home.database.parent) == {"eyas.db"}
    monkeypatch.setattr(migrations, "MIGRATIONS", (*migrations.MIGRATIONS, "DROP TABLE compactions"))
    open_data(home)
    for name, facts in (("eyas.db", (released + 1, 0)), (f"eyas.version-{released}.db", (released, 1))):
        with closing(sqlite3.connect(home.database.with_name(name))) as db:
            sql = "SELECT user_version, count(name) FROM pragma_user_version LEFT JOIN sqlite_schema ON name = ?"
            assert db.execute(sql, ("compactions",)).fetchone() == facts


def test_damage_under_a_running_daemon_is_named(daemon):
    daemon.query("PRAGMA wal_checkpoint(TRUNCATE)")
    spoil(daemon.home / "data" / "sqlite" / "eyas.db", "conversations")
    # Any write makes the daemon's connections read from the disk again.
    daemon.query("INSERT INTO settings VALUES ('unused', 'null')")
    answer = daemon.api.get("/conversations")
    assert (answer.status_code, answer.json()["code"]) == (503, "database_damaged")


@needs_mounts
def test_a_read_only_or_full_disk_stops_the_start_with_its_remedy(home, tmp_path):
    daemon, before = Daemon(tmp_path), contents(home.data)
    assert "Read-only file system. Make it" in one_line(run_with(daemon, read_only(home.data), "serve"))
    assert contents(home.data) == before
    small = tmp_path / "small"
    assert "has room" in one_line(run_with(daemon, small_disk(small, 2**16), "serve", EYAS_DATA_DIR=str(small)))


def test_a_key_that_goes_missing_is_never_replaced_and_only_its_secrets_are_lost(api, daemon):
    api.turn(conversation := api.new_conversation())
    key = daemon.home / "data" / "master.key"
    key.unlink()
    refused = api.patch("/model/providers/openai", json={"apiKey": FAKE_KEY})
    assert refused.status_code == 503 and "master.key" in refused.text and not key.exists()
    daemon.stop()
    assert "master.key" in one_line(daemon.run("backup", "b", EYAS_BACKUP_PASSPHRASE="p")) and not key.exists()

    assert daemon.run("forget-secrets").returncode == 0
    assert len(list((daemon.home / "data" / "sqlite").glob("eyas.with-secrets-*.db"))) == 1
    assert len(daemon.start().api.conversation(conversation)["messages"]) == 2
    daemon.api.ok("PATCH", "/model/providers/openai", {"apiKey": FAKE_KEY})
    daemon.stop()
    assert "none was forgotten" in one_line(daemon.run("forget-secrets"))
