"""What the API says of a thread beside its messages."""

from eyas.conversations.records import Conversation, Message
from eyas.record import Record


class Outline(Record, frozen=True):
    # A message up to this number that is neither listed nor earlier in the thread is on another branch, or removed.
    last_seq: int
    # For each listed message that has other versions, the ids of them all, the oldest first.
    versions: list[list[str]]
    # The turns that have not begun, which are not listed.
    queued: list[str]
    # The waiting messages that steer.
    steering: list[str]
    # The replies of which file edits were undone.
    undone: list[str]


def outline(conversation: Conversation, shown: list[Message], versions: list[list[str]], undone: set[str]) -> Outline:
    queued = [message for message in shown if message.state == "queued"]
    steering = [one.parent_id for one in queued if one.parent_id and one.request and one.request.steers]
    return Outline(conversation.last_seq, versions, [one.id for one in queued], steering, sorted(undone))
