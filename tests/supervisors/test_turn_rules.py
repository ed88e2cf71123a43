"""The turn's rules, without an actor or a clock."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eyas.conversations.outcome import Ending, TurnError
from eyas.conversations.signals import (
    Finished,
    Heard,
    StepStarted,
    Stop,
    Tick,
    ToolEnded,
    ToolStarted,
    Violation,
    Waiting,
)
from supervisors.turn_rules import Limits, TurnState, advance

START = TurnState(Limits(idle_timeout=10, tool_timeout=60, max_steps=2), heard_at=0)
DONE = Ending.after("end_turn")


def after(events):
    state = START
    for at, event in events:
        state = advance(state, event, at)
    return state


@pytest.mark.parametrize(
    ("events", "deadline", "code"),
    [
        ([], 10, "idle_timeout"),
        ([(9, Tick())], 10, "idle_timeout"),
        ([(9, Heard(4))], 14, "idle_timeout"),
        ([(5, StepStarted()), (6, Heard(2))], 15, "idle_timeout"),
        ([(5, ToolStarted("a"))], 65, "tool_timeout"),
        ([(5, ToolStarted("a")), (50, Heard(50))], 110, "tool_timeout"),
        ([(5, ToolStarted("a")), (30, ToolEnded("a"))], 40, "idle_timeout"),
        ([(5, ToolStarted("a")), (6, ToolStarted("b")), (30, ToolEnded("a"))], 90, "tool_timeout"),
        ([(5, ToolStarted("a")), (6, ToolStarted("a")), (7, ToolEnded("a"))], 17, "idle_timeout"),
        ([(5, ToolEnded("never started"))], 15, "idle_timeout"),
        ([(1, Waiting(True)), (500, Tick()), (900, Waiting(False))], 910, "idle_timeout"),
    ],
)
def test_when_silence_ends_the_turn(events, deadline, code):
    state = after(events)
    assert state.deadline == deadline
    assert advance(state, Tick(), deadline - 0.001).ending is None
    ending = advance(state, Tick(), deadline).ending
    assert (ending.outcome, ending.error.kind, ending.error.code) == ("failed", "timeout", code)


@pytest.mark.parametrize(
    ("events", "ending"),
    [
        ([Stop()], Ending("stopped")),
        ([Waiting(True), Stop()], Ending("stopped")),
        ([ToolStarted("a"), Stop()], Ending("stopped")),
        ([Finished(DONE), Stop()], DONE),
        ([StepStarted(), StepStarted(), Finished(DONE)], DONE),
        ([StepStarted(), StepStarted(), StepStarted()], Ending("max_turns")),
        ([Violation(("a", "b")), Finished(DONE)], Ending.failed(TurnError("isolation", "isolation_violation", "a, b"))),
    ],
)
def test_endings(events, ending):
    assert after((0, event) for event in events).ending == ending


tools = st.sampled_from("ab")
harmless = st.one_of(
    st.builds(Heard, st.floats(0, 100)),
    st.builds(Waiting, st.booleans()),
    st.builds(ToolStarted, tools),
    st.builds(ToolEnded, tools),
)
final = st.sampled_from([Stop(), Violation(("a",)), Finished(DONE), Finished(Ending("interrupted"))])
events = harmless | final | st.sampled_from([Tick(), StepStarted()])


@given(st.lists(st.tuples(st.floats(0, 40), events), max_size=20), final)
def test_there_is_exactly_one_ending_and_it_never_changes(script, last):
    state, now, ended = START, 0, []
    for gap, event in [*script, (0, last)]:
        now += gap
        before, state = state, advance(state, event, now)
        if state.ending is not None:
            ended.append(state)
            assert before.ending or isinstance(event, Stop | Violation | Finished | Tick | StepStarted)
        assert state.steps <= state.limits.max_steps
    assert len(set(ended)) == 1 and state.deadline == math.inf


@given(st.lists(harmless, max_size=10))
def test_only_a_turn_that_waits_in_line_can_be_silent_for_ever(script):
    waits = [event.waiting for event in script if isinstance(event, Waiting)]
    state = after([*((1, event) for event in script), (1000, Tick())])
    assert (state.ending is None) == (waits[-1:] == [True])
