"""The named parts of a prompt, and how they are cut to a model's window."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from eyas.conversations.compaction import text_tokens
from eyas.privacy.clipping import clipped, head_within
from eyas.text import fair_share

# In the system prompt, or attached to the user's message.
Zone: TypeAlias = Literal["system", "turn"]

ASSUMED_WINDOW = 100_000
# The rest of the window is for the tools, the conversation and the answer.
SYSTEM_SHARE = 1 / 3
SMALLEST_SECTION = 100
SEPARATOR = "\n\n"


class Section(Struct, frozen=True):
    name: str
    text: str
    # EYAS wrote it, and it is never cut.
    generated: bool = False
    zone: Zone = "system"
    # Its size in tokens before it was cut.
    cut_from: int | None = None


def fitted(sections: Sequence[Section], window: int | None) -> list[Section]:
    """Without the empty ones. Short sections stay whole, and the long ones share what is left equally."""
    kept = [section for section in sections if section.text]
    room = (window or ASSUMED_WINDOW) * SYSTEM_SHARE - sum(text_tokens(one.text) for one in kept if one.generated)
    share = fair_share((text_tokens(section.text) for section in kept if not section.generated), room)
    return kept if share is None else [_within(section, max(share, SMALLEST_SECTION)) for section in kept]


def joined(sections: Sequence[Section]) -> str:
    return SEPARATOR.join(section.text for section in sections)


def _within(section: Section, tokens: float) -> Section:
    if section.generated or (size := text_tokens(section.text)) <= tokens:
        return section
    # With the mark of the cut it is no longer ASCII, and so is counted by its bytes.
    length = len(head_within(section.text, int(tokens - 2) * 3))
    return replace(section, text=clipped(section.text, length), cut_from=round(size))
