"""Crash reports, retention and the usage of processes, in the daemon's real tree."""

import os
import re
import sqlite3
import sys
from contextlib import closing
from datetime import date
from functools import partial

import msgspec
import psutil
import pytest
import trio
from msgspec.structs import replace

from actors import janitor, process_usage
from actors.budget import Ledger
from actors.crashes import report_exit
from actors.processes import owned_process
from actors.retention import sweep
from actors.runtime import Cell, running
from actors.runtime.supervision import RecycleChild
from eyas.config import Memory, Retention
from eyas.record import timestamp
from eyas.store import books, retention, usage
from eyas.store.migrations import MIGRATIONS
from eyas.watching import spreadsheet
from eyas.watching.crashes import MOST_REPORTS
from eyas.watching.tally import MOST_MODELS, Tally
from tests.actors.memory_kit import new_home, running_tree, until
from tests.actors.runtime.kit import Journal, hang, tell
from tests.expiring import call_record, delete_expired
from tests.harness import PATIENCE
from tests.supervisors.kit import supervisor

DAY = 86_400


@pytest.fixture
def db():
    with closing(sqlite3.connect(":memory:")) as connection:
        for step in MIGRATIONS:
            connection.executescript(step)
        yield connection


def test_every_table_expires_or_is_kept_on_purpose(db):
    listed = db.execute("PRAGMA main.table_list")
    tables = [name for _, name, kind, *_ in listed if kind in ("table", "virtual") and not name.startswith("sqlite_")]
    decided = {expiry.table for expiry in retention.EXPIRING}
    kept = " ".join(retention.KEPT.values()).split()
    assert sorted(tables) == sorted([*decided, *kept]), "say in eyas/store/retention.py what becomes of each table"
    assert all(retention.expired(db, expiry, timestamp(), 0) == [] for expiry in retention.EXPIRING)


def test_old_runs_go_unless_a_card_or_an_open_run_needs_them(db):
    runs = {
        "a routine's": ("c1", "routine", "o1", "2001"),
        "a recent one": ("c2", "routine", "o2", timestamp()),
        "a card's first": ("c3", None, "o3", "2001"),
        "a card's last": ("c3", None, "o4", "2001"),
        "before an open one": ("c4", "routine", "o5", "2001"),
        "an open one": ("c5", None, "o5", None),
    }
    insert = """
        INSERT INTO runs (id, conversation_id, routine_id, origin_id, ended_at,
            kind, user_id, task, is_typed, request, state, retries, resumes, created_at)
        VALUES (?, ?, ?, ?, ?, '', '', '', 0, '', '', 0, 0, '2001')"""
    db.executemany(insert, [(name, *row) for name, row in runs.items()])
    delete_expired(db)
    assert runs.keys() - {name for (name,) in db.execute("SELECT id FROM runs")} == {"a routine's", "a card's first"}


async def test_the_janitor_deletes_what_is_old_and_leaves_the_sums(tmp_path, monkeypatch):
    monkeypatch.setattr(janitor, "INTERVAL", 0.01)
    home, old = new_home(tmp_path), timestamp(-3 * DAY)
    copies = [home.database.with_name(f"eyas.version-{version}.db") for version in (1, 2)]
    for time, copy in enumerate(copies):
        copy.touch()
        os.utime(copy, (time, time))
    with closing(sqlite3.connect(home.database, isolation_level=None)) as db:
        db.execute("BEGIN")
        books.insert(db, [call_record(at=old, usd=0.25)] * 600 + [call_record(at=timestamp(-DAY), usd=1.0)])
        db.execute("INSERT INTO gate_events VALUES ('g', '2001', '', '', '', '', '')")
        db.execute("COMMIT")
        before = usage.report(db, date.min, None)
        settings = Retention(trace_days=2, audit_days=0)
        async with running_tree(home, Memory(embedding_model="none"), retention=settings) as context:
            await until(lambda: db.execute("SELECT usd FROM calls").fetchall() == [(1.0,)])
            assert sum(context.ledger.spent_by_day.values()) == 151
            await sweep(context.store, home, settings)
        assert usage.report(db, date.min, None) == before and before.total.usd == 151
        assert db.execute("SELECT id FROM gate_events").fetchall() == [("g",)]
    assert [copy.exists() for copy in copies] == [False, True]


async def test_a_crash_is_reported_without_any_text_and_reports_are_bounded(autojump_clock, db):
    def leak(_):
        try:
            {}["marma" + "lade"]
        except KeyError as error:
            raise ValueError(str(error)) from error

    ledger, spec = Ledger(), Journal().probe()
    async with running(supervisor(spec, intensity=5), partial(report_exit, ledger)):
        await tell(spec, leak)
        spec.address.cell.kill()
    (report,) = ledger.unsaved
    assert (report.path, report.reason, report.handling) == ("sup/probe", "crashed", "Do")
    assert [failure.type for failure in report.failures] == ["ValueError", "KeyError"]
    assert re.fullmatch(r"actors/test_keeping_watch.py:\d+ leak", report.failures[0].frames[-1])
    assert b"marmalade" not in msgspec.json.encode(report)

    books.insert(db, [replace(report, id=f"{number:05}") for number in range(MOST_REPORTS + 5)])
    kept = books.crash_reports(db, None, None, 2 * MOST_REPORTS)
    assert (len(kept), kept[-1]) == (MOST_REPORTS, replace(report, id="00005"))


async def test_a_restart_kills_an_actor_that_does_not_stop(autojump_clock):
    spec = Journal().probe(shutdown=2)
    async with running(supervisor(spec)) as root:
        await tell(spec, hang)
        root.mailbox.put(RecycleChild("probe"))
        await trio.sleep(3)
        assert (spec.address.cell.restarts, spec.address.cell.last_exit.reason) == (1, "killed")


async def test_a_process_tree_counts_with_its_detached_members_and_their_cpu(monkeypatch):
    monkeypatch.setattr(process_usage, "SHORTEST_SPAN", 0.01)
    busy = (
        "import os, sys\nif os.fork(): os.wait(); print(flush=True); sys.stdin.read()\nelif not os.fork():\n while 1: 0"
    )
    owner, sampler = Cell("owner", None, mailbox=1, shutdown=0), process_usage.ProcessSampler()
    async with owned_process(owner, [sys.executable, "-IS", "-c", busy], {}) as process:
        with trio.fail_after(PATIENCE):
            await process.stdout.receive_some()
        first = sampler.sample([owner.pid])[owner.pid]
        assert (first.processes, first.cpu_percent) == (2, None)
        assert first.rss_bytes > psutil.Process(owner.pid).memory_info().rss
        await until(lambda: sampler.sample([owner.pid])[owner.pid].cpu_percent)


def test_models_beyond_the_limit_share_one_set_of_labels():
    tally = Tally()
    for number in range(MOST_MODELS + 50):
        tally.count(call_record(model=str(number)))
    assert len(tally.models) == MOST_MODELS + 1 and tally.models["other", "other"].calls == {("chat", "ok"): 50}


def test_text_stays_text_in_a_spreadsheet():
    marked = ["=1+1", "+1", "-x", "@cf/llama", " =1", "\tx", "＝1", "007", "1e5", "3/4", "TRUE"]
    assert [spreadsheet.as_text(text) for text in marked] == [f"'{text}" for text in marked]
    assert spreadsheet.as_text("a;=1\n@b") == "a;'=1\n'@b"
    assert spreadsheet.lines([["gpt-5", 'é "a", b', None, -1.5]]) == '"gpt-5","é ""a"", b","",-1.5\r\n'.encode()
