"""Stop sequences, applied on our side. Some providers take four or none, and few say that one ended the answer."""

from collections.abc import Iterable

from eyas.conversations.blocks import Text, Thinking, ToolCall
from eyas.providers.events import Event


class StopSequences:
    def __init__(self, sequences: Iterable[str]) -> None:
        self.reached = False
        self._sequences = [sequence for sequence in sequences if sequence]
        # What may yet turn out to be the start of a sequence.
        self._held = ""

    def filter(self, events: list[Event]) -> list[Event]:
        """Past a sequence, only usage and cost get through."""
        if not self._sequences:
            return events
        passed: list[Event] = []
        for event in events:
            if not isinstance(event, Text | Thinking | ToolCall):
                passed.append(event)
            elif self.reached:
                continue
            elif not isinstance(event, Text):
                passed += [*self.flush(), event]
            elif text := self._cut(self._held + event.text):
                passed.append(Text(text))
        return passed

    def flush(self) -> list[Event]:
        held, self._held = self._held, ""
        return [Text(held)] if held else []

    def _cut(self, text: str) -> str:
        # The one that is complete first wins, so that the result does not depend on how the text was split.
        if found := [(at + len(stop), at) for stop in self._sequences if (at := text.find(stop)) >= 0]:
            self.reached, self._held = True, ""
            return text[: min(found)[1]]
        safe = min(_start_of_prefix(text, stop) for stop in self._sequences)
        self._held = text[safe:]
        return text[:safe]


def _start_of_prefix(text: str, stop: str) -> int:
    at = text.find(stop[0], max(0, len(text) - len(stop) + 1))
    while at >= 0 and not stop.startswith(text[at:]):
        at = text.find(stop[0], at + 1)
    return len(text) if at < 0 else at
