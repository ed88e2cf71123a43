"""The turn's supervisor: runs its backend under the turn's rules."""

from collections.abc import Callable
from functools import partial
from typing import Any

import trio

from actors.backend import ending_for
from actors.context import Context
from actors.live import LiveTurn
from actors.runtime import BRUTAL_KILL, Actor, Address, Cell, ChildSpec, Exit, Restart, spawn
from eyas.conversations.signals import Finished, Heard, Signal, Tick
from supervisors.turn_rules import Limits, TurnState, advance


class Turn(Actor[Signal]):
    """It ends as soon as the rules say so, and the runtime kills its backend on the way out."""

    kind = "turn"
    stops_children_together = True

    def __init__(self, turn: LiveTurn, limits: Limits, backend: Callable[[], Actor[Any]]) -> None:
        self._turn, self._backend = turn, backend
        self._state = TurnState(limits, heard_at=trio.current_time())
        turn.report, turn.spawn = self._report, partial(spawn, self)

    async def init(self) -> None:
        spawn(self, ChildSpec(Address("model"), self._backend, Restart.TEMPORARY, BRUTAL_KILL))
        self.deadline = self._state.deadline

    async def handle(self, message: Signal) -> None:
        self._apply(message)
        self.deadline = min(self.deadline, self._state.deadline)

    async def on_child_exit(self, child: Cell, exit: Exit) -> None:
        # A tool call's end is for whoever started it to deal with.
        if child.name == "model":
            self._apply(Finished(ending_for(exit)))

    async def on_deadline(self) -> None:
        self._apply(Heard(self._turn.heard_at))
        now, give_up = trio.current_time(), self._turn.give_up_attempt
        # Another model may yet answer. If none does, the backend ends the turn with the same error.
        if now >= self._state.deadline and give_up and give_up():
            self._apply(Heard(now))
        self._apply(Tick())
        self.deadline = self._state.deadline

    async def close(self, exit: Exit) -> None:
        """Undoes the cycle with its turn, whose text would stay in memory until the collector comes."""
        self._turn.report = self.address.signal
        del self._turn.spawn

    def _report(self, signal: Signal) -> None:
        """From another task, which cannot set the alarm itself."""
        self._apply(signal)
        if self._state.deadline < self.deadline:
            self.address.signal(Heard(self._turn.heard_at))

    def _apply(self, signal: Signal) -> None:
        self._state = advance(self._state, signal, trio.current_time())
        if self._state.ending is not None:
            self._turn.draft.end(self._state.ending)
            self.stop()


def turn_spec(context: Context, turn: LiveTurn, backend: Callable[[], Actor[Any]]) -> ChildSpec:
    timeouts = context.config.model.cli
    limits = Limits(timeouts.idle_timeout_ms / 1000, timeouts.tool_timeout_ms / 1000, turn.max_steps)
    return ChildSpec(turn.address, lambda: Turn(turn, limits, backend), Restart.TEMPORARY, shutdown=1.0)
