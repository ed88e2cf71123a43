"""What every backend yields while a model answers."""

from typing import TypeAlias

from msgspec import Struct

from eyas.conversations.blocks import Text, Thinking, ToolCall
from eyas.conversations.outcome import Cost, Usage


class Answering(Struct, frozen=True):
    """The model that answers is another than the one asked for."""

    model: str
    # It is only the server's word, and may be no id that can be asked for.
    as_reported: bool = False


# Usage and cost are running totals for the call: each replaces the one before.
Event: TypeAlias = Text | Thinking | ToolCall | Usage | Cost | Answering
