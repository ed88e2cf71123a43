"""A composition as its reader may see it."""

from collections import Counter

from eyas.conversations.composition import DRILL_DOWNS, PERSONAL, Composition, Recall, Screening, SentSection, as_sent
from eyas.conversations.sections import Zone
from eyas.record import Record


class SectionView(Record, frozen=True):
    name: str
    zone: Zone
    tokens: int
    generated: bool
    cut_from: int | None
    # Null for notes of another user's.
    assembled: str | None
    # Null where it was sent as it was assembled.
    sent: str | None
    # By type, how many values were masked.
    masked: dict[str, int]


class MemoryDelivery(Record, frozen=True):
    sized_for: int | None
    recall: Recall
    notes: int
    whole: int
    tokens: int
    budget: int
    can_drill: bool
    drill_calls: int
    drill_limit: int
    drilled_notes: int
    through_cli: bool


class CompositionView(Record, frozen=True):
    turn_id: str
    at: str
    provider: str
    model: str
    tokens: int
    measured: bool
    window: int | None
    sections: list[SectionView]
    tools: tuple[str, ...]
    tool_tokens: int
    messages: int
    message_tokens: int
    screening: Screening | None
    policy_version: str | None
    masked_results: dict[str, int]
    memory: MemoryDelivery


def composition_view(made: Composition, reader_id: str) -> CompositionView:
    return CompositionView(
        turn_id=made.turn_id,
        at=made.at,
        provider=made.provider,
        model=made.model,
        tokens=made.fill.tokens,
        measured=made.fill.measured,
        window=made.fill.window,
        sections=[_section(one, is_hidden=one.name in PERSONAL and made.user_id != reader_id) for one in made.sections],
        tools=made.tools,
        tool_tokens=made.tool_tokens,
        messages=made.messages,
        message_tokens=made.message_tokens,
        screening=made.screening,
        policy_version=made.policy_version,
        masked_results=made.masked_results,
        memory=MemoryDelivery(
            sized_for=made.sized_for,
            recall=made.recall,
            notes=made.recalled_notes,
            whole=made.recalled_whole,
            tokens=made.recall_tokens,
            budget=made.recall_budget,
            can_drill=made.can_drill,
            drill_calls=made.drill_calls,
            drill_limit=DRILL_DOWNS,
            drilled_notes=made.drilled_notes,
            through_cli=made.through_cli,
        ),
    )


def _section(section: SentSection, *, is_hidden: bool) -> SectionView:
    facts = (section.name, section.zone, section.tokens, section.generated, section.cut_from)
    if is_hidden:
        return SectionView(*facts, None, None, {})
    masked = dict(Counter(swap.type for swap in section.swaps))
    return SectionView(*facts, section.text, as_sent(section) if masked else None, masked)
