"""What users can do with a conversation's notes and activities. No model sees either."""

from collections.abc import Callable
from datetime import date
from typing import TypeVar

from msgspec.structs import replace

from actors.context import Context
from eyas.conversations.activities import MAX_ACTIVITIES, Activity, ActivityType
from eyas.conversations.announcements import RailChanged
from eyas.conversations.chronicle import HistoryEntry
from eyas.conversations.records import Conversation
from eyas.errors import Refusal, invalid, not_found
from eyas.record import new_id, timestamp
from eyas.store import activities, chronicle, conversations
from eyas.store.storage import Db
from eyas.text import one_line

T = TypeVar("T")


async def add_note(context: Context, user_id: str, conversation_id: str, text: str) -> HistoryEntry:
    if not text.strip():
        raise invalid("text", "A note needs some text.")
    note = HistoryEntry(new_id(), conversation_id, user_id, timestamp(), "note", text.strip())
    await _write(context, user_id, conversation_id, lambda db: chronicle.add(db, [note]))
    return note


async def delete_note(context: Context, user_id: str, conversation_id: str, note_id: str) -> None:
    def job(db: Db) -> None:
        if not chronicle.delete_note(db, conversation_id, user_id, note_id):
            raise not_found("note")

    await _write(context, user_id, conversation_id, job)


async def plan(
    context: Context, user_id: str, conversation_id: str, kind: ActivityType, summary: str, due: date
) -> Activity:
    activity = Activity(new_id(), conversation_id, user_id, kind, one_line(summary), due.isoformat())

    def job(db: Db) -> None:
        if len(activities.of(db, conversation_id)) >= MAX_ACTIVITIES:
            message = f"A conversation holds at most {MAX_ACTIVITIES} activities. Delete some."
            raise Refusal(409, "too_many_activities", message, limit=MAX_ACTIVITIES)
        activities.put(db, activity)

    await _write(context, user_id, conversation_id, job)
    return activity


async def mark(context: Context, user_id: str, conversation_id: str, activity_id: str, *, done: bool) -> Activity:
    def job(db: Db) -> Activity:
        old = _activity(db, conversation_id, activity_id)
        activities.put(db, marked := replace(old, done_at=(old.done_at or timestamp()) if done else None))
        return marked

    return await _write(context, user_id, conversation_id, job)


async def delete_activity(context: Context, user_id: str, conversation_id: str, activity_id: str) -> None:
    def job(db: Db) -> None:
        activities.delete(db, _activity(db, conversation_id, activity_id).id)

    await _write(context, user_id, conversation_id, job)


def _activity(db: Db, conversation_id: str, activity_id: str) -> Activity:
    if (activity := activities.get(db, conversation_id, activity_id)) is None:
        raise not_found("activity")
    return activity


async def _write(context: Context, user_id: str, conversation_id: str, job: Callable[[Db], T]) -> T:
    def checked(db: Db) -> tuple[Conversation, T]:
        return conversations.require_seen(db, user_id, conversation_id), job(db)

    conversation, result = await context.store.write(checked)
    context.announce(conversation, RailChanged(conversation_id))
    return result
