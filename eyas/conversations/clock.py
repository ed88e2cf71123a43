"""Tells a model the time, by marks that follow from stored times alone, so that a cached history stays as it was."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from eyas.conversations.records import Message

PRECISION = timedelta(minutes=5)


def beginning(began_at: str) -> str:
    return f"This conversation began on {_spelt(datetime.fromisoformat(began_at))}. Later times are in <eyas-time>."


def marks(began_at: str, thread: Iterable[Message]) -> dict[int, str]:
    """By seq, for each question that was sent a while after the last time that the model was told."""
    told, found = datetime.fromisoformat(began_at), {}
    for message in thread:
        if message.role == "user" and abs((sent := datetime.fromisoformat(message.created_at)) - told) >= PRECISION:
            told, found[message.seq] = sent, f"<eyas-time>{_spelt(sent)}</eyas-time>"
    return found


def _spelt(moment: datetime) -> str:
    return f"{moment.astimezone():%A, %Y-%m-%d %H:%M %Z}"
