"""Conversations, their turns and their attachments."""

from typing import Annotated
from urllib.parse import quote

import trio
from msgspec import Meta
from msgspec.structs import asdict, replace
from quart import Response, request
from quart.datastructures import FileStorage

from actors import conversations, folders
from actors.attachments import attach
from actors.compact import Compacted, compact
from actors.context import Context
from actors.lookout import Lookout
from eyas.agents.projects import Folder
from eyas.board.stages import Stage
from eyas.conversations import records
from eyas.conversations.attachments import IMAGE_TYPES, file_name
from eyas.conversations.changes import ConversationPatch, NewConversation, NewMessage
from eyas.conversations.frames import Cursor
from eyas.conversations.outline import Outline, outline
from eyas.conversations.views import AttachmentView, ConversationSummary, MessageView, message_view
from eyas.errors import not_found
from eyas.record import Record
from eyas.routing.binding import EffectiveBinding, effective_binding, effort_options
from eyas.routing.effort import EffortOptions
from eyas.security.access import Caller
from eyas.store import branches, edits
from eyas.store import conversations as table
from eyas.store.storage import Db
from web import paging, sse
from web.routes import LARGE_BODY, Area, Done, token_of

area = Area()

ONE = "/conversations/<conversation_id>"


class ListQuery(Record, frozen=True):
    q: Annotated[str, Meta(max_length=500)] = ""
    archived: bool = False
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100
    cursor: str = ""


class ThreadQuery(Record, frozen=True):
    limit: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None
    before: str | None = None


class ConversationPage(Record, frozen=True):
    conversations: list[ConversationSummary]
    next_cursor: str | None


class ConversationDetail(ConversationSummary, frozen=True):
    effective_binding: EffectiveBinding
    auto_routing_enabled: bool
    working_directories: tuple[Folder, ...]
    # It has no folders of its own, so the one listed is its workspace.
    in_workspace: bool
    # Those of its board.
    stages: tuple[Stage, ...]
    messages: list[MessageView]
    # There are earlier messages than these.
    has_more: bool
    outline: Outline


class Stopped(Record, frozen=True):
    stopped: bool


@area.route("POST", "/conversations", "chat", status=201)
async def create_conversation(context: Context, caller: Caller, body: NewConversation) -> ConversationDetail:
    """Start a conversation."""
    return await _detail(context, await conversations.create(context, caller.user, body), [])


@area.route("POST", "/projects/<project_id>/conversations", "chat", status=201)
async def create_card(context: Context, caller: Caller, project_id: str, body: NewConversation) -> ConversationDetail:
    """Start a conversation in a project, as a card on its board."""
    return await create_conversation(context, caller, replace(body, project_id=project_id))


@area.route("GET", "/conversations", "read")
async def list_conversations(context: Context, caller: Caller, query: ListQuery) -> ConversationPage:
    """Those that one may see, without sub-conversations, the most recent first. `q` searches titles and messages."""
    among = None
    if query.q:
        from actors.search import matching_ids

        among = await matching_ids(context, query.q)
    found = await context.store.read(
        lambda db: table.page(
            db,
            caller.user.id,
            archived=query.archived,
            search=query.q,
            among=among,
            before=paging.position(query.cursor),
            limit=query.limit + 1,
        )
    )
    shown, next_cursor = paging.split(found, query.limit)
    return ConversationPage([context.summary(conversation) for conversation in shown], next_cursor)


@area.route("GET", ONE, "read")
async def get_conversation(
    context: Context, caller: Caller, conversation_id: str, query: ThreadQuery
) -> ConversationDetail:
    """A conversation with all its messages, or with the last `limit` of those `before` a given one."""
    found = await conversations.thread(
        context, caller.user.id, conversation_id, before=query.before, limit=query.limit or -1
    )
    return await _detail(context, *found)


@area.route("PATCH", ONE, "chat")
async def change_conversation(
    context: Context, caller: Caller, conversation_id: str, body: ConversationPatch, query: ThreadQuery
) -> ConversationDetail:
    """Rename or archive a conversation, or set its model, effort, agent, project or folders. Answers as GET does."""
    await conversations.patch(context, caller.user, conversation_id, body)
    return await get_conversation(context, caller, conversation_id, query)


@area.route("DELETE", ONE, "chat")
async def delete_conversation(context: Context, caller: Caller, conversation_id: str) -> Done:
    """Delete a conversation with its messages and attachments, and stop its turn."""
    await conversations.delete(context, caller.user.id, conversation_id)
    return Done()


@area.route("POST", f"{ONE}/messages", "chat", body_limit=LARGE_BODY, answers=sse.MEDIA_TYPE)
async def send_message(context: Context, caller: Caller, conversation_id: str, body: NewMessage) -> Response:
    """Store a message and stream its turn. Sent during another turn, it waits for that to end."""
    turn = await conversations.send(context, caller.user.id, conversation_id, body)
    return sse.turn_stream(context, caller.user.id, conversation_id, Cursor(turn.draft))


