"""Which folders a user may pick, and which of a conversation's a turn gets."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

import trio

from actors.context import Context
from eyas.agents.projects import Folder
from eyas.conversations.outcome import Notice
from eyas.conversations.records import Conversation
from eyas.errors import Refusal
from eyas.folders.reach import Reach
from eyas.folders.rules import check_folder, recheck_folder
from eyas.security.access import User
from eyas.store import conversations as table


async def checked(context: Context, user: User, typed: Sequence[str | Folder]) -> tuple[Folder, ...]:
    """With real paths, each once. Raises the first folder's Refusal."""
    folders: dict[Path, Folder] = {}
    for folder in [Folder(entry) if isinstance(entry, str) else entry for entry in typed]:

        def owns(conversation_id: str) -> bool:
            return trio.from_thread.run(_owns, context, user, conversation_id)

        try:
            path = await trio.to_thread.run_sync(check_folder, context.places, folder.path, owns)
        except Refusal:
            # What lies outside their grants, or whether it exists, is none of a user's business.
            if "\0" not in folder.path and os.path.isabs(folder.path):  # noqa: PTH117
                _require_grant(context, user, Path(os.path.realpath(folder.path)), folder.path)  # noqa: ASYNC240
            raise
        _require_grant(context, user, path, folder.path)
        folders.setdefault(path, Folder(str(path), " ".join(folder.name.split()) or path.name))
    return tuple(folders.values())


def shown(context: Context, conversation: Conversation) -> tuple[Folder, ...]:
    return conversation.folders or (Folder(str(context.places.workspace(conversation.id)), "workspace"),)


def make_workspace(context: Context, conversation: Conversation) -> Path | None:
    """None where it cannot be made. The conversation then has no folder, and is none the worse for chatting."""
    workspace = context.places.workspace(conversation.id)
    try:
        workspace.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return workspace


def reach_of(context: Context, conversation: Conversation, user: User) -> tuple[Reach, list[Notice]]:
    """A stored folder that would be refused now is left out, with a notice."""
    if not conversation.folders:
        workspace = make_workspace(context, conversation)
        return Reach(context.places, (workspace,) if workspace else ()), []
    paths, notices = [], []
    for folder in conversation.folders:
        try:
            path = recheck_folder(context.places, folder.path, lambda _: True)
            # It was stored as a real path. If it leads elsewhere now, someone has put a link in its place.
            if path != Path(folder.path):
                raise Refusal(400, "moved", "")
            _require_grant(context, user, path, folder.path)
            paths.append(path)
        except Refusal as refusal:
            notices.append({"code": "folder_skipped", "path": folder.path, "reason": refusal.code})
    return Reach(context.places, tuple(paths)), notices


async def remove_files(context: Context, conversation_id: str) -> None:
    """Of a deleted conversation. Its workspace stays while another conversation or a project works in it."""
    workspace = context.places.workspace(conversation_id)
    in_use = await context.store.read(lambda db: table.folder_is_in_use(db, conversation_id))
    for folder in [context.home.attachments(conversation_id), *([] if in_use else [workspace])]:
        await trio.to_thread.run_sync(shutil.rmtree, folder, True)


async def _owns(context: Context, user: User, conversation_id: str) -> bool:
    return await context.store.read(lambda db: table.seen_by(db, user.id, conversation_id)) is not None


def _require_grant(context: Context, user: User, path: Path, as_typed: str) -> None:
    if not (user.is_admin or context.places.workspace_id(path) or any(map(path.is_relative_to, user.folder_grants))):
        message = f"{as_typed} is outside the folders that an admin has granted you."
        raise Refusal(403, "folder_not_granted", message, path=as_typed)
