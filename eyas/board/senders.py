"""In a shared conversation, a turn is its sender's."""

from eyas.conversations.records import TurnRequest
from eyas.errors import Refusal


def require_sender(user_id: str | None, request: TurnRequest | None) -> None:
    if request and request.user_id not in (None, user_id):
        raise Refusal(403, "not_your_turn", "Only whoever sent the message can do this.")