@area.route("POST", f"{ONE}/resume", "chat", answers=sse.MEDIA_TYPE)
async def resume_turn(context: Context, caller: Caller, conversation_id: str) -> Response:
    """Go on with an interrupted, failed or stopped turn, in a new reply."""
    turn = await conversations.resume(context, caller.user.id, conversation_id)
    return sse.turn_stream(context, caller.user.id, conversation_id, Cursor(turn.draft))


@area.route("GET", f"{ONE}/stream", "read", answers=sse.MEDIA_TYPE)
async def follow_turn(context: Context, caller: Caller, conversation_id: str) -> Response:
    """Stream the running or last turn, from `Last-Event-ID` or else from its start."""
    # Ahead of the access check, so that it notices a removal that comes during it.
    lookout, last_event_id = Lookout(context, caller.user.id, token_of(request)), request.headers.get("Last-Event-ID")
    draft = await conversations.draft_to_follow(context, caller.user.id, conversation_id, last_event_id)
    if draft is None:
        return sse.event_stream(b"")
    return sse.event_stream(sse.follow(context.live, conversation_id, Cursor(draft, last_event_id), lookout=lookout))


@area.route("POST", f"{ONE}/stop", "chat")
async def stop_turn(context: Context, caller: Caller, conversation_id: str) -> Stopped:
    """Stop the running turn. What it has written stays, and so do queued messages."""
    return Stopped(await conversations.stop(context, caller.user.id, conversation_id))


@area.route("GET", f"{ONE}/effort-options", "read")
async def conversation_effort_options(context: Context, caller: Caller, conversation_id: str) -> EffortOptions:
    """The levels that its model offers, the stored one, and what Auto stands for."""
    return effort_options(await conversations.seen_by(context, caller.user.id, conversation_id), context.directory)


@area.route("POST", f"{ONE}/compact", "chat")
async def compact_conversation(context: Context, caller: Caller, conversation_id: str) -> Compacted:
    """From now on, send a digest in place of all before the last question. The stored messages stay."""
    return await compact(context, caller.user.id, await conversations.seen_by(context, caller.user.id, conversation_id))


@area.route("DELETE", f"{ONE}/compact", "chat")
async def undo_compaction(context: Context, caller: Caller, conversation_id: str) -> Done:
    """Send the whole history again, for as long as it fits."""
    await conversations.seen_by(context, caller.user.id, conversation_id)
    await context.store.write(lambda db: table.delete_compaction(db, conversation_id))
    return Done()


@area.route("POST", f"{ONE}/attachments", "chat", status=201)
async def upload_attachment(
    context: Context, caller: Caller, conversation_id: str, upload: FileStorage
) -> AttachmentView:
    """Store a file for a later message to name in `attachmentIds`."""
    await conversations.seen_by(context, caller.user.id, conversation_id)
    attachment = await attach(context, conversation_id, file_name(upload.filename), upload.stream)
    return AttachmentView(attachment.id, attachment.name, attachment.media_type)


@area.route("GET", f"{ONE}/attachments/<attachment_id>", "read", answers="application/octet-stream")
async def download_attachment(context: Context, caller: Caller, conversation_id: str, attachment_id: str) -> Response:
    """An attachment, always as a download, so that nothing in it can run as the page."""
    await conversations.seen_by(context, caller.user.id, conversation_id)
    attachment = await context.store.read(lambda db: table.attachment(db, conversation_id, attachment_id))
    if (
        attachment is None
        or not await (file := trio.Path(context.home.attachments(conversation_id) / attachment.id)).exists()
    ):
        raise not_found("attachment")
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(attachment.name, safe='')}",
        "Content-Security-Policy": "sandbox; default-src 'none'",
        "Cache-Control": "private, max-age=86400",
    }
    media_type = attachment.media_type if attachment.media_type in IMAGE_TYPES else "application/octet-stream"
    return Response(await file.read_bytes(), headers=headers, content_type=media_type)


async def _detail(
    context: Context, conversation: records.Conversation, messages: list[records.Message]
) -> ConversationDetail:
    def read(db: Db) -> tuple[list[list[str]], set[str], list[MessageView]]:
        # Here, since thousands would hold up the event loop.
        views = [message_view(message) for message in messages if message.state != "queued"]
        undone = {edit.turn_id for edit in edits.undone(db, conversation.id)}
        return branches.versions(db, conversation.id, messages), undone, views

    versions, undone, views = await context.store.read(read) if messages else ([], set(), [])
    return ConversationDetail(
        outline=outline(conversation, messages, versions, undone),
        **asdict(context.summary(conversation)),
        effective_binding=effective_binding(conversation, context.directory),
        auto_routing_enabled=context.directory.routing.auto_enabled,
        working_directories=folders.shown(context, conversation),
        stages=context.projects.value.stages(conversation.project_id),
        in_workspace=not conversation.folders,
        messages=views,
        has_more=bool(messages and messages[0].parent_id),
    )
