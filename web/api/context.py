"""What a turn's model was sent."""

from actors import conversations
from actors.context import Context
from eyas.conversations.composition_view import CompositionView, composition_view
from eyas.record import Record
from eyas.security.access import Caller
from eyas.store import compositions
from web.routes import Area

area = Area()


class CompositionQuery(Record, frozen=True):
    turn_id: str | None = None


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
    conversation = await conversations.seen_by(context, caller.user.id, conversation_id)
    running = (turn.composition() for turn in turns if query.turn_id in (None, turn.id))
    found = next(filter(None, running), None) or await context.store.read(
        lambda db: compositions.find(
            db, conversation_id, query.turn_id or conversation.head_id, or_latest=query.turn_id is None
        )
    )
    return TurnContext(composition_view(found, caller.user.id) if found else None)


@area.route("GET", "/memory-delivery", "signed_in")
async def memory_delivery(context: Context, caller: Caller) -> Deliveries:
    """By provider, how memory reached the models in recent turns. Admins get everyone's, others their own."""
    user_id = caller.whose_figures(None)
    found = await context.store.read(lambda db: compositions.delivery_by_provider(db, user_id))
    return Deliveries(found, context.config.retention.context_days)
