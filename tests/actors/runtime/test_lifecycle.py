"""Starting, stopping, killing, sub-tasks and children."""

import pytest
import trio

from actors.runtime import BRUTAL_KILL, ActorDown, Address, ChildSpec, Job, StartFailed, running, spawn
from actors.runtime.cell import STUCK_AFTER
from actors.runtime.lifecycle import CLOSE_TIMEOUT
from tests.actors.runtime.kit import (
    Boom,
    Do,
    Journal,
    ask,
    crash,
    deaf_for,
    hang,
    now,
    pause,
    settle,
    tasks_below,
    tell,
)


def parent_of(journal, *children, name="parent", **options):
    async def init(actor):
        for child in children:
            await spawn(actor, child).start_settled.wait()

    return journal.probe(name, init, **options)


async def failed_start(spec):
    with pytest.raises(StartFailed) as failure:
        async with running(spec):
            pass
    assert spec.address.cell is None
    return failure.value


@pytest.mark.parametrize("spec", [Journal().probe(on_init=crash), ChildSpec(Address("probe"), crash)])
async def test_an_error_at_the_start_goes_to_the_starter(autojump_clock, spec):
    assert isinstance((await failed_start(spec)).__cause__, Boom)


@pytest.mark.parametrize(("init", "took"), [(hang, 3), (deaf_for(4), 4)])
async def test_the_start_deadline_is_the_childs_own(autojump_clock, init, took):
    failure = await failed_start(Journal().probe(on_init=init, start_timeout=3))
    assert (failure.exit.reason, now()) == ("start_timeout", took)


async def test_the_start_deadline_ends_with_the_start(autojump_clock):
    spec = Journal().probe(start_timeout=3)
    async with running(spec):
        await trio.sleep(100)
        assert await ask(spec) == "pong"


async def test_cancellation_during_start(autojump_clock):
    journal = Journal()
    spec = parent_of(journal, journal.probe("a"), journal.probe("b", hang, shutdown=1), shutdown=2)
    with trio.move_on_after(1) as scope:
        async with running(spec):
            journal.append("entered")
    assert scope.cancelled_caught and now() == 4
    assert journal == ["+a", "-b killed", "-a shutdown", "-parent killed"]


async def test_a_kill_before_the_first_step(autojump_clock):
    journal = Journal()
    parent = journal.probe("parent")
    async with running(parent):
        await tell(parent, lambda actor: spawn(actor, journal.probe("child", pause(1))).kill())
        assert journal == ["+parent", "-child killed", "parent heard child killed"]


async def test_an_error_of_the_block_comes_out_bare_after_an_orderly_stop(autojump_clock):
    journal = Journal()
    with pytest.raises(Boom):
        async with running(journal.probe()):
            crash()
    assert journal == ["+probe", "-probe shutdown"]


@pytest.mark.parametrize(
    ("action", "reason"),
    [(lambda actor: actor.stop(), "normal"), (crash, "crashed"), (lambda actor: actor.cell.kill(), "killed")],
)
async def test_close_runs_after_any_exit_and_may_wait(autojump_clock, action, reason):
    journal = Journal()
    spec = journal.probe(on_close=pause(1))
    async with running(spec) as cell:
        spec.address.cast(Do(action))
        spec.address.cast(Do(lambda _: journal.append("read after the end")))
        await cell.exited.wait()
        assert (journal, now()) == (["+probe", f"-probe {reason}"], 1)


async def test_no_deadline_fires_after_a_kill(autojump_clock):
    journal = Journal()
    spec = journal.probe(on_init=lambda actor: setattr(actor, "deadline", 1))
    async with running(spec) as cell:
        await tell(spec, deaf_for(2))
        cell.kill()
        assert await journal.news(after=2) == ["+probe", "-probe killed"]


async def test_a_close_that_hangs_is_cut_off(autojump_clock):
    async with running(Journal().probe(on_close=hang)) as cell:
        pass
    assert (cell.exit.reason, now()) == ("shutdown", CLOSE_TIMEOUT)


async def test_a_close_that_raises_is_a_crash(autojump_clock):
    async with running(Journal().probe(on_close=crash)) as cell:
        pass
    assert isinstance(cell.exit.error, Boom)


async def test_a_closing_actor_refuses_calls_at_once(autojump_clock):
    spec = Journal().probe(on_close=pause(2))
    async with running(spec) as cell:
        await tell(spec, crash)
        with pytest.raises(ActorDown) as down:
            await ask(spec)
        assert (down.value.unread, cell.status, now()) == (True, "stopping", 0)


async def test_a_sub_tasks_error_crashes_the_actor_unwrapped(autojump_clock):
    async def nested():
        async with trio.open_nursery():
            crash()

    spec = Journal().probe()
    async with running(spec) as cell:
        await tell(spec, lambda actor: actor.tasks.start_soon(nested))
        assert cell.exit.reason == "crashed" and type(cell.exit.error) is Boom


async def test_every_leaf_of_a_crash_is_logged(autojump_clock, caplog):
    async def fail_on_the_way_out(error):
        try:
            await hang()
        finally:
            raise error

    def init(actor):
        actor.tasks.start_soon(fail_on_the_way_out, KeyError)
        actor.tasks.start_soon(fail_on_the_way_out, OSError)

    spec = Journal().probe(on_init=init)
    async with running(spec):
        await tell(spec, crash)
    first, second = caplog.records
    assert (first.message, first.path, first.handling, first.exc_info[0]) == ("actor_crashed", "probe", "Do", Boom)
    assert {type(leaf) for leaf in second.exc_info[1].exceptions} == {KeyError, OSError}


