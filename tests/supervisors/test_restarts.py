"""Restart types, strategies and intensity. The names are those of OTP's supervisor_SUITE."""

import pytest
import trio
from msgspec.structs import replace

from actors.runtime import Restart, running
from actors.runtime.supervision import ChildExists, start_child, stop_child
from tests.actors.runtime.kit import Do, Journal, ask, crash, deaf_for, hang, now, on_attempts, pause, tell
from tests.supervisors.kit import ENDS, delete_child, restart_child, supervisor, which

NINE = {
    "permanent_normal": "running",
    "permanent_shutdown": "running",
    "permanent_abnormal": "running",
    "transient_normal": "stopped",
    "transient_shutdown": "stopped",
    "transient_abnormal": "running",
    "temporary_normal": None,
    "temporary_shutdown": None,
    "temporary_abnormal": None,
}


@pytest.mark.parametrize("case", NINE)
@pytest.mark.parametrize("strategy", ["one_for_one", "dynamic"])
async def test_restart_type(autojump_clock, strategy, case):
    restart, end = case.split("_")
    child = Journal().probe(restart=Restart(restart))
    sup = supervisor(child, strategy=strategy)
    async with running(sup):
        first = child.address.cell
        await tell(child, ENDS[end])
        expected = None if (strategy, NINE[case]) == ("dynamic", "stopped") else NINE[case]
        assert first.status == "stopped" and (await which(sup)).get("probe") == expected
        assert (child.address.cell is not None) == (expected == "running")


async def test_a_kill_is_abnormal(autojump_clock):
    journal = Journal()
    child = journal.probe(restart=Restart.TRANSIENT)
    async with running(supervisor(child)):
        child.address.cell.kill()
        assert await journal.news() == ["+probe", "-probe killed", "+probe"]


@pytest.mark.parametrize("strategy", ["one_for_all", "rest_for_one"])
async def test_temporary_bystander(autojump_clock, strategy):
    journal = Journal()
    a = journal.probe("a")
    sup = supervisor(a, journal.probe("b", restart=Restart.TEMPORARY), strategy=strategy)
    async with running(sup):
        await tell(a, crash)
        assert (journal[2:], await which(sup)) == (["-a crashed", "-b shutdown", "+a"], {"a": "running"})


async def crash_second_of_four(strategy, failing_start=None):
    journal = Journal()
    children = [journal.probe(name, on_attempts(crash, 2) if name == failing_start else None) for name in "abcd"]
    async with running(supervisor(*children, strategy=strategy, intensity=2 if failing_start else 1)):
        journal.clear()
        await tell(children[1], crash)
        return ", ".join(journal).replace(" shutdown", "")


async def test_one_for_one(autojump_clock):
    assert await crash_second_of_four("one_for_one") == "-b crashed, +b"


async def test_simple_one_for_one(autojump_clock):
    assert await crash_second_of_four("dynamic") == "-b crashed, +b"


async def test_rest_for_one(autojump_clock):
    assert await crash_second_of_four("rest_for_one") == "-b crashed, -d, -c, +b, +c, +d"


async def test_one_for_all(autojump_clock):
    assert await crash_second_of_four("one_for_all") == "-b crashed, -d, -c, -a, +a, +b, +c, +d"


async def test_rest_for_one_other_child_fails_restart(autojump_clock):
    assert await crash_second_of_four("rest_for_one", "c") == "-b crashed, -d, -c, +b, -c crashed, +c, +d"


async def test_one_for_all_other_child_fails_restart(autojump_clock):
    first_try, second_try = "-b crashed, -d, -c, -a, +a, +b, -c crashed", "-b, -a, +a, +b, +c, +d"
    assert await crash_second_of_four("one_for_all", "c") == f"{first_try}, {second_try}"


@pytest.mark.parametrize("strategy", ["one_for_all", "rest_for_one"])
async def test_a_strategy_applies_only_to_a_restart_and_revives_the_stopped(autojump_clock, strategy):
    journal = Journal()
    a, b, c = journal.probe("a"), journal.probe("b", restart=Restart.TRANSIENT), journal.probe("c")
    async with running(supervisor(a, b, c, strategy=strategy)):
        await tell(b, ENDS["normal"])
        assert (await journal.news())[3:] == ["-b normal"]
        await tell(a, crash)
        assert journal == ["-a crashed", "-c shutdown", "+a", "+b", "+c"]


async def test_two_crashes_in_one_group_make_one_restart(autojump_clock):
    journal = Journal()
    children = [journal.probe("a"), journal.probe("b")]
    async with running(supervisor(*children, strategy="one_for_all")) as cell:
        for child in children:
            child.address.cast(Do(crash))
        assert ((await journal.news())[4:], cell.status) == (["+a", "+b"], "running")


