"""Casts, calls and the mailbox's bound."""

import pytest
import trio

from actors.runtime import ActorDown, CallCycle, CallTimeout, Ignore, MailboxFull, Reply, StartFailed, running
from actors.runtime.actor import MESSAGES_PER_CHECKPOINT
from tests.actors.runtime.kit import (
    Ask,
    Boom,
    Defer,
    Do,
    Journal,
    Pending,
    ask,
    crash,
    defer,
    hang,
    now,
    pause,
    settle,
    tell,
)


async def test_casts_and_calls_of_one_sender_keep_their_order(autojump_clock):
    seen, spec = [], Journal().probe()
    async with running(spec):
        for number in range(100):
            spec.address.cast(Do(lambda _, number=number: seen.append(number)))
        assert await ask(spec, lambda _: list(seen)) == list(range(100))


async def test_messages_wait_for_init(autojump_clock, nursery):
    spec = Journal().probe(on_init=pause(2))
    early = []
    nursery.start_soon(lambda: _ask_after(1, spec, early))
    async with running(spec):
        await settle()
    assert early == [2]


async def _ask_after(seconds, spec, answers):
    await trio.sleep(seconds)
    answers.append(await ask(spec, lambda _: now()))


async def test_the_dead_ignore_casts_and_refuse_calls(autojump_clock):
    journal = Journal()
    spec = journal.probe()
    spec.address.cast(Do(crash))
    spec.address.signal(Do(crash))
    with pytest.raises(ActorDown) as down:
        await ask(spec)
    assert (down.value.exit.reason, down.value.unread, now()) == ("noproc", True, 0)
    async with running(spec):
        assert await journal.news() == ["+probe"]


async def test_a_call_times_out_after_five_seconds_by_default(autojump_clock):
    spec = Journal().probe()
    async with running(spec) as cell:
        with pytest.raises(CallTimeout):
            await spec.address.call(Defer)
        assert (now(), cell.calls) == (5, {})


async def test_a_timeout_does_not_withdraw_the_request(autojump_clock):
    journal = Journal()
    spec = journal.probe()
    async with running(spec):
        await tell(spec, pause(3))
        with pytest.raises(CallTimeout):
            await ask(spec, lambda _: journal.append("ran"), timeout=1)
        assert await journal.news(after=2) == ["+probe", "ran"]


async def test_a_late_reply_reaches_no_later_call(autojump_clock):
    async def slow(_):
        await trio.sleep(2)
        return "late"

    spec = Journal().probe()
    async with running(spec):
        with pytest.raises(CallTimeout):
            await ask(spec, slow, timeout=1)
        assert await ask(spec, lambda _: "mine") == "mine"


async def test_a_call_may_be_answered_later(autojump_clock, nursery):
    spec = Journal().probe()
    async with running(spec):
        call = await Pending.start(nursery, defer, spec)
        assert await ask(spec) == "pong" and call.ended_at is None
        await tell(spec, lambda actor: actor.deferred[0].send("at last"))
        assert call.result == "at last"


async def test_the_first_answer_stands(autojump_clock):
    sent, failed = Reply(), Reply()
    sent.send(1), sent.send(2), sent.fail(Boom())
    failed.fail(Boom()), failed.send(1)
    assert await sent.wait() == 1
    with pytest.raises(Boom):
        await failed.wait()


async def test_a_cancelled_caller_leaves_nothing_behind(autojump_clock):
    spec = Journal().probe()
    async with running(spec) as cell:
        with trio.move_on_after(1):
            await defer(spec)
        assert cell.calls == {}
        assert await ask(spec, lambda actor: actor.deferred[0].settled)


async def test_a_reply_sent_just_before_a_crash_arrives(autojump_clock, nursery):
    spec = Journal().probe()
    async with running(spec) as cell:
        call = await Pending.start(nursery, defer, spec)
        await tell(spec, lambda actor: (actor.deferred[0].send("last words"), crash()))
        assert (call.result, cell.exit.reason) == ("last words", "crashed")


async def test_death_during_a_call_carries_the_error(autojump_clock):
    spec = Journal().probe()
    async with running(spec):
        with pytest.raises(ActorDown) as down:
            await ask(spec, crash)
    assert isinstance(down.value.exit.error, Boom) and not down.value.unread and now() == 0


@pytest.mark.parametrize("reason", ["killed", "crashed", "shutdown"])
async def test_an_exit_fails_deferred_current_queued_and_waiting_calls(autojump_clock, nursery, reason):
    async def crash_soon():
        await trio.sleep(1)
        crash()

    spec = Journal().probe(mailbox=1)
    async with running(spec) as cell:
        if reason == "crashed":
            await tell(spec, lambda actor: actor.tasks.start_soon(crash_soon))
        calls = [await Pending.start(nursery, defer, spec)]
        calls += [await Pending.start(nursery, ask, spec, pause(2)) for _ in range(3)]
        if reason == "killed":
            cell.kill()
        elif reason == "shutdown":
            cell.request_stop()
        await cell.exited.wait()
        await settle()
    deferred, current, queued, waiting = [call.result for call in calls]
    assert (deferred.exit.reason, deferred.unread) == (reason, False)
    if reason == "shutdown":
        assert current is None, "the message in hand is finished"
    else:
        assert (current.exit.reason, current.unread) == (reason, False)
    assert (queued.exit.reason, queued.unread) == (reason, True)
    assert waiting.unread and {call.ended_at for call in calls} == {now()}


