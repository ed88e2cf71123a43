"""What went into a turn's last model call, and which memory reached the model."""

from collections.abc import Iterable, Sequence
from typing import Literal, TypeAlias

from eyas.conversations.blocks import Block, ToolResult
from eyas.conversations.fill import Fill
from eyas.conversations.sections import Zone
from eyas.providers.models import ModelRef
from eyas.record import Record
from eyas.text import spliced

MEMORY_TOOLS = ("memory_search", "memory_expand")
# How often one answer may call them.
DRILL_DOWNS = 3
# The sections that hold one user's notes.
PERSONAL = ("memory-recall",)

# The prompt was scanned; or it was not, since the model is local or the policy is off.
Screening: TypeAlias = Literal["scanned", "local", "off"]
# With the last two, recall was withheld: the project has other members, or the voice is external.
Recall: TypeAlias = Literal["delivered", "none", "no_room", "failed", "shared", "external"]


class Swap(Record, frozen=True):
    """A placeholder, and the characters of a section for which it was sent."""

    start: int
    end: int
    type: str
    placeholder: str


class SentSection(Record, frozen=True, omit_defaults=True):
    name: str
    zone: Zone
    tokens: int
    text: str
    generated: bool = False
    cut_from: int | None = None
    swaps: tuple[Swap, ...] = ()
    # In the store, a long text is kept once, under this.
    digest: str = ""


class Composition(Record, frozen=True, kw_only=True):
    turn_id: str
    conversation_id: str
    # Who sent the turn.
    user_id: str
    at: str
    provider: str
    model: str
    # The window for which the prompt was sized, and the one that the model's runtime reported.
    sized_for: int | None
    reported_window: int | None = None
    estimated_tokens: int
    measured_tokens: int | None = None
    sections: tuple[SentSection, ...]
    tools: tuple[str, ...]
    tool_tokens: int
    messages: int
    message_tokens: int
    # Null if the call never got so far as to be sent.
    screening: Screening | None = None
    policy_version: str | None = None
    # By memory tool, how many values were masked in its results.
    masked_results: dict[str, int]
    recall: Recall
    recalled_notes: int = 0
    recalled_whole: int = 0
    recall_tokens: int = 0
    recall_budget: int
    can_drill: bool
    drill_calls: int = 0
    drilled_notes: int = 0
    # The system prompt was handed to a CLI, which makes the requests.
    through_cli: bool

    @property
    def fill(self) -> Fill:
        tokens, window = self.measured_tokens or self.estimated_tokens, self.reported_window or self.sized_for
        model = ModelRef(self.provider, self.model)
        return Fill(tokens, self.measured_tokens is not None, window, model, self.reported_window is not None)


def as_sent(section: SentSection) -> str:
    return spliced(section.text, ((swap.start, swap.end, swap.placeholder) for swap in section.swaps))


def within(swaps: Sequence[Swap], start: int, end: int) -> tuple[Swap, ...]:
    """Those of a longer text that touch this part of it, counted from the part's beginning."""
    return tuple(
        Swap(max(swap.start, start) - start, min(swap.end, end) - start, swap.type, swap.placeholder)
        for swap in swaps
        if swap.start < end and swap.end > start
    )


def drill_downs(blocks: Iterable[Block]) -> tuple[int, int]:
    """How often a reply consulted memory, and how many notes it read. No note's text can hold the tag counted here."""
    results = [block for block in blocks if type(block) is ToolResult and block.name in MEMORY_TOOLS]
    read = [result.output.count("</note>") for result in results if result.status == "succeeded"]
    return len(read), sum(read)
