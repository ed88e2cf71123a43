"""The turns that are queued, running or not yet saved, and who watches them.

This is a table, not an actor: it has to outlast a conversation's restart, and a token should not queue twice.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias
from weakref import WeakSet

import trio
from msgspec.structs import replace

from actors.runtime import Address, Cell, ChildSpec, Wakeup
from actors.seat import Seat
from eyas.agents.agents import DEFAULT_MAX_TURNS
from eyas.conversations.assembly import Assembly
from eyas.conversations.composition import Composition
from eyas.conversations.draft import Draft
from eyas.conversations.outcome import Ending
from eyas.conversations.records import Message, TurnRequest
from eyas.conversations.signals import Signal

if TYPE_CHECKING:
    from actors.delegation.family import Family
    from actors.scene import Scene

# Called with the draft that changed. It must neither block nor raise.
Watcher: TypeAlias = Callable[[Draft], None]


class LiveTurn:
    # Starts a child of the turn. Its supervisor sets this.
    spawn: Callable[[ChildSpec], Cell]

    def __init__(self, reply: Message, watchers: dict[str, list[Watcher]]) -> None:
        self.id = reply.id
        self.conversation_id = reply.conversation_id
        self.parent_id = reply.parent_id
        self.request = reply.request or TurnRequest()
        self.draft = Draft(reply)
        self.address: Address[Signal] = Address(f"turn/{reply.id}")
        # For its backend. The supervisor puts its rules here, so that no text can overtake what ends the turn.
        self.report: Callable[[Signal], None] = self.address.signal
        # While a model is being asked: ends that attempt if it has shown nothing, and says whether it did.
        self.give_up_attempt: Callable[[], bool] | None = None
        # What the user last wrote, once the backend has read the thread.
        self.question: str | None = None
        # Another member wrote that, so it says nothing of the sender.
        self.answers_another = False
        # It is ending, so that a message that steers can take over.
        self.gave_way = False
        self.max_steps = DEFAULT_MAX_TURNS
        # Once it has a model to ask.
        self.assembly: Assembly | None = None
        self.heard_at = trio.current_time()
        self.settled = trio.Event()
        self._watchers = watchers
        self.seat = Seat()
        # In a child run, the turn that waits for it.
        self.above: Scene | None = None
        # Once it has children, or is one.
        self.family: Family | None = None

    @property
    def awaits_person(self) -> bool:
        """A call of a child's does."""
        return self.family is not None and self.family.holds_up(self.conversation_id)

    def composition(self) -> Composition | None:
        return self.assembly.composition(self.draft.closed_blocks) if self.assembly else None

    def changed(self) -> None:
        for watcher in self._watchers.get(self.conversation_id, ()):
            watcher(self.draft)

    def settle(self) -> None:
        """Tell the watchers that it is over."""
        self.draft.settled = True
        self.settled.set()
        self.changed()

    def message(self) -> Message:
        """As readers may see it: an ending shows only once it has been stored."""
        message = self.draft.message()
        return replace(message, state="running") if self.draft.ended and not self.draft.settled else message


class LiveTurns:
    def __init__(self) -> None:
        self._turns: dict[str, dict[str, LiveTurn]] = {}
        self._watchers: dict[str, list[Watcher]] = {}
        self._unstored: WeakSet[LiveTurn] = WeakSet()
        self.heartbeats = 0
        self.added = Wakeup()
        # The conversations whose actors live under a turn.
        self.children: dict[str, Address[Any]] = {}

    def watchers_of(self, conversation_id: str) -> int:
        return len(self._watchers.get(conversation_id, ()))

    def beat(self) -> None:
        """Wake every watcher, so that one with nothing to send can say that it is still there."""
        self.heartbeats += 1
        for turn in [*self._unstored, *(turn for turns in self._turns.values() for turn in turns.values())]:
            if not turn.draft.settled:
                turn.changed()

    def of(self, conversation_id: str) -> list[LiveTurn]:
        return list(self._turns.get(conversation_id, {}).values())

    def current(self, conversation_id: str) -> LiveTurn | None:
        return next((turn for turn in self.of(conversation_id) if not turn.draft.settled), None)

    def overlay(self, earlier: list[LiveTurn], conversation_id: str, stored: list[Message]) -> list[Message]:
        """Stored messages as they are in memory. `earlier` is what was live before they were read."""
        live = {turn.id: turn for turn in earlier + self.of(conversation_id)}
        return [live[message.id].message() if message.id in live else message for message in stored]

    def unended(self) -> list[LiveTurn]:
        return [turn for turns in self._turns.values() for turn in turns.values() if not turn.draft.ended]

    def unsaved(self) -> list[LiveTurn]:
        return [turn for turns in self._turns.values() for turn in turns.values() if turn.draft.ended]

    def add(self, reply: Message) -> LiveTurn:
        """One that is there already stays, with its watchers."""
        turns = self._turns.setdefault(reply.conversation_id, {})
        if reply.id not in turns:
            turns[reply.id] = LiveTurn(reply, self._watchers)
            self.added.set()
        return turns[reply.id]

    def move(self, waiting: list[Message]) -> None:
        """The queue's messages, in their new order."""
        for message in waiting:
            turns = self._turns[message.conversation_id]
            if turn := turns.pop(message.id, None):
                turn.parent_id, turn.request = message.parent_id, message.request or TurnRequest()
                turn.draft.move(message)
                turns[turn.id] = turn

    def is_steered(self, turn: LiveTurn) -> bool:
        waiting = [other for other in self.of(turn.conversation_id) if other is not turn and not other.draft.started]
        return any(other.request.steers for other in waiting)

    def unstored(self, reply: Message) -> LiveTurn:
        """A turn that can be watched, and belongs to no conversation."""
        self._unstored.add(turn := LiveTurn(reply, self._watchers))
        return turn

    def remove(self, turn: LiveTurn) -> None:
        turns = self._turns[turn.conversation_id]
        del turns[turn.id]
        if not turns:
            del self._turns[turn.conversation_id]

    def call_off(self, turn: LiveTurn) -> None:
        """For one whose row has gone. Its watchers hear that it has stopped."""
        turn.draft.end(Ending("stopped"))
        turn.settle()
        self.remove(turn)

    @contextmanager
    def watching(self, conversation_id: str, watcher: Watcher) -> Iterator[None]:
        watchers = self._watchers.setdefault(conversation_id, [])
        watchers.append(watcher)
        try:
            yield
        finally:
            watchers.remove(watcher)
            if not watchers:
                del self._watchers[conversation_id]
