"""The messages that wait behind a running turn. They are part of the thread already, in the order they will run."""

from typing import TypeAlias

from msgspec.structs import replace

from eyas.board.senders import require_sender
from eyas.conversations.records import Conversation, Message, TurnRequest
from eyas.errors import Refusal

# A reply that has not begun, after its question if it has one.
Entry: TypeAlias = tuple[Message, ...]


def entries(waiting: list[Message]) -> list[Entry]:
    ends = [index + 1 for index, message in enumerate(waiting) if message.role == "assistant"]
    return [tuple(waiting[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


def not_waiting() -> Refusal:
    return Refusal(409, "not_waiting", "This message is not waiting any more.")


def own(queue: list[Entry], message_id: str, user_id: str | None) -> Entry:
    for entry in queue:
        if any(message.id == message_id for message in entry):
            require_sender(user_id, entry[-1].request)
            return entry
    raise not_waiting()


def steering(entry: Entry, running: TurnRequest) -> Entry:
    """It goes on with the running turn's model, unless it names one."""
    *asked, reply = entry
    request = reply.request or TurnRequest()
    return (*asked, replace(reply, request=replace(request, steers=True, model=request.model or running.model)))


def chained(conversation: Conversation, running_id: str, queue: list[Entry]) -> tuple[Conversation, list[Message]]:
    """Behind the running turn again, those that steer first. New numbers keep parents before their children."""
    head_id, seq, moved = running_id, conversation.last_seq, []
    for entry in sorted(queue, key=lambda entry: not (entry[-1].request and entry[-1].request.steers)):
        for message in entry:
            moved.append(replace(message, parent_id=head_id, seq=seq + 1))
            head_id, seq = message.id, seq + 1
    return replace(conversation, head_id=head_id, last_seq=seq), moved
