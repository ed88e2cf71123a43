"""The turn's supervisor and the saving of its draft, with scripted backends on a mock clock."""

import json
from itertools import pairwise
from types import SimpleNamespace

import pytest
import trio

from actors.autosave import Autosave
from actors.listeners import Recorder
from actors.live import LiveTurns
from actors.runtime import BRUTAL_KILL, Address, ChildSpec, Job, running
from eyas.conversations.blocks import Text
from eyas.conversations.outcome import Ending
from eyas.conversations.records import Message
from eyas.conversations.signals import Finished, StepStarted, Stop, ToolEnded, ToolStarted, Violation, Waiting
from eyas.store.storage import StoreUnavailable
from supervisors.turn import Turn
from supervisors.turn_rules import Limits
from tests.actors.runtime.kit import crash, hang, now, perform, tasks_below

LIMITS = Limits(idle_timeout=10, tool_timeout=60, max_steps=3)
DONE = Finished(Ending.after("end_turn"))


def text_of(message):
    return "".join(block.text for block in message.blocks)


class Scripted(Job):
    """A number is a pause, a string is said, a function is called, and anything else is signalled."""

    def __init__(self, turn, script):
        self._turn, self._script = turn, script

    async def run(self):
        for step in self._script:
            if isinstance(step, int | float):
                await trio.sleep(step)
            elif isinstance(step, str):
                Recorder(self._turn).emit([Text(step)])
            elif callable(step):
                await perform(step)
            else:
                self._turn.report(step)


class Played:
    """One turn, run to its end."""

    @classmethod
    async def through(cls, *script, stop_at=None, on_save=None):
        self = cls()
        reply = Message(
            id="r", conversation_id="c", parent_id=None, seq=1, role="assistant", state="running", created_at=""
        )
        live, self.saves = LiveTurns(), []
        turn = live.add(reply)

        async def write(job, patience):
            rows = []
            job(SimpleNamespace(execute=lambda sql, values: rows.append(values)))
            ((_, blocks, *_),) = rows
            await perform(on_save, blocks)
            self.saves.append((now(), "".join(block["text"] for block in json.loads(blocks))))

        context = SimpleNamespace(live=live, store=SimpleNamespace(write=write))
        async with (
            running(ChildSpec(Address("autosave"), lambda: Autosave(context), shutdown=BRUTAL_KILL)),
            running(ChildSpec(turn.address, lambda: Turn(turn, LIMITS, lambda: Scripted(turn, script)))) as cell,
        ):
            if stop_at is not None:
                await trio.sleep(stop_at)
                turn.address.cast(Stop())
            await cell.exited.wait()
        assert cell.exit.reason == "normal" and turn.draft.ended and cell.children == {}
        self.text, self.meta = text_of(turn.draft.message()), turn.draft.meta
        self.ending = (self.meta.error.code if self.meta.error else self.meta.outcome, pytest.approx(now()))
        return self


async def test_a_turn_ends_as_its_backend_says(autojump_clock):
    turn = await Played.through("Hello", 2, " there", DONE)
    assert (turn.ending, turn.text, turn.meta.stop_reason) == (("completed", 2), "Hello there", "end_turn")


async def test_idle_timeout_runs_from_the_last_word(autojump_clock):
    turn = await Played.through("a", 9.9, "b", 9.9, "c", hang)
    assert (turn.ending, turn.text) == (("idle_timeout", 29.8), "abc")


async def test_idle_timeout_with_no_word_at_all(autojump_clock):
    assert (await Played.through(hang)).ending == ("idle_timeout", 10)


async def test_tool_timeout(autojump_clock):
    assert (await Played.through(1, ToolStarted("a"), hang)).ending == ("tool_timeout", 61)


async def test_the_idle_timeout_returns_when_the_tool_ends(autojump_clock):
    assert (await Played.through(ToolStarted("a"), 59, ToolEnded("a"), hang)).ending == ("idle_timeout", 69)


async def test_waiting_in_line_is_not_idle(autojump_clock):
    assert (await Played.through(Waiting(True), 100, Waiting(False), hang)).ending == ("idle_timeout", 110)


@pytest.mark.parametrize("state", [StepStarted(), Waiting(True), ToolStarted("a")])
async def test_stop_is_at_once_and_keeps_the_text(autojump_clock, state):
    turn = await Played.through("so far", state, 2, " and more", DONE, stop_at=1)
    assert (turn.ending, turn.text) == (("stopped", 1), "so far")


async def test_a_violation_kills_the_backend(autojump_clock):
    went_on = []
    turn = await Played.through("before", 1, Violation(("tools", "hooks")), 0.001, lambda: went_on.append(True))
    assert (turn.ending, turn.meta.error.detail, went_on) == (("isolation_violation", 1), "tools, hooks", [])


async def test_what_a_backend_says_while_it_is_being_killed_is_not_used(autojump_clock):
    async def deaf():
        with trio.CancelScope(shield=True):
            await trio.sleep(2)

    turn = await Played.through("before", Violation(("tools",)), deaf, " after", DONE)
    assert (turn.ending, turn.text) == (("isolation_violation", 2), "before")


async def test_what_a_backend_says_in_the_same_breath_as_a_violation_is_not_used(autojump_clock):
    assert (await Played.through("before", Violation(("tools",)), " after", DONE)).text == "before"


async def test_step_limit(autojump_clock):
    turn = await Played.through(*[StepStarted(), 1, "x"] * 9, DONE)
    assert (turn.ending, turn.text) == (("max_turns", 3), "xxx")


async def test_a_backends_crash_fails_the_turn_and_quotes_nothing(autojump_clock):
    turn = await Played.through("so far", 1, lambda: {}["the prompt"])
    assert (turn.ending, turn.text) == (("internal_error", 1), "so far")
    assert turn.meta.error.detail == "KeyError; see the log."


async def test_a_crash_after_the_ending_changes_nothing(autojump_clock):
    assert (await Played.through("all", DONE, crash)).ending == ("completed", 0)


async def test_a_backend_that_leaves_without_a_word_interrupts_the_turn(autojump_clock):
    assert (await Played.through("so far", 1)).ending == ("interrupted", 1)


async def test_text_is_saved_at_least_once_a_second(autojump_clock):
    turn = await Played.through(*["x", 0.1] * 100, DONE, on_save=lambda _: trio.sleep(0.2))
    assert len(turn.saves) >= 10
    for (_, saved), (next_at, _) in pairwise([(0, ""), *turn.saves, (now(), "")]):
        oldest_unsaved_at = len(saved) * 0.1
        assert next_at - oldest_unsaved_at <= 1


async def test_nothing_new_is_not_saved_again(autojump_clock):
    assert [text for _, text in (await Played.through("a", 5, "b", 5, DONE)).saves] == ["a", "ab"]


async def test_a_save_that_fails_is_made_up_for(autojump_clock):
    def locked_at_first(_):
        if now() < 3:
            raise StoreUnavailable("locked")

    turn = await Played.through("a", 5, DONE, on_save=locked_at_first)
    assert (turn.ending, turn.saves) == (("completed", 5), [(3, "a")])


async def test_stop_is_heard_while_a_save_hangs(autojump_clock):
    begun = []
    turn = await Played.through(*["x", 1] * 9, stop_at=4.5, on_save=lambda message: begun.append(message) or hang())
    assert (turn.ending, turn.text, len(begun)) == (("stopped", 4.5), "xxxxx", 1)
    assert tasks_below(trio.lowlevel.current_task()) == []
