"""Managing children, significant ones, and many. The names are those of OTP's supervisor_SUITE."""

import gc
import time
import weakref

import pytest
import trio
from msgspec.structs import replace

from actors.runtime import Restart, StartFailed, running
from actors.runtime.supervision import ChildExists, NoSuchChild, ensure_child, start_child, stop_child
from supervisors.generic import AutoShutdown
from tests.actors.runtime.kit import Journal, Pending, ask, crash, on_attempts, pause, settle, tasks_below, tell
from tests.supervisors.kit import ENDS, delete_child, restart_child, supervisor, which

ANY, ALL = AutoShutdown.ANY_SIGNIFICANT, AutoShutdown.ALL_SIGNIFICANT


async def test_child_adm(autojump_clock):
    journal = Journal()
    sup = supervisor(journal.probe("a"), intensity=0)
    async with running(sup):
        for refused in (restart_child, delete_child, lambda sup, name: start_child(sup.address, journal.probe(name))):
            with pytest.raises(ChildExists):
                await refused(sup, "a")
        await stop_child(sup.address, "a")
        await stop_child(sup.address, "a")
        with pytest.raises(ChildExists):
            await start_child(sup.address, journal.probe("a"))
        assert (await restart_child(sup, "a")).status == "running"
        await stop_child(sup.address, "a")
        await delete_child(sup, "a")
        for refused in (restart_child, delete_child, lambda sup, name: stop_child(sup.address, name)):
            with pytest.raises(NoSuchChild):
                await refused(sup, "a")
        assert (await which(sup), journal) == ({}, ["+a", "-a shutdown"] * 2)


async def test_child_adm_simple(autojump_clock):
    child, sup = Journal().probe(), supervisor(strategy="dynamic", intensity=0)
    async with running(sup):
        await start_child(sup.address, child)
        with pytest.raises(ChildExists):
            await start_child(sup.address, Journal().probe())
        await stop_child(sup.address, "probe")
        assert await which(sup) == {}
        await start_child(sup.address, child)
        assert await ask(child) == "pong"


async def test_a_manual_restart_that_fails_keeps_the_spec_and_is_not_retried(autojump_clock):
    sup = supervisor(Journal().probe(on_init=on_attempts(crash, 2)))
    async with running(sup):
        await stop_child(sup.address, "probe")
        with pytest.raises(StartFailed):
            await restart_child(sup, "probe")
        assert await which(sup) == {"probe": "stopped"}


@pytest.mark.parametrize("strategy", ["one_for_one", "dynamic"])
async def test_a_name_that_runs_elsewhere_is_refused_without_a_crash(autojump_clock, strategy):
    child, sup = Journal().probe(), supervisor(strategy=strategy)
    async with running(child), running(sup):
        with pytest.raises(ChildExists):
            await start_child(sup.address, child)
        assert await which(sup) == {}


async def test_ensure_child_starts_one_child_for_many_callers(autojump_clock, nursery):
    journal, sup, found = Journal(), supervisor(strategy="dynamic"), []

    async def ensure():
        found.append((await ensure_child(sup.address, journal.probe(on_init=pause(1)))).cell)

    async with running(sup) as cell:
        async with trio.open_nursery() as callers:
            for _ in range(5):
                callers.start_soon(ensure)
        late = await Pending.start(nursery, ensure_child, sup.address, journal.probe())
        assert [*found, late.result.cell] == [cell.children["probe"]] * 6 and journal == ["+probe"]


def significant(name, restart=Restart.TRANSIENT, journal=None):
    return (Journal() if journal is None else journal).probe(name, restart=restart, significant=True)


@pytest.mark.parametrize("end", ENDS)
async def test_significant_temporary(autojump_clock, end):
    child = significant("a", Restart.TEMPORARY)
    async with running(supervisor(child, significant("b"), auto_shutdown=ANY)) as cell:
        await tell(child, ENDS[end])
        assert cell.exit.reason == "shutdown"


