"""Some servers put the reasoning into the answer, between tags. Only a tag that opens the answer counts."""

from collections.abc import Callable
from typing import Literal

_OPEN, _CLOSE = "<think>", "</think>"
# Before the tag. They are held back until it is known whether one follows.
_MOST_BLANKS = 256


class ThinkTags:
    def __init__(self, say: Callable[[str], None], think: Callable[[str], None]) -> None:
        self._say, self._think = say, think
        self._state: Literal["undecided", "thinking", "closed", "answering"] = "undecided"
        # What may yet turn out to be the start of a tag.
        self._held = ""

    def feed(self, text: str) -> None:
        if self._state == "answering":
            return self._say(text)
        text, self._held = self._held + text, ""
        if self._state == "undecided":
            opening = text.lstrip()
            is_early = len(text) - len(opening) <= _MOST_BLANKS
            if is_early and opening.startswith(_OPEN):
                self._state, text = "thinking", opening.removeprefix(_OPEN)
            elif is_early and _OPEN.startswith(opening):
                self._held = text
                return None
            else:
                self._state = "answering"
                return self._say(text)
        if self._state == "thinking":
            thought, closed, text = text.partition(_CLOSE)
            if not closed:
                start = thought.rfind("<", -len(_CLOSE))
                if start >= 0 and _CLOSE.startswith(thought[start:]):
                    thought, self._held = thought[:start], thought[start:]
                return self._think(thought)
            self._think(thought)
            self._state = "closed"
        # The blank lines after the closing tag are no part of the answer.
        if text := text.lstrip():
            self._state = "answering"
            self._say(text)
        return None

    def flush(self) -> None:
        (self._think if self._state == "thinking" else self._say)(self._held)
        self._held = ""
