"""How a supervisor starts and stops. The names are those of OTP's supervisor_SUITE."""

import math

import pytest
import trio

from actors.runtime import BRUTAL_KILL, Address, CallTimeout, Ignore, Restart, StartFailed, running
from actors.runtime.supervision import ChildExists, start_child
from supervisors.generic import AutoShutdown, Flags, Strategy, supervisor_spec
from tests.actors.runtime.kit import Boom, Journal, Pending, crash, hang, ignore, now, pause, tell
from tests.supervisors.kit import ENDS, supervisor, which


async def failed_start(spec):
    with pytest.raises(StartFailed) as failure:
        async with running(spec):
            pass
    return failure.value


async def test_sup_start_normal(autojump_clock):
    journal = Journal()
    async with running(supervisor(journal.probe("a", pause(3)), journal.probe("b", pause(2)), journal.probe("c"))):
        assert (journal, now()) == (["+a", "+b", "+c"], 5)


async def test_sup_start_fail(autojump_clock):
    async def children():
        raise Boom

    failure = await failed_start(supervisor_spec(Address("sup"), Flags(), children))
    assert isinstance(failure.__cause__, Boom)


@pytest.mark.parametrize(("init", "reason"), [(crash, "crashed"), (hang, "start_timeout")])
async def test_sup_start_child_returns_error(autojump_clock, init, reason):
    journal = Journal()
    children = [journal.probe("a"), journal.probe("b"), journal.probe("c", init), journal.probe("d")]
    failure = await failed_start(supervisor(*children, intensity=9))
    assert journal == ["+a", "+b", f"-c {reason}", "-b shutdown", "-a shutdown"]
    assert str(failure.__cause__) == f"sup/c did not start ({reason})"


@pytest.mark.parametrize("strategy", ["one_for_all", "dynamic"])
async def test_sup_start_child_returns_error_later(autojump_clock, strategy):
    journal = Journal()
    sup = supervisor(journal.probe("a"), strategy=strategy, intensity=0)
    async with running(sup):
        with pytest.raises(StartFailed):
            await start_child(sup.address, journal.probe("b", crash))
        assert (await which(sup), journal) == ({"a": "running"}, ["+a", "-b crashed"])


async def test_sup_start_ignore_init(autojump_clock):
    async def children():
        raise Ignore

    sup = supervisor(supervisor_spec(Address("inner"), Flags(), children))
    async with running(sup):
        assert await which(sup) == {"inner": "stopped"}


async def test_sup_start_ignore_child(autojump_clock):
    sup = supervisor(Journal().probe("a", ignore), Journal().probe("b"))
    async with running(sup):
        assert await which(sup) == {"a": "stopped", "b": "running"}


async def test_sup_start_ignore_temporary_child(autojump_clock):
    sup = supervisor(Journal().probe("a", ignore, restart=Restart.TEMPORARY), Journal().probe("b"))
    async with running(sup):
        assert await which(sup) == {"b": "running"}


@pytest.mark.parametrize("restart", Restart)
@pytest.mark.parametrize("strategy", ["one_for_one", "dynamic"])
async def test_sup_start_ignore_child_start_child(autojump_clock, strategy, restart):
    sup = supervisor(strategy=strategy, intensity=0)
    async with running(sup):
        with pytest.raises(StartFailed) as failure:
            await start_child(sup.address, Journal().probe("a", ignore, restart=restart))
        kept = strategy == "one_for_one" and restart is not Restart.TEMPORARY
        assert (failure.value.exit.reason, await which(sup)) == ("ignore", {"a": "stopped"} if kept else {})


async def test_ignore_after_the_start_is_a_crash(autojump_clock):
    journal = Journal()
    child = journal.probe(restart=Restart.TRANSIENT)
    async with running(supervisor(child)):
        await tell(child, ignore)
        assert journal == ["+probe", "-probe crashed", "+probe"]


@pytest.mark.parametrize(
    "fields",
    [
        {"name": ""},
        {"shutdown": -1},
        {"shutdown": math.nan},
        {"start_timeout": 0},
        {"mailbox": 0},
        {"significant": True, "restart": Restart.PERMANENT},
    ],
)
def test_child_specs(fields):
    with pytest.raises(ValueError):
        Journal().probe(**fields)


async def test_child_specs_that_do_not_fit_the_supervisor(autojump_clock):
    journal = Journal()
    significant = journal.probe("b", restart=Restart.TRANSIENT, significant=True)
    assert isinstance((await failed_start(supervisor(journal.probe("a"), significant))).__cause__, ValueError)
    assert isinstance((await failed_start(supervisor(journal.probe(), journal.probe()))).__cause__, ChildExists)
    sup = supervisor()
    async with running(sup):
        with pytest.raises(ValueError, match="auto_shutdown"):
            await start_child(sup.address, significant)
        assert (await which(sup), journal) == ({}, [])


