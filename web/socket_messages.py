"""What travels on the websocket. A client sends one command a message; the daemon sends arrays of items."""

from typing import Any, TypeAlias

from eyas.conversations.announcements import Announcement
from eyas.conversations.changes import NewMessage
from eyas.record import Record


class WatchCommand(Record, frozen=True, tag="watch"):
    """Send the frames of this conversation's running or last turn, and of all later ones."""

    conversation_id: str
    last_event_id: str | None = None


class UnwatchCommand(Record, frozen=True, tag="unwatch"):
    conversation_id: str


class SendCommand(Record, frozen=True, tag="send"):
    """Send a message, and watch its turn. With no conversation, a new one is made."""

    message: NewMessage
    conversation_id: str | None = None
    request_id: str | None = None


class StopCommand(Record, frozen=True, tag="stop"):
    conversation_id: str


Command: TypeAlias = WatchCommand | UnwatchCommand | SendCommand | StopCommand


class FramesItem(Record, frozen=True, tag="frames"):
    conversation_id: str
    # The reply's id, and its place in the thread.
    turn_id: str
    seq: int
    last_event_id: str
    frames: list[Any]


class AcceptedItem(Record, frozen=True, tag="accepted"):
    request_id: str | None
    conversation_id: str
    turn_id: str


class RefusedItem(Record, frozen=True, tag="refused"):
    request_id: str | None
    conversation_id: str | None
    status: int
    # As an HTTP error's body.
    error: dict[str, Any]


Item: TypeAlias = FramesItem | AcceptedItem | RefusedItem | Announcement