@pytest.mark.parametrize("interruption", [KeyboardInterrupt, SystemExit])
async def test_an_interruption_passes_through_the_tree_and_stops_it_in_order(autojump_clock, interruption):
    def interrupt(_):
        raise interruption

    journal = Journal()
    victim = journal.probe("b")
    with pytest.raises(interruption):
        async with running(parent_of(journal, journal.probe("a"), victim)):
            victim.address.cast(Do(interrupt))
            await hang()
    assert [entry for entry in journal if entry[0] == "-"] == ["-b crashed", "-a shutdown", "-parent crashed"]
    assert victim.address.cell is None


@pytest.mark.parametrize("end", ["stop", "kill", "crash", "cancel"])
async def test_children_stop_one_by_one_youngest_first(autojump_clock, end):
    journal = Journal()
    children = [journal.probe(name, on_close=pause(1)) for name in "abc"]
    parent = parent_of(journal, *children)
    with trio.CancelScope() as outside:
        async with running(parent) as cell:
            {
                "stop": cell.request_stop,
                "kill": cell.kill,
                "crash": lambda: parent.address.cast(Do(crash)),
                "cancel": outside.cancel,
            }[end]()
            await cell.exited.wait()
    assert (journal[4:7], now()) == (["-c shutdown", "-b shutdown", "-a shutdown"], 3)


async def test_a_childs_exit_needs_no_room_and_follows_its_messages(autojump_clock):
    journal = Journal()
    child = journal.probe("child")
    parent = parent_of(journal, child, mailbox=1)
    async with running(parent):
        await tell(parent, pause(1))
        await tell(child, lambda _: (parent.address.cast(Do(lambda _: journal.append("word"))), crash()))
        assert (await journal.news(after=1))[2:] == ["-child crashed", "word", "parent heard child crashed"]


async def test_a_child_that_calls_its_stopping_parent_is_not_left_waiting(autojump_clock):
    async def call_parent(_):
        with pytest.raises(ActorDown):
            await ask(parent)

    journal = Journal()
    parent = parent_of(journal, journal.probe("child", on_close=call_parent))
    async with running(parent):
        pass
    assert (journal[2:], now()) == (["-child shutdown", "-parent shutdown"], 0)


async def test_a_child_spawned_while_its_parent_ends_does_not_hold_it_up(autojump_clock):
    journal = Journal()

    async def spawn_late(actor):
        try:
            await hang()
        finally:
            spawn(actor, journal.probe("late", pause(1)))

    async with running(journal.probe("parent", lambda actor: actor.tasks.start_soon(spawn_late, actor))):
        await settle()
    assert journal == ["+parent", "-late killed", "-parent shutdown"]


async def test_a_spawn_that_fails_takes_no_name(autojump_clock):
    child = Journal().probe("child")
    async with running(Journal().probe(on_close=lambda actor: spawn(actor, child))) as cell:
        pass
    assert (cell.exit.reason, cell.children, child.address.cell) == ("crashed", {}, None)


async def test_an_actor_that_outlives_its_kill_is_reported_as_stuck(autojump_clock, nursery, caplog):
    spec = Journal().probe(shutdown=1)
    async with running(spec) as cell:
        await tell(spec, deaf_for(60))
        nursery.start_soon(cell.stop)
        await trio.sleep(STUCK_AFTER)
        assert (cell.status, caplog.messages) == ("stopping", [])
        await trio.sleep(2)
        assert (cell.status, caplog.messages) == ("stuck", ["actor_stuck"])
        with pytest.raises(ValueError, match="already running"):
            async with running(spec):
                pass
        await cell.exited.wait()
        assert (cell.status, cell.exit.reason, now()) == ("stopped", "killed", 60)


async def test_a_job_ends_with_its_work_or_its_parent(autojump_clock):
    class Nap(Job):
        async def run(self):
            await trio.sleep(int(self.cell.name))

    journal = Journal()
    short, long = (ChildSpec(Address(name), Nap, shutdown=BRUTAL_KILL) for name in ("1", "99"))
    async with running(parent_of(journal, short, long)):
        unfinished = long.address.cell
        assert await journal.news(after=1) == ["+parent", "parent heard 1 normal"]
    assert (unfinished.exit.reason, now()) == ("killed", 1)


async def test_a_kill_passes_through_a_stream_and_closes_it(autojump_clock):
    journal = Journal()

    @trio.as_safe_channel
    async def stream():
        try:
            with trio.move_on_after(100):
                while True:
                    yield
        finally:
            journal.append("stream closed")

    async def consume(_):
        async with stream() as items:
            async for _ in items:
                await trio.sleep(1)

    spec = journal.probe()
    async with running(spec) as cell:
        await tell(spec, consume)
        cell.kill()
        assert await journal.news() == ["+probe", "stream closed", "-probe killed"]


async def test_no_task_left_over(autojump_clock):
    journal, me = Journal(), trio.lowlevel.current_task()
    leaf = journal.probe("leaf", lambda actor: actor.tasks.start_soon(hang))
    middle = parent_of(journal, leaf, name="middle")
    async with running(parent_of(journal, middle)):
        assert len(tasks_below(me)) == 4
        await tell(middle, crash)
        assert [task.name for task in tasks_below(me)] == ["parent"]
