"""What a turn's model was sent."""

from collections import Counter

from actors import conversations
from actors.context import Context
from actors.memory import DRILL_DOWNS
from eyas.conversations.composition import PERSONAL, Composition, Recall, Screening, SentSection, as_sent
from eyas.conversations.sections import Zone
from eyas.record import Record
from eyas.security.access import Caller
from eyas.store import compositions
from web.routes import Area

area = Area()


class CompositionQuery(Record, frozen=True):
    turn_id: str | None = None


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


class TurnContext(Record, frozen=True):
    # Null where no model was called, or its record has expired.
    composition: CompositionView | None


class Deliveries(Record, frozen=True):
    providers: list[compositions.ProviderDelivery]
    # Zero is for good.
    kept_for_days: int


@area.route("GET", "/conversations/<conversation_id>/context", "read")
async def turn_context(context: Context, caller: Caller, conversation_id: str, query: CompositionQuery) -> TurnContext:
    """The last model call of a turn: of the running or latest one, unless `turnId` names another."""
    turns = context.live.of(conversation_id)
    conversation = await conversations.owned(context, caller.user.id, conversation_id)
    running = (turn.composition() for turn in turns if query.turn_id in (None, turn.id))
    found = next(filter(None, running), None) or await context.store.read(
        lambda db: compositions.find(
            db, conversation_id, query.turn_id or conversation.head_id, or_latest=query.turn_id is None
        )
    )
    return TurnContext(_view(found, is_own=found.user_id == caller.user.id) if found else None)


@area.route("GET", "/memory-delivery", "signed_in")
async def memory_delivery(context: Context, caller: Caller) -> Deliveries:
    """By provider, how memory reached the models in recent turns. Admins get everyone's, others their own."""
    user_id = caller.whose_figures(None)
    found = await context.store.read(lambda db: compositions.delivery_by_provider(db, user_id))
    return Deliveries(found, context.config.retention.context_days)


def _view(made: Composition, *, is_own: bool) -> CompositionView:
    return CompositionView(
        turn_id=made.turn_id,
        at=made.at,
        provider=made.provider,
        model=made.model,
        tokens=made.fill.tokens,
        measured=made.fill.measured,
        window=made.fill.window,
        sections=[_section(one, is_hidden=one.name in PERSONAL and not is_own) for one in made.sections],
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
