"""Who hears a model call."""

import trio

from actors.live import LiveTurn
from eyas.conversations.blocks import Text
from eyas.conversations.outcome import EffortOutcome, Notice
from eyas.conversations.signals import Waiting
from eyas.providers.events import Event
from eyas.providers.models import ModelRef


class Listener:
    """By itself, it only gathers the text: enough for a call that nobody watches."""

    def __init__(self) -> None:
        self.pieces: list[str] = []

    def attempt(self, model: ModelRef, effort: EffortOutcome | None) -> None:
        pass

    def emit(self, events: list[Event]) -> None:
        self.pieces += [event.text for event in events if isinstance(event, Text)]

    def note(self, notice: Notice) -> None:
        pass

    def progress(self, notice: Notice) -> None:
        pass

    def waiting(self, why: Notice | None) -> None:
        """The call stands in line, or with None does so no longer."""


class Recorder(Listener):
    """Writes straight into a turn's draft."""

    def __init__(self, turn: LiveTurn) -> None:
        self._turn, self._draft = turn, turn.draft

    def attempt(self, model: ModelRef, effort: EffortOutcome | None) -> None:
        self._draft.update(provider=model.provider_id, model=model.model_id, effort=effort, usage=None, cost=None)

    def emit(self, events: list[Event]) -> None:
        self._turn.heard_at = trio.current_time()
        if events:
            self._draft.add(events)
            self._turn.changed()

    def note(self, notice: Notice) -> None:
        """A second attempt does not say again what the first has said."""
        if notice not in self._draft.meta.notices and not self._draft.ended:
            self._draft.note(notice)
            self._turn.changed()

    def progress(self, notice: Notice) -> None:
        self._turn.heard_at = trio.current_time()
        if not self._draft.ended:
            self._draft.progress = notice
            self._turn.changed()

    def waiting(self, why: Notice | None) -> None:
        self._turn.report(Waiting(why is not None))
        if why is not None:
            self.progress(why)
