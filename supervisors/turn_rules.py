"""When a turn ends, as a pure state machine: a state, an event and the time go in; the next state comes out.

The only action is to end, and a state that has an ending never changes. So there is exactly one.
"""

import math
from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

from eyas.conversations.outcome import Ending, TurnError
from eyas.conversations.signals import (
    Delegating,
    Finished,
    Heard,
    Signal,
    StepStarted,
    Stop,
    Tick,
    ToolEnded,
    ToolStarted,
    Violation,
    Waiting,
)


class Limits(Struct, frozen=True):
    idle_timeout: float
    tool_timeout: float
    max_steps: int


class TurnState(Struct, frozen=True):
    limits: Limits
    heard_at: float
    steps: int = 0
    running_tools: frozenset[str] = frozenset()
    waiting: bool = False
    children: int = 0
    ending: Ending | None = None

    @property
    def deadline(self) -> float:
        """When silence ends the turn."""
        if self.waiting or self.children or self.ending is not None:
            return math.inf
        return self.heard_at + (self.limits.tool_timeout if self.running_tools else self.limits.idle_timeout)


def advance(state: TurnState, event: Signal, now: float) -> TurnState:
    if state.ending is not None:
        return state
    match event:
        case Heard(at):
            return replace(state, heard_at=max(state.heard_at, at))
        case Waiting(waiting):
            return replace(state, heard_at=now, waiting=waiting)
        case Delegating(change):
            return replace(state, heard_at=now, children=state.children + change)
        case ToolStarted(call_id):
            return replace(state, heard_at=now, running_tools=state.running_tools | {call_id})
        case ToolEnded(call_id):
            return replace(state, heard_at=now, running_tools=state.running_tools - {call_id})
        case StepStarted() if state.steps >= state.limits.max_steps:
            return replace(state, ending=Ending("max_turns"))
        case StepStarted():
            return replace(state, heard_at=now, steps=state.steps + 1)
        case Tick() if now >= state.deadline:
            code = "tool_timeout" if state.running_tools else "idle_timeout"
            silence = f"Nothing was heard for {now - state.heard_at:.0f} s."
            return replace(state, ending=Ending.failed(TurnError("timeout", code, silence)))
        case Tick():
            return state
        case Stop():
            return replace(state, ending=Ending("stopped"))
        case Violation(checks):
            error = TurnError("isolation", "isolation_violation", ", ".join(checks))
            return replace(state, ending=Ending.failed(error))
        case Finished(ending):
            return replace(state, ending=ending)
        case _:
            assert_never(event)
