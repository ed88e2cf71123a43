"""The answer to a card. It runs in the conversation's actor, so that only one of two answers counts."""

from msgspec.structs import replace

from actors import skills
from actors.conversation import Conversation
from actors.live import LiveTurn
from eyas.conversations.announcements import MessageAccepted
from eyas.conversations.cards import Card, SkillCard
from eyas.conversations.records import Message, TurnRequest
from eyas.conversations.views import message_view
from eyas.errors import Refusal, invalid, not_found
from eyas.security.access import Caller
from eyas.skills import library
from eyas.skills.choices import with_skill
from eyas.store import conversations as table


async def open_card(actor: Conversation, turn_id: str) -> tuple[Message, Card]:
    reply = await actor.context.store.read(lambda db: table.message(db, actor.id, turn_id))
    if reply is None or reply.meta is None or reply.meta.card is None or reply.state != "done":
        raise not_found("card")
    if reply.meta.card.answer is not None or actor.record.head_id != turn_id:
        raise Refusal(409, "card_closed", "This card has been answered, or a later message has taken its place.")
    return reply, reply.meta.card


async def answer(actor: Conversation, caller: Caller, turn_id: str, choice: str) -> tuple[Message, LiveTurn | None]:
    """The answered reply, and the turn that goes on from it. Both are stored in one transaction."""
    context, record = actor.context, replace(actor.record, open_card=None)
    reply, card = await open_card(actor, turn_id)
    assert reply.meta is not None
    request = replace(reply.request or TurnRequest(), steers=False)
    if choice not in card.choices:
        raise invalid("answer", f"Answer with one of: {', '.join(card.choices)}.")
    card = replace(card, answer=choice)

    if isinstance(card, SkillCard):
        record = with_skill(record, card.skill_id, used=choice == "use")
        if choice == "disable":
            caller.require("admin")
            skill_id = card.skill_id
            await skills.change(context, lambda root: library.switch(root, skill_id, False))

    answered, turn = replace(reply, meta=replace(reply.meta, card=card)), None
    if card.goes_on:
        turn = await actor.open_turn(record, request, also=lambda db, _: table.save_answer(db, answered))
    else:
        await context.store.write(lambda db: table.save_answer(db, answered))
        actor.record = record
        actor.announce()
    context.announce(record, MessageAccepted(actor.id, message_view(answered)))
    return answered, turn
