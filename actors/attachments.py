"""Files going into a conversation, from the user or from its workspace, and their text going to a model."""

from contextlib import suppress
from pathlib import Path
from typing import IO

import trio
from msgspec.structs import replace

from actors.context import Context
from actors.processes import owned_process, python_module
from actors.runtime import Cell
from eyas.conversations import attachments
from eyas.conversations.attachments import file_name
from eyas.conversations.blocks import Block
from eyas.conversations.records import Attachment
from eyas.errors import Refusal, not_found
from eyas.folders.produced import changed_files
from eyas.isolation.environment import allowed_environment
from eyas.store import conversations as table
from eyas.store import quota
from eyas.store.storage import Db
from eyas.whole_files import write_whole

READING_TIMEOUT = 60.0


async def attach(
    context: Context, conversation_id: str, name: str, content: IO[bytes], *, produced: bool = False
) -> Attachment:
    folder = context.home.attachments(conversation_id)
    attachment = await trio.to_thread.run_sync(attachments.save, folder, conversation_id, name, content)
    attachment = replace(attachment, produced=produced)

    def job(db: Db) -> None:
        if table.get(db, conversation_id) is None:
            raise not_found("conversation")
        table.insert_attachment(db, attachment)
        quota.require_room(db, conversation_id, context.config.storage.attachments_per_user_mb)

    try:
        await context.store.write(job)
    except BaseException:
        (folder / attachment.id).unlink(missing_ok=True)
        raise
    return attachment


async def produced(context: Context, conversation_id: str, since_ns: int) -> list[Block]:
    """Copies of what the turn wrote in the workspace. One that is too large, or finds no room, stays only there."""
    files, blocks = changed_files(context.places.workspace(conversation_id), since_ns), []
    while found := await trio.to_thread.run_sync(next, files, None):
        with found[1] as content, suppress(Refusal, OSError):
            copy = await attach(context, conversation_id, file_name(found[0]), content, produced=True)
            blocks.append(attachments.as_block(copy))
    return blocks


async def extract_text(owner: Cell, file: Path) -> None:
    """Once for each file, in a child process, where a hostile document can harm nothing."""
    text_file, problem_file = attachments.text_of(file), attachments.problem_of(file)
    if text_file.exists() or problem_file.exists():
        return
    command = python_module("eyas.conversations.documents", file)
    output, status = b"", 1
    with trio.move_on_after(READING_TIMEOUT):
        async with owned_process(owner, command, allowed_environment()) as process:
            assert process.stdout is not None
            output = b"".join([bytes(data) async for data in process.stdout])
            status = await process.wait()
    with suppress(FileNotFoundError):  # The conversation has been deleted.
        await trio.to_thread.run_sync(write_whole, problem_file if status else text_file, output)
