"""Answering the card on which a turn has ended."""

from actors import cards, conversations
from actors.context import Context
from eyas.conversations.views import MessageView, message_view
from eyas.record import Record
from eyas.security.access import Caller
from web.routes import Area

area = Area()


class CardAnswer(Record, frozen=True):
    answer: str


class CardAnswered(Record, frozen=True):
    message: MessageView
    # The turn that goes on, which the conversation's stream now follows.
    turn_id: str | None


@area.route("POST", "/conversations/<conversation_id>/cards/<turn_id>", "chat")
async def answer_card(
    context: Context, caller: Caller, conversation_id: str, turn_id: str, body: CardAnswer
) -> CardAnswered:
    """Answer a reply's `turnMeta.card`, once. A plan: approve, skip, reject. A skill: use, skip, disable. A team:
    accept, skip, skip_missing."""
    answered, turn = await conversations.ask(
        context, caller.user.id, conversation_id, lambda actor: cards.answer(actor, caller, turn_id, body.answer)
    )
    return CardAnswered(message_view(answered), turn.id if turn else None)