@pytest.mark.parametrize("strategy", ["one_for_one", "rest_for_one", "one_for_all", "simple_one_for_one"])
async def test_escalation(autojump_clock, caplog, strategy):
    a, b = Journal().probe("a"), Journal().probe("b")
    async with running(supervisor(a, b, strategy=strategy.replace("simple_one_for_one", "dynamic"), intensity=3)) as up:
        for child in (a, b, a):
            await tell(child, crash)
        assert up.status == "running"
        await tell(b, crash)
        assert (up.exit.reason, a.address.cell, b.address.cell) == ("shutdown", None, None)
    assert caplog.messages.count("supervisor_gave_up") == 1


async def test_multiple_restarts(autojump_clock):
    child = Journal().probe()
    async with running(supervisor(child, intensity=2, period=10)) as cell:
        for _ in range(20):
            await trio.sleep(5.5)
            await tell(child, crash)
        assert child.address.cell.restarts == 20
        await trio.sleep(4.5)
        await tell(child, crash)
        assert cell.exit.reason == "shutdown"


@pytest.mark.parametrize("strategy", ["one_for_one", "dynamic"])
async def test_a_failed_restart_counts_again_with_no_back_off(autojump_clock, strategy):
    journal = Journal()
    child = journal.probe(on_init=on_attempts(crash, *range(2, 99)))
    async with running(supervisor(child, strategy=strategy, intensity=3)) as cell:
        await tell(child, crash)
        assert (journal, cell.exit.reason, now()) == (["+probe"] + ["-probe crashed"] * 4, "shutdown", 0)


async def test_order_of_children(autojump_clock):
    journal = Journal()
    children = [journal.probe(name) for name in "abc"]
    sup = supervisor(*children)
    async with running(sup):
        await start_child(sup.address, journal.probe("d"))
        await tell(children[0], crash)
        await stop_child(sup.address, "b")
        await restart_child(sup, "b")
        assert list(await which(sup)) == ["a", "b", "c", "d"]
        journal.clear()
    assert journal == [f"-{name} shutdown" for name in "dcba"]


async def test_tree(autojump_clock):
    journal = Journal()
    a, b, c = (journal.probe(name) for name in "abc")
    inner = supervisor(b, c, name="inner", intensity=0)
    async with running(supervisor(a, inner)) as root:
        await start_child(inner.address, journal.probe("added"))
        journal.clear()
        await tell(b, crash)
        assert await journal.news() == ["-b crashed", "-added shutdown", "-c shutdown", "+b", "+c"]
        await tell(c, crash)
        assert (journal, root.exit.reason) == (["-c crashed", "-b shutdown", "-a shutdown"], "shutdown")


async def test_giving_up_is_a_clean_exit(autojump_clock):
    child = Journal().probe()
    sup = supervisor(replace(supervisor(child, name="inner", intensity=0), restart=Restart.TRANSIENT))
    async with running(sup):
        await tell(child, crash)
        assert await which(sup) == {"inner": "stopped"}


async def test_a_killed_supervisors_children_are_gone_before_their_successors_start(autojump_clock):
    journal = Journal()
    inner = supervisor(journal.probe(on_close=pause(2)), name="inner")
    async with running(supervisor(inner)):
        inner.address.cell.kill()
        assert await journal.news(after=2) == ["+probe", "-probe shutdown", "+probe"]


async def test_no_second_copy_starts_beside_a_stuck_child(autojump_clock):
    journal = Journal()
    a, stuck = journal.probe("a"), journal.probe("stuck", shutdown=1)
    async with running(supervisor(a, stuck, strategy="one_for_all")):
        await tell(stuck, deaf_for(60))
        await tell(a, crash)
        assert (await journal.news(after=59))[2:] == ["-a crashed"] and stuck.address.cell.status == "stuck"
        assert await journal.news(after=1) == ["-stuck killed", "+a", "+stuck"]


def never_again(journal):
    return journal.probe(on_init=on_attempts(hang, *range(2, 999)), start_timeout=1)


@pytest.mark.parametrize("strategy", ["one_for_one", "rest_for_one", "one_for_all", "dynamic"])
async def test_hanging_restart_loop(autojump_clock, strategy):
    journal = Journal()
    child = never_again(journal)
    sup = supervisor(child, strategy=strategy, intensity=99)
    async with running(sup):
        await tell(child, crash)
        for refused in (restart_child, delete_child):
            with pytest.raises(ChildExists):
                await refused(sup, "probe")
        await stop_child(sup.address, "probe")
        assert "-probe start_timeout" in await journal.news()
        assert await journal.news(after=60) == []
        assert await which(sup) == ({} if strategy == "dynamic" else {"probe": "stopped"})


async def test_hanging_restart_loop_can_be_shut_down(autojump_clock):
    child = never_again(Journal())
    async with running(supervisor(child, intensity=99)) as cell:
        await tell(child, crash)
        await trio.sleep(3.5)
    assert (cell.exit.reason, now()) == ("shutdown", 4)


async def test_count_restarting_children(autojump_clock):
    child, other = never_again(Journal()), Journal().probe("other")
    sup = supervisor(child, other, intensity=99)
    async with running(sup):
        await tell(child, crash)
        assert await which(sup) == {"probe": "restarting", "other": "running"}
        assert await ask(other) == "pong"
