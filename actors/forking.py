"""Makes a new conversation from a thread, with its attachments, its placeholders and its digest."""

import shutil
from contextlib import suppress
from pathlib import Path

import trio
from msgspec.structs import replace

from actors import conversations, folders
from actors.branching import busy
from actors.context import Context
from eyas.agents.projects import Folder
from eyas.board import order
from eyas.conversations import attachments, forks
from eyas.conversations.history import with_rejections
from eyas.conversations.records import Attachment, Conversation, Message
from eyas.errors import Refusal, not_found
from eyas.record import new_id, timestamp
from eyas.security.access import User
from eyas.store import conversations as table
from eyas.store import edits, placeholders, quota
from eyas.store.storage import Db
from eyas.text import one_line


async def fork(context: Context, user: User, source_id: str, message_id: str | None, title: str) -> Conversation:
    source = await conversations.seen_by(context, user.id, source_id)
    if source.lineage:
        # A model wrote its task, which in a copy would pass for the user's words.
        raise Refusal(409, "fork_of_child", "A sub-conversation cannot be forked. Fork the one that started it.")

    def read(db: Db) -> tuple[list[Message], list[Attachment]]:
        thread = table.thread(db, message_id or source.head_id)
        if not thread or thread[-1].conversation_id != source_id:
            raise not_found("message")
        found = [table.attachment(db, source_id, one) for one in forks.attachment_ids(thread)]
        return thread, [attachment for attachment in found if attachment]

    thread, attached = await context.store.read(read)
    if any(message.state != "done" for message in thread):
        raise busy()
    now, fork_id = timestamp(), new_id()
    folder, rejected = context.home.attachments(fork_id), context.permissions.value.rejected(source_id)
    try:
        files = await trio.to_thread.run_sync(_copy_files, context.home.attachments(source_id), folder, attached)
        renamed = {old: new.id for old, new in files.items()}
        copies = await trio.to_thread.run_sync(
            lambda: forks.copied(with_rejections(thread, rejected), fork_id, renamed)
        )
        record = replace(
            source,
            id=fork_id,
            user_id=user.id,
            parent_id=None,
            title=one_line(title) or source.title,
            folders=await _folders(context, user, source),
            archived=False,
            race_confirmed=False,
            has_raced=False,
            fill=None,
            run=None,
            position=order.top(),
            head_id=copies[-1].id,
            open_card=copies[-1].open_card,
            created_at=now,
            updated_at=now,
        )
        turn_ids = {old.id: new.id for old, new in zip(thread, copies, strict=True)}

        def write(db: Db) -> None:
            table.insert(db, record)
            table.update(db, record, *copies)
            for attachment in files.values():
                table.insert_attachment(db, attachment)
            if files:
                quota.require_room(db, fork_id, context.config.storage.attachments_per_user_mb)
            placeholders.add(db, fork_id, 0, placeholders.load(db, source_id))
            if digest := table.compaction_of(db, source_id, thread):
                table.save_compaction(db, replace(digest, conversation_id=fork_id))
            for edit in edits.undone(db, source_id):
                if turn_id := turn_ids.get(edit.turn_id):
                    edits.insert(db, replace(edit, id=new_id(), conversation_id=fork_id, turn_id=turn_id))

        await context.store.write(write)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    if not record.folders:
        folders.make_workspace(context, record)
    context.announce_change(record)
    return record


def _copy_files(source: Path, target: Path, attached: list[Attachment]) -> dict[str, Attachment]:
    copies = {}
    for attachment in attached:
        with suppress(FileNotFoundError), (source / attachment.id).open("rb") as content:
            copies[attachment.id] = attachments.save(target, target.name, attachment.name, content)
    return copies


async def _folders(context: Context, user: User, source: Conversation) -> tuple[Folder, ...]:
    """The thread speaks of the files in its workspace, so the fork works there too, if this user may."""
    workspace = trio.Path(context.places.workspace(source.id))
    if not source.folders and not (await workspace.is_dir() and list(await workspace.iterdir())):
        return ()
    allowed: list[Folder] = []
    for folder in folders.shown(context, source):
        with suppress(Refusal):
            allowed += await folders.checked(context, user, [folder])
    return tuple(allowed)
