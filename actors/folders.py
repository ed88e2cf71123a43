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
from eyas.store import workspaces
from eyas.store.storage import Db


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


async def reach_of(context: Context, conversation: Conversation, user: User) -> tuple[Reach, list[Notice]]:
    """A stored folder that would be refused now is left out, with a notice."""
    if not conversation.folders:
        if workspace := make_workspace(context, conversation):
            return Reach(context.places, (workspace,)), []
        return Reach(context.places, ()), [{"code": "no_workspace"}]
    paths, notices, closed = [], [], await _closed_workspaces(context, conversation, user)
    for folder in conversation.folders:
        try:
            path = recheck_folder(context.places, folder.path, lambda one: one not in closed)
            # It was stored as a real path. If it leads elsewhere now, someone has put a link in its place.
            if path != Path(folder.path):
                raise Refusal(400, "moved", "")
            _require_grant(context, user, path, folder.path)
            paths.append(path)
        except Refusal as refusal:
            notices.append({"code": "folder_skipped", "path": folder.path, "reason": refusal.code})
    return Reach(context.places, tuple(paths)), notices


async def remove_files(context: Context, deleted: Conversation, below: Sequence[str]) -> None:
    """A workspace stays while someone who saw it still works in it, and goes with the last conversation that does."""
    people, own = context.projects.value.people(deleted), [*below, deleted.id]

    def unused(db: Db) -> list[str]:
        left = [one for one in own if not any(workspaces.is_in_use(db, one, person) for person in people)]
        borrowed = _other_workspaces(context, deleted.id, deleted.folders)
        return left + [one for one in borrowed if not (table.get(db, one) or workspaces.is_in_use(db, one))]

    gone = [*map(context.home.attachments, own), *map(context.places.workspace, await context.store.read(unused))]
    for folder in gone:
        await trio.to_thread.run_sync(shutil.rmtree, folder, True)


async def _closed_workspaces(context: Context, conversation: Conversation, user: User) -> set[str]:
    """Those among its folders of which the user has lost sight, or never had it."""
    ungranted = [one for one in conversation.folders if not _is_granted(user, Path(one.path))]
    if not (others := _other_workspaces(context, conversation.id, ungranted)):
        return set()
    return await context.store.read(lambda db: {one for one in others if not workspaces.is_open_to(db, user.id, one)})


def _other_workspaces(context: Context, conversation_id: str, folders: Sequence[Folder]) -> set[str]:
    found = (context.places.workspace_id(Path(folder.path)) for folder in folders)
    return {one for one in found if one and one != conversation_id}


async def _owns(context: Context, user: User, conversation_id: str) -> bool:
    return await context.store.read(lambda db: workspaces.is_open_to(db, user.id, conversation_id))


def _is_granted(user: User, path: Path) -> bool:
    return any(map(path.is_relative_to, user.folder_grants))


def _require_grant(context: Context, user: User, path: Path, as_typed: str) -> None:
    if not (user.is_admin or context.places.workspace_id(path) or _is_granted(user, path)):
        message = f"{as_typed} is outside the folders that an admin has granted you."
        raise Refusal(403, "folder_not_granted", message, path=as_typed)
