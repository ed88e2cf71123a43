"""What stands beside a conversation: its history, its activities and its files."""

from collections.abc import Mapping
from datetime import date
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict, replace

from actors import conversations, rail
from actors.budget import today
from actors.context import Context
from eyas.conversations.activities import Activity, ActivityType, Standing
from eyas.conversations.chronicle import EntryKind, HistoryEntry
from eyas.conversations.records import Attachment
from eyas.record import Record
from eyas.security.access import Caller
from eyas.store import accounts, activities, chronicle
from eyas.store import conversations as table
from web.routes import LARGE_BODY, Area, Done

area = Area()

ONE = "/conversations/<conversation_id>"


class HistoryQuery(Record, frozen=True):
    kind: EntryKind | None = None
    limit: Annotated[int, Meta(ge=1, le=100_000)] = 100


class HistoryItem(HistoryEntry, frozen=True):
    """A project is given by its name, which is empty for one that the reader is not in."""

    author: str | None = None


class History(Record, frozen=True):
    entries: list[HistoryItem]
    has_more: bool


class NewHistoryNote(Record, frozen=True):
    text: Annotated[str, Meta(max_length=100_000)]


class ActivityQuery(Record, frozen=True):
    # The reader's, where it is not the daemon's.
    today: date | None = None


class ActivityView(Activity, frozen=True, kw_only=True):
    group: Standing


class Activities(Record, frozen=True):
    activities: list[ActivityView]


class NewActivity(Record, frozen=True):
    due_date: date
    type: ActivityType = "task"
    summary: Annotated[str, Meta(max_length=200)] = ""


class ActivityMark(Record, frozen=True):
    done: bool


class ConversationFiles(Record, frozen=True):
    files: list[Attachment]


@area.route("GET", f"{ONE}/history", "read")
async def conversation_history(context: Context, caller: Caller, conversation_id: str, query: HistoryQuery) -> History:
    """Its notes and the changes of its tracked fields, the latest first."""
    await conversations.seen_by(context, caller.user.id, conversation_id)
    found, users = await context.store.read(
        lambda db: (chronicle.latest(db, conversation_id, query.kind, query.limit + 1), accounts.users(db))
    )
    authors = {user.id: user.username for user in users}
    projects = {project.id: project.name for project in context.projects.value.of(caller.user.id)}
    return History([_item(entry, authors, projects) for entry in found[: query.limit]], len(found) > query.limit)


@area.route("POST", f"{ONE}/history", "chat", status=201, body_limit=LARGE_BODY)
async def add_history_note(context: Context, caller: Caller, conversation_id: str, body: NewHistoryNote) -> HistoryItem:
    """Add a note for the people who see the conversation. No model is sent it."""
    note = await rail.add_note(context, caller.user.id, conversation_id, body.text)
    return HistoryItem(**asdict(note), author=caller.user.username)


@area.route("DELETE", f"{ONE}/history/<note_id>", "chat")
async def delete_history_note(context: Context, caller: Caller, conversation_id: str, note_id: str) -> Done:
    """Delete a note of one's own."""
    await rail.delete_note(context, caller.user.id, conversation_id, note_id)
    return Done()


@area.route("GET", f"{ONE}/activities", "read")
async def list_activities(context: Context, caller: Caller, conversation_id: str, query: ActivityQuery) -> Activities:
    """What is planned for it, the soonest first."""
    await conversations.seen_by(context, caller.user.id, conversation_id)
    found = await context.store.read(lambda db: activities.of(db, conversation_id))
    day = (query.today or today()).isoformat()
    return Activities([ActivityView(**asdict(one), group=one.standing(day)) for one in found])


@area.route("POST", f"{ONE}/activities", "chat", status=201)
async def plan_activity(context: Context, caller: Caller, conversation_id: str, body: NewActivity) -> Activity:
    """Plan an activity."""
    return await rail.plan(context, caller.user.id, conversation_id, body.type, body.summary, body.due_date)


@area.route("PATCH", f"{ONE}/activities/<activity_id>", "chat")
async def mark_activity(
    context: Context, caller: Caller, conversation_id: str, activity_id: str, body: ActivityMark
) -> Activity:
    """Mark an activity as done, or as open again."""
    return await rail.mark(context, caller.user.id, conversation_id, activity_id, done=body.done)


@area.route("DELETE", f"{ONE}/activities/<activity_id>", "chat")
async def delete_activity(context: Context, caller: Caller, conversation_id: str, activity_id: str) -> Done:
    """Delete an activity."""
    await rail.delete_activity(context, caller.user.id, conversation_id, activity_id)
    return Done()


@area.route("GET", f"{ONE}/files", "read")
async def list_conversation_files(context: Context, caller: Caller, conversation_id: str) -> ConversationFiles:
    """Its attachments, and the files that its turns wrote in its workspace, the latest first."""
    await conversations.seen_by(context, caller.user.id, conversation_id)
    return ConversationFiles(await context.store.read(lambda db: table.attachments_of(db, conversation_id)))


def _item(entry: HistoryEntry, authors: Mapping[str, str], projects: Mapping[str, str]) -> HistoryItem:
    if entry.field == "project":
        old, new = (project_id and projects.get(project_id, "") for project_id in (entry.old, entry.new))
        entry = replace(entry, old=old, new=new)
    return HistoryItem(**asdict(entry), author=authors.get(entry.user_id or ""))
