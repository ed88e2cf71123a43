"""Monitors, names across a restart, and snapshots."""

import msgspec
import pytest
import trio

from actors.runtime import ActorDown, across_restarts, running, spawn
from actors.runtime.snapshot import ProcessInfo, find, snapshot
from tests.actors.runtime.kit import Journal, Pending, ask, crash, defer, hang, now, pause, settle, tell
from tests.supervisors.kit import supervisor


async def test_each_monitor_gives_one_down_for_one_incarnation(autojump_clock):
    downs, spec = [], Journal().probe()
    async with running(supervisor(spec, intensity=5)):
        spec.address.monitor(downs.append)
        spec.address.monitor(downs.append)
        await tell(spec, crash)
        await tell(spec, crash)
    assert [exit.reason for exit in downs] == ["crashed", "crashed"] and downs[0] is downs[1]


async def test_a_monitor_on_the_dead_fires_at_once(autojump_clock):
    downs, spec = [], Journal().probe()
    parent = supervisor(spec)
    spec.address.monitor(downs.append)
    async with running(parent):
        first = parent.address.child("probe")
        await tell(spec, crash)
        first.monitor(downs.append)
        assert [exit.reason for exit in downs] == ["noproc", "noproc"]


async def test_a_withdrawn_monitor_is_silent(autojump_clock):
    downs, spec = [], Journal().probe()
    async with running(spec):
        spec.address.monitor(downs.append)()
        withdraw_late = spec.address.monitor(lambda _: downs.append("kept"))
    withdraw_late()
    assert downs == ["kept"]


async def test_a_monitor_that_raises_harms_nobody(autojump_clock, caplog):
    downs, spec = [], Journal().probe()
    async with running(supervisor(spec)):
        spec.address.monitor(crash)
        spec.address.monitor(downs.append)
        spec.address.cell.kill()
        await settle()
        assert len(downs) == 1 and await ask(spec) == "pong"
    assert "monitor_failed" in caplog.messages


async def test_the_name_is_free_when_the_exit_is_published(autojump_clock):
    seen, spec = [], Journal().probe()
    async with running(supervisor(spec)) as root:
        spec.address.monitor(lambda _: seen.append((spec.address.cell, dict(root.children))))
        await tell(spec, crash)
    assert seen == [(None, {})]


async def test_a_name_outlives_a_restart_but_state_and_mail_do_not(autojump_clock):
    journal = Journal()
    spec = journal.probe()
    parent = supervisor(spec)
    async with running(parent):
        first, pinned = await ask(spec, lambda actor: actor), parent.address.child("probe")
        await tell(spec, hang)
        await tell(spec, lambda _: journal.append("old mail"))
        first.cell.kill()
        assert await journal.news() == ["+probe", "-probe killed", "+probe"]
        assert await ask(spec, lambda actor: actor) is not first
        with pytest.raises(ActorDown):
            await pinned.call(crash)


async def test_across_restarts_repeats_only_what_was_never_read(autojump_clock, nursery):
    runs, spec = [], Journal().probe(on_close=pause(1))
    async with running(supervisor(spec)):
        read = await Pending.start(nursery, across_restarts, lambda: ask(spec, lambda _: runs.append(1) or hang()))
        unread = await Pending.start(nursery, across_restarts, lambda: ask(spec))
        spec.address.cell.kill()
        await trio.sleep(2)
    assert isinstance(read.result, ActorDown) and runs == [1]
    assert unread.result == "pong"


async def test_across_restarts_gives_up(autojump_clock):
    with pytest.raises(ActorDown):
        await across_restarts(lambda: ask(Journal().probe()), patience=2)
    assert now() == pytest.approx(2, abs=0.02)


async def test_a_snapshot_shows_a_blocked_actor(autojump_clock):
    client, server = Journal().probe("client", shutdown=1), Journal().probe("server")
    async with running(supervisor(client, server)) as root:
        await tell(server, crash)
        await tell(client, lambda _: defer(server))
        await tell(client, crash)
        server.address.cell.pid = 42
        await trio.sleep(1.5)
        tree = snapshot(root, {42: (process := ProcessInfo(42, 1000, 0.5, 1))})
    blocked, restarted = tree.children
    assert (tree.kind, tree.status, tree.uptime_ms) == ("supervisor", "running", 1500)
    assert (blocked.handling, blocked.waiting_for, blocked.mailbox) == ("Do", "sup/server", 1)
    assert (restarted.restarts, restarted.last_exit, restarted.handling) == (1, "crashed", None)
    assert (blocked.process, restarted.process) == (None, process)
    assert (blocked.handling_ms, restarted.handling_ms) == (1500, None)


async def test_a_snapshot_holds_no_message_and_no_error_text(autojump_clock):
    class Confide(msgspec.Struct):
        text: str

    def leak(_):
        raise ValueError("the secret")

    spec = Journal().probe()
    async with running(supervisor(spec)) as root:
        await tell(spec, leak)
        await tell(spec, lambda actor: setattr(actor, "handle", hang))
        spec.address.cast(Confide("the secret"))
        spec.address.cast(Confide("the secret"))
        await settle()
        shown = msgspec.json.encode(snapshot(root, {}))
    assert b'"mailbox":1' in shown and b'"handling":"Confide"' in shown and b"secret" not in shown


async def test_find_takes_whole_names_and_refuses_to_guess(autojump_clock):
    def with_model(name):
        return Journal().probe(name, lambda actor: spawn(actor, Journal().probe("model")))

    async with running(supervisor(with_model("one"), with_model("turn/two"))) as root:
        assert find(root, "/sup/one/").path == "sup/one"
        assert find(root, "two/model").path == "sup/turn/two/model"
        assert [find(root, path) for path in ("model", "ne", "absent")] == [None] * 3
