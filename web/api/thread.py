"""What can be done to a conversation's thread: edit, regenerate, fork, reorder what waits, undo, export."""

from typing import Literal

import trio
from msgspec import UNSET, UnsetType
from quart import Response

from actors import branching, conversations, forking, queueing, undo
from actors.context import Context
from eyas.conversations import export
from eyas.conversations.changes import NewMessage, Title, model_named
from eyas.conversations.edits import UndoFile
from eyas.conversations.frames import Cursor
from eyas.conversations.views import ConversationSummary, message_view
from eyas.record import Record, timestamp
from eyas.security.access import Caller
from eyas.store import conversations as table
from web import sse
from web.routes import LARGE_BODY, Area, Done

area = Area()

ONE = "/conversations/<conversation_id>"
MESSAGE = f"{ONE}/thread/<message_id>"


class Regeneration(Record, frozen=True):
    provider: str | UnsetType = UNSET
    model: str | UnsetType = UNSET


class NewFork(Record, frozen=True):
    # The last message to copy. Without one, the whole branch that is shown.
    message_id: str | None = None
    title: Title = ""


class UndoChoice(Record, frozen=True):
    # Undo the other files, where some cannot be put back.
    skip_conflicts: bool = False


class UndoFiles(Record, frozen=True):
    files: list[UndoFile]


class ExportQuery(Record, frozen=True):
    format: Literal["markdown", "json"] = "markdown"


@area.route("POST", f"{MESSAGE}/edit", "chat", body_limit=LARGE_BODY, answers=sse.MEDIA_TYPE)
async def edit_message(
    context: Context, caller: Caller, conversation_id: str, message_id: str, body: NewMessage
) -> Response:
    """Send another version of a message, on a new branch. Without `attachmentIds`, it keeps the original's."""
    turn = await conversations.ask(
        context, caller.user.id, conversation_id, lambda actor: branching.edit(actor, message_id, body)
    )
    return sse.turn_stream(context, caller.user.id, conversation_id, Cursor(turn.draft))


@area.route("POST", f"{MESSAGE}/regenerate", "chat", answers=sse.MEDIA_TYPE)
async def regenerate_answer(
    context: Context, caller: Caller, conversation_id: str, message_id: str, body: Regeneration
) -> Response:
    """Answer a question again, on a new branch. Name the question, or any reply to it."""
    model = model_named(body.provider, body.model, "provider", "model")
    turn = await conversations.ask(
        context, caller.user.id, conversation_id, lambda actor: branching.regenerate(actor, message_id, model)
    )
    return sse.turn_stream(context, caller.user.id, conversation_id, Cursor(turn.draft))


@area.route("POST", f"{MESSAGE}/select", "chat")
async def select_branch(context: Context, caller: Caller, conversation_id: str, message_id: str) -> Done:
    """Go on from the newest branch through this message, unless the thread holds it already."""
    await conversations.ask(context, caller.user.id, conversation_id, lambda actor: branching.select(actor, message_id))
    return Done()


@area.route("POST", f"{MESSAGE}/steer", "chat")
async def steer_with_message(context: Context, caller: Caller, conversation_id: str, message_id: str) -> Done:
    """Give a waiting message to the model before its next call."""
    await conversations.ask(context, caller.user.id, conversation_id, lambda actor: queueing.steer(actor, message_id))
    return Done()


@area.route("DELETE", MESSAGE, "chat")
async def withdraw_message(context: Context, caller: Caller, conversation_id: str, message_id: str) -> Done:
    """Remove a message that still waits for its turn."""
    await conversations.ask(
        context, caller.user.id, conversation_id, lambda actor: queueing.withdraw(actor, message_id)
    )
    return Done()


@area.route("GET", f"{MESSAGE}/undo", "chat")
async def preview_undo(context: Context, caller: Caller, conversation_id: str, message_id: str) -> UndoFiles:
    """The files that a reply has edited, and whether each can be put back."""
    user = caller.user
    return UndoFiles(
        await conversations.ask(context, user.id, conversation_id, lambda actor: undo.preview(actor, user, message_id))
    )


@area.route("POST", f"{MESSAGE}/undo", "chat")
async def undo_edits(
    context: Context, caller: Caller, conversation_id: str, message_id: str, body: UndoChoice
) -> UndoFiles:
    """Put back the files that a reply has edited: all, or none. What commands have changed is not covered."""
    user, skip = caller.user, body.skip_conflicts
    return UndoFiles(
        await conversations.ask(
            context, user.id, conversation_id, lambda actor: undo.undo(actor, user, message_id, skip_conflicts=skip)
        )
    )


@area.route("POST", f"{ONE}/fork", "chat", status=201)
async def fork_conversation(
    context: Context, caller: Caller, conversation_id: str, body: NewFork
) -> ConversationSummary:
    """Start a conversation with a copy of the thread up to a message."""
    return context.summary(await forking.fork(context, caller.user, conversation_id, body.message_id, body.title))


@area.route("GET", f"{ONE}/export", "read", answers="application/octet-stream")
async def export_conversation(context: Context, caller: Caller, conversation_id: str, query: ExportQuery) -> Response:
    """A download: the branch that is shown as Markdown, or all branches as JSON."""
    conversation, is_json = (
        await conversations.seen_by(context, caller.user.id, conversation_id),
        query.format == "json",
    )
    summary, turns = context.summary(conversation), context.live.of(conversation_id)
    stored = await context.store.read(
        lambda db: table.all_messages(db, conversation_id) if is_json else table.thread(db, conversation.head_id)
    )
    messages = context.live.overlay(turns, conversation_id, stored)

    def write() -> bytes:
        views = [message_view(message) for message in messages]
        if not is_json:
            return export.as_markdown(conversation.title, views)
        head_id = conversation.head_id
        return export.as_json(
            export.Export(exported_at=timestamp(), conversation=summary, head_id=head_id, messages=views)
        )

    headers = {
        "Content-Disposition": export.disposition(conversation.title, "json" if is_json else "md"),
        "Content-Security-Policy": "sandbox; default-src 'none'",
        "Cache-Control": "no-store",
    }
    media_type = "application/json" if is_json else "text/markdown; charset=utf-8"
    return Response(await trio.to_thread.run_sync(write), headers=headers, content_type=media_type)