@pytest.mark.parametrize("end", ["normal", "shutdown"])
async def test_significant_transient(autojump_clock, end):
    child = significant("a")
    async with running(supervisor(child, auto_shutdown=ANY)) as cell:
        await tell(child, crash)
        assert cell.status == "running"
        await tell(child, ENDS[end])
        assert cell.exit.reason == "shutdown"


async def test_all_significant_waits_for_the_last(autojump_clock):
    a, b = significant("a"), significant("b", Restart.TEMPORARY)
    async with running(supervisor(a, b, Journal().probe(), auto_shutdown=ALL)) as cell:
        await tell(a, ENDS["normal"])
        assert cell.status == "running"
        await tell(b, crash)
        assert cell.exit.reason == "shutdown"


@pytest.mark.parametrize("auto_shutdown", [ANY, ALL])
@pytest.mark.parametrize("strategy", ["one_for_all", "rest_for_one"])
async def test_significant_bystander(autojump_clock, strategy, auto_shutdown):
    a, b, c = Journal().probe("a"), significant("b", Restart.TEMPORARY), significant("c")
    sup = supervisor(a, b, c, strategy=strategy, auto_shutdown=auto_shutdown)
    async with running(sup):
        await tell(a, crash)
        await stop_child(sup.address, "c")
        assert await which(sup) == {"a": "running", "c": "stopped"}


async def test_significant_escalation(autojump_clock):
    journal = Journal()
    leaf = significant("leaf", journal=journal)
    inner = replace(supervisor(leaf, name="inner", auto_shutdown=ANY), restart=Restart.TRANSIENT, significant=True)
    async with running(supervisor(journal.probe("other"), inner, auto_shutdown=ANY)) as root:
        await tell(leaf, ENDS["normal"])
        assert (root.exit.reason, journal[2:]) == ("shutdown", ["-leaf normal", "-other shutdown"])


@pytest.mark.parametrize("auto_shutdown", [ANY, ALL])
def test_significant_simple(auto_shutdown):
    with pytest.raises(ValueError, match="dynamic"):
        supervisor(strategy="dynamic", auto_shutdown=auto_shutdown)


@pytest.mark.parametrize("auto_shutdown", [ANY, ALL])
@pytest.mark.parametrize("restart", [Restart.TEMPORARY, Restart.TRANSIENT], ids=lambda restart: restart.value)
async def test_nonsignificant(autojump_clock, restart, auto_shutdown):
    child = Journal().probe(restart=restart)
    async with running(supervisor(child, auto_shutdown=auto_shutdown)) as cell:
        await tell(child, ENDS["normal"])
        assert (child.address.cell, cell.status) == (None, "running")


@pytest.mark.parametrize("end", ["normal", "abnormal", "stopped"])
@pytest.mark.parametrize("strategy", ["one_for_one", "dynamic"])
async def test_do_not_save_start_parameters_or_child_specs_for_temporary_children(
    autojump_clock, monkeypatch, strategy, end
):
    # pytest keeps the log's records, and with them a crashed actor.
    monkeypatch.setattr("actors.runtime.lifecycle.log.disabled", True)
    parameter, sup = Journal(), supervisor(strategy=strategy)
    child, watched = parameter.probe(restart=Restart.TEMPORARY), weakref.ref(parameter)
    async with running(sup):
        await start_child(sup.address, child)
        await (stop_child(sup.address, "probe") if end == "stopped" else tell(child, ENDS[end]))
        await settle()
        del parameter, child
        gc.collect()
        assert watched() is None


async def test_scale_start_stop_many_children(autojump_clock):
    async def cost_per_child(count):
        journal, sup, me = Journal(), supervisor(strategy="dynamic"), trio.lowlevel.current_task()
        began = time.thread_time()
        async with running(sup):
            for number in range(count):
                await start_child(sup.address, journal.probe(str(number)))
            for number in range(0, count, 2):
                await stop_child(sup.address, str(number))
            assert len(tasks_below(me)) == 1 + count // 2
        assert len(journal) == 2 * count
        return (time.thread_time() - began) / count

    # The collector's pauses grow with the whole heap, which is not what is measured here.
    gc.disable()
    try:
        assert await cost_per_child(3000) < 3 * await cost_per_child(200)
    finally:
        gc.enable()
