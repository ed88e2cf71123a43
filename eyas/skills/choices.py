"""What a conversation has decided about each skill."""

from collections.abc import Iterable

from msgspec.structs import replace

from eyas.conversations.cards import SkillCard
from eyas.conversations.records import Conversation, Message


def with_skill(conversation: Conversation, skill_id: str, *, used: bool) -> Conversation:
    return replace(conversation, skills={**conversation.skills, skill_id: used})


def settled(conversation: Conversation, thread: Iterable[Message]) -> set[str]:
    """Those that are not proposed again. Writing on past a card is an answer too."""
    cards = (message.meta.card for message in thread if message.meta)
    return {*conversation.skills, *(card.skill_id for card in cards if type(card) is SkillCard)}