@pytest.mark.parametrize(("error", "reason"), [(Boom, "crashed"), (Ignore, "ignore"), (None, "start_timeout")])
async def test_a_call_that_waits_for_a_failing_start_learns_why(autojump_clock, nursery, error, reason):
    calls = []

    async def init(_):
        calls.append(await Pending.start(nursery, ask, spec))
        if error:
            raise error
        await hang()

    spec = Journal().probe(on_init=init)
    with pytest.raises(StartFailed):
        async with running(spec):
            pass
    await settle()
    assert (calls[0].result.exit.reason, calls[0].result.unread) == (reason, True)


async def test_a_full_mailbox_refuses_casts_but_not_signals(autojump_clock):
    journal = Journal()
    spec = journal.probe(mailbox=1)
    async with running(spec) as cell:
        await tell(spec, pause(1))
        spec.address.cast(Do(lambda _: journal.append("cast")))
        with pytest.raises(MailboxFull):
            spec.address.cast(Do(crash))
        spec.address.signal(Do(lambda _: journal.append("signal")))
        assert await journal.news(after=1) == ["+probe", "cast", "signal"]
        assert cell.mailbox.peak == 2


async def test_the_timeout_covers_the_wait_for_room(autojump_clock):
    spec = Journal().probe(mailbox=1)
    async with running(spec):
        await tell(spec, pause(3))
        await tell(spec, pause(0))
        with pytest.raises(CallTimeout):
            await ask(spec, crash, timeout=1)
        assert now() == 1
        assert await ask(spec) == "pong"


async def test_callers_that_wait_for_room_all_get_in_and_keep_the_bound(autojump_clock, nursery):
    spec = Journal().probe(mailbox=2)
    async with running(spec) as cell:
        # Every other one gives up at the very moment at which there is room.
        calls = [await Pending.start(nursery, ask, spec, pause(1), 1 if n % 2 else 99) for n in range(12)]
        await trio.sleep(20)
        assert [(call.result, call.ended_at is None) for call in calls[::2]] == [(None, False)] * 6
        assert cell.mailbox.peak == 2


async def test_a_full_mailbox_at_shutdown(autojump_clock):
    journal = Journal()
    spec = journal.probe(mailbox=2)
    async with running(spec):
        for action in (pause(1), crash, crash):
            await tell(spec, action)
    assert (journal, now()) == (["+probe", "-probe shutdown"], 1)


async def test_a_flood_of_messages_lets_other_tasks_run(autojump_clock):
    seen, spec = [], Journal().probe()
    async with running(spec):
        for _ in range(1000):
            spec.address.cast(Do(seen.append))
        while not seen:
            await trio.lowlevel.checkpoint()
        assert len(seen) <= 2 * MESSAGES_PER_CHECKPOINT


async def test_a_deadline_fires_once_whether_idle_or_busy(autojump_clock):
    journal = Journal()
    spec = journal.probe(on_init=lambda actor: setattr(actor, "deadline", 2))
    async with running(spec):
        assert await journal.news(after=10) == ["+probe", "deadline 2"]
        await tell(spec, lambda actor: setattr(actor, "deadline", 11.5))
        for _ in range(5):
            spec.address.cast(Do(pause(1)))
        assert await journal.news(after=10) == ["deadline 12"]


@pytest.mark.parametrize("length", [1, 2, 4])
async def test_a_call_cycle_fails_at_once(autojump_clock, nursery, length):
    ring = [Journal().probe(f"n{number}") for number in range(length)]

    async def pass_on(actor):
        following = int(actor.cell.name[1:]) + 1
        if following < length:
            return await ask(ring[following], pass_on)
        with pytest.raises(CallCycle):
            await ask(ring[0], timeout=5)
        return "refused"

    cells = [await nursery.start(_keep_running, spec) for spec in ring]
    assert (await ask(ring[0], pass_on), now()) == ("refused", 0)
    assert [cell.waiting_for for cell in cells] == [None] * length


async def _keep_running(spec, task_status):
    async with running(spec) as cell:
        task_status.started(cell)
        await hang()


async def test_calling_back_after_the_reply_is_no_cycle(autojump_clock, nursery):
    client, server = Journal().probe("client"), Journal().probe("server")

    async def answer_then_call(actor):
        actor.deferred[0].send(None)
        return await ask(client)

    async with running(client), running(server):
        await tell(client, lambda _: defer(server))
        assert await ask(server, answer_then_call) == "pong"


async def test_a_sub_task_may_call_its_own_actor(autojump_clock):
    answers, spec = [], Journal().probe()
    async with running(spec):
        await tell(spec, lambda actor: actor.tasks.start_soon(_ask_after, 0, spec, answers))
    assert answers == [0]


async def test_a_request_that_cannot_be_built_leaves_no_trace(autojump_clock):
    spec = Journal().probe()
    async with running(spec) as cell:
        with pytest.raises(TypeError):
            await spec.address.call(Ask)
        assert (cell.calls, await ask(spec)) == ({}, "pong")