@pytest.mark.parametrize("fields", [{"intensity": -1}, {"period": 0}, {"period": math.nan}])
def test_sup_flags(fields):
    with pytest.raises(ValueError):
        Flags(**fields)


def test_sup_flags_default_to_otps():
    spec = Journal().probe()
    assert Flags() == Flags(Strategy.ONE_FOR_ONE, 1, 5, AutoShutdown.NEVER)
    assert (spec.restart, spec.shutdown, supervisor().shutdown) == (Restart.PERMANENT, 5, math.inf)


async def stop_busy_children(strategy, shutdown, work):
    """Three children are in the middle of that work when their supervisor stops."""
    journal = Journal()
    sup = supervisor(strategy=strategy)
    async with running(sup):
        for name in "abc":
            await start_child(sup.address, child := journal.probe(name, shutdown=shutdown))
            await tell(child, work)
        journal.clear()
    return journal


async def test_sup_stop_infinity(autojump_clock):
    exits = await stop_busy_children("one_for_one", math.inf, pause(1000))
    assert (exits, now()) == (["-c shutdown", "-b shutdown", "-a shutdown"], 1000)


async def test_sup_stop_timeout(autojump_clock):
    exits = await stop_busy_children("one_for_one", 2, hang)
    assert (exits, now()) == (["-c killed", "-b killed", "-a killed"], 6)


async def test_sup_stop_brutal_kill(autojump_clock):
    exits = await stop_busy_children("one_for_one", BRUTAL_KILL, pause(0))
    assert (exits, now()) == (["-c killed", "-b killed", "-a killed"], 0)


async def test_sup_stop_infinity_dynamic(autojump_clock):
    exits = await stop_busy_children("dynamic", math.inf, pause(1000))
    assert (sorted(exits), now()) == (["-a shutdown", "-b shutdown", "-c shutdown"], 1000)


async def test_sup_stop_timeout_dynamic(autojump_clock):
    exits = await stop_busy_children("dynamic", 2, hang)
    assert (sorted(exits), now()) == (["-a killed", "-b killed", "-c killed"], 2)


async def test_sup_stop_brutal_kill_dynamic(autojump_clock):
    exits = await stop_busy_children("dynamic", BRUTAL_KILL, pause(0))
    assert (sorted(exits), now()) == (["-a killed", "-b killed", "-c killed"], 0)


async def test_dynamic_children_are_each_killed_at_their_own_time(autojump_clock):
    journal = Journal()
    children = [journal.probe(str(wait), on_close=lambda _: journal.append(now()), shutdown=wait) for wait in (3, 1, 2)]
    async with running(supervisor(*children, strategy="dynamic")):
        for child in children:
            await tell(child, hang)
    assert journal[3:] == [1, "-1 killed", 2, "-2 killed", 3, "-3 killed"]


@pytest.mark.parametrize("end", ENDS)
@pytest.mark.parametrize("strategy", ["one_for_one", "one_for_all", "dynamic"])
async def test_sup_stop_race(autojump_clock, strategy, end):
    async def end_soon(actor):
        await trio.sleep(1)
        ENDS[end](actor)

    journal = Journal()
    racer, slow = journal.probe("racer"), journal.probe("slow", on_close=pause(2))
    async with running(supervisor(racer, slow, strategy=strategy)) as cell:
        await tell(racer, end_soon)
    assert [entry.split()[0] for entry in journal] == ["+racer", "+slow", "-racer", "-slow"]
    assert (cell.exit.reason, now()) == ("shutdown", 2)


async def test_cancellation_during_start(autojump_clock):
    journal = Journal()
    inner = supervisor(journal.probe("b"), journal.probe("c", hang), journal.probe("d"), name="inner")
    with trio.move_on_after(1):
        async with running(supervisor(journal.probe("a"), inner)):
            journal.append("entered")
    assert journal == ["+a", "+b", "-c start_timeout", "-b shutdown", "-a shutdown"]


async def test_a_child_that_calls_its_supervisor_while_starting_times_out(autojump_clock):
    sup = supervisor(Journal().probe(on_init=lambda _: which(sup), start_timeout=100))
    failure = await failed_start(sup)
    assert isinstance(failure.__cause__.__cause__, CallTimeout)


async def test_dynamic_children_start_side_by_side(autojump_clock, nursery):
    sup = supervisor(strategy="dynamic")
    async with running(sup):
        starts = [await Pending.start(nursery, start_child, sup.address, Journal().probe(n, pause(3))) for n in "abc"]
        await trio.sleep(4)
        assert [(start.result.status, start.ended_at) for start in starts] == [("running", 3)] * 3


async def test_a_start_cut_short_by_the_supervisors_stop_fails_its_caller(autojump_clock, nursery):
    sup = supervisor(strategy="dynamic")
    async with running(sup):
        start = await Pending.start(nursery, start_child, sup.address, Journal().probe(on_init=hang, shutdown=1))
    await trio.sleep(1)
    assert (type(start.result), start.result.exit.reason, start.ended_at) == (StartFailed, "killed", 1)
