"""The turn's supervisor: runs its backend under the turn's rules, and saves the reply as it grows."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

import trio

from actors.backend import ending_for
from actors.context import Context
from actors.live import LiveTurn
from actors.runtime import BRUTAL_KILL, Actor, Address, Cell, ChildSpec, Exit, Restart, spawn
from eyas.conversations.records import Message
from eyas.conversations.signals import Finished, Heard, Signal, Tick
from eyas.store import conversations
from eyas.store.storage import StoreUnavailable
from supervisors.turn_rules import Limits, TurnState, advance

# Leaves the write itself time to land within the promised second.
SAVE_EVERY = 0.75


class Turn(Actor[Signal]):
    """It ends as soon as the rules say so, and the runtime kills its backend on the way out."""

    kind = "turn"
    stops_children_together = True

    def __init__(
        self,
        turn: LiveTurn,
        limits: Limits,
        backend: Callable[[], Actor[Any]],
        save: Callable[[Message], Awaitable[None]],
    ) -> None:
        self._turn, self._backend, self._save = turn, backend, save
        self._state = TurnState(limits, heard_at=trio.current_time())
        self._saving = False

    async def init(self) -> None:
        self._turn.report, self._turn.spawn = self._apply, partial(spawn, self)
        spawn(self, ChildSpec(Address("model"), self._backend, Restart.TEMPORARY, BRUTAL_KILL))
        self.deadline = min(self._state.deadline, trio.current_time() + SAVE_EVERY)

    async def handle(self, message: Signal) -> None:
        self._apply(message)
        self.deadline = min(self.deadline, self._state.deadline)

    async def on_child_exit(self, child: Cell, exit: Exit) -> None:
        # A tool call's end is for whoever started it to deal with.
        if child.name == "model":
            self._apply(Finished(ending_for(exit)))

    async def on_deadline(self) -> None:
        self._apply(Heard(self._turn.heard_at))
        self._apply(Tick())
        self.deadline = min(self._state.deadline, trio.current_time() + SAVE_EVERY)
        draft = self._turn.draft
        if draft.revision != draft.saved_revision and not self._saving and not draft.ended:
            # In a sub-task, so that Stop is heard while the database is locked.
            self._saving = True
            self.tasks.start_soon(self._save_so_far, draft.revision)

    def _apply(self, signal: Signal) -> None:
        self._state = advance(self._state, signal, trio.current_time())
        if self._state.ending is not None:
            self._turn.draft.end(self._state.ending)
            self.stop()

    async def _save_so_far(self, revision: int) -> None:
        with suppress(StoreUnavailable):  # The next save brings this text too.
            await self._save(self._turn.draft.message())
            self._turn.draft.saved_revision = revision
        self._saving = False


def turn_spec(context: Context, turn: LiveTurn, backend: Callable[[], Actor[Any]]) -> ChildSpec:
    timeouts = context.config.model.cli
    limits = Limits(timeouts.idle_timeout_ms / 1000, timeouts.tool_timeout_ms / 1000, turn.max_steps)

    async def save(reply: Message) -> None:
        if turn.stored:
            await context.store.write(lambda db: conversations.save_reply(db, reply), patience=0)

    return ChildSpec(turn.address, lambda: Turn(turn, limits, backend, save), Restart.TEMPORARY, shutdown=1.0)
