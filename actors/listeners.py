"""Who hears a model call."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import trio
from msgspec.structs import replace

from actors.live import LiveTurn
from eyas.conversations.blocks import Text, ToolCall
from eyas.conversations.composition import Screening
from eyas.conversations.outcome import Cost, EffortOutcome, Notice, Usage
from eyas.conversations.signals import Waiting
from eyas.privacy.outbound import Masking
from eyas.providers.events import Event
from eyas.providers.models import ModelRef
from eyas.providers.reasoning import Level

if TYPE_CHECKING:
    from actors.clis.steps import CliSteps


class Listener:
    """By itself, it only gathers the text: enough for a call that nobody watches."""

    # For a CLI: the turn whose child it becomes, and what runs its tool calls. With no steps, it gets no tools.
    turn: LiveTurn | None = None
    cli_steps: "CliSteps | None" = None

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

    def screened(self, how: Screening, masking: Masking | None = None) -> None:
        """What the privacy policy made of what is about to be sent."""

    def window_is(self, tokens: int) -> None:
        """What a CLI says of its model's window."""

    def runs_with(self, model: str | None, effort: Level | None) -> None:
        """What a CLI says that it runs. None changes nothing."""

    def inner_step(self, step: int) -> None:
        """A round trip that a CLI makes within the call."""

    def waiting(self, why: Notice | None) -> None:
        """The call stands in line, or with None does so no longer."""


class Recorder(Listener):
    """Writes straight into a turn's draft."""

    def __init__(self, turn: LiveTurn) -> None:
        self.turn = self._turn = turn
        self._draft = turn.draft
        # The calls of the step in hand. They enter the draft when they are about to run.
        self.calls: list[ToolCall] = []
        self._before = turn.draft.meta
        self._opens_paragraph = False

    def next_step(self, step: int) -> None:
        self.calls, self._before = [], self._draft.meta
        self._opens_paragraph = any(type(block) is Text for block in self._draft.closed_blocks)
        self.inner_step(step)

    def inner_step(self, step: int) -> None:
        self._draft.update(steps=step)
        self._begin_round_trip()
        if step > 1:
            usage = self._draft.meta.usage or Usage()
            billed = usage.prompt_tokens + usage.output_tokens
            self.progress({"code": "step", "step": step, "maxSteps": self._turn.max_steps, "tokens": billed})

    def attempt(self, model: ModelRef, effort: EffortOutcome | None) -> None:
        sums = {"usage": self._before.usage, "cost": self._before.cost}
        self._draft.update(provider=model.provider_id, model=model.model_id, real_model=None, effort=effort, **sums)
        self._begin_round_trip()

    def _begin_round_trip(self) -> None:
        if assembly := self._turn.assembly:
            assembly.round_trip(usage.prompt_tokens if (usage := self._draft.meta.usage) else 0)

    def screened(self, how: Screening, masking: Masking | None = None) -> None:
        if assembly := self._turn.assembly:
            assembly.screened(how, masking)

    def window_is(self, tokens: int) -> None:
        if assembly := self._turn.assembly:
            assembly.update(reported_window=tokens)

    def runs_with(self, model: str | None, effort: Level | None) -> None:
        if model:
            self._draft.update(real_model=str(model)[:200])
        if effort:
            wished = self._draft.meta.effort or EffortOutcome(effort, None, "model")
            self._draft.update(effort=replace(wished, effective=effort))

    def emit(self, events: list[Event]) -> None:
        self._turn.heard_at = trio.current_time()
        if events:
            self._draft.add(self._of_the_turn(events))
            self._turn.changed()

    def _of_the_turn(self, events: list[Event]) -> Iterator[Event]:
        for event in events:
            if type(event) is Text and self._opens_paragraph:
                self._opens_paragraph = False
                yield Text(f"\n\n{event.text}")
            elif type(event) is Usage:
                total = event.plus(self._before.usage)
                if assembly := self._turn.assembly:
                    assembly.counted(total.prompt_tokens)
                yield total
            elif type(event) is Cost:
                yield event.plus(self._before.cost)
            elif type(event) is ToolCall:
                self.calls.append(event)
            else:
                yield event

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
