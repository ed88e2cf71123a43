"""Undoes a turn's file edits. Each request runs in the conversation's actor, so no turn of its can start meanwhile."""

import trio
from msgspec.structs import replace

from actors import folders
from actors.branching import settled_message
from actors.conversation import Conversation
from eyas.conversations.edits import ABSENT, FileEdit, UndoFile
from eyas.errors import Refusal
from eyas.folders import undoing
from eyas.folders.reach import Reach
from eyas.security.access import User
from eyas.store import edits as table


async def preview(actor: Conversation, user: User, turn_id: str) -> list[UndoFile]:
    return (await _survey(actor, user, turn_id))[2]


async def undo(actor: Conversation, user: User, turn_id: str, *, skip_conflicts: bool) -> list[UndoFile]:
    reach, edits, files = await _survey(actor, user, turn_id)
    ready = [edit for edit, file in zip(edits, files, strict=True) if file.state == "ready"]
    conflicts = [file for file in files if file.state not in ("ready", "undone")]
    if conflicts and not (skip_conflicts and ready):
        names = ", ".join(file.path for file in conflicts)
        message = f"Nothing was undone, since these files cannot be put back: {names}."
        raise Refusal(409, "undo_conflict", message, names=names, files=conflicts)
    if not ready:
        raise Refusal(409, "nothing_to_undo", "This turn has no file edits left to undo.")
    # Once a file has been put back, that must be noted.
    with trio.CancelScope(shield=True):
        await trio.to_thread.run_sync(undoing.undo, reach, ready)
        await actor.context.store.write(
            lambda db: table.mark_undone(db, actor.record, turn_id, [edit for edit, _ in ready])
        )
    actor.announce_thread()
    return [replace(file, state="undone") if file.state == "ready" else file for file in files]


async def _survey(
    actor: Conversation, user: User, turn_id: str
) -> tuple[Reach, list[tuple[FileEdit, bytes | None]], list[UndoFile]]:
    await settled_message(actor, turn_id)
    edits = await actor.context.store.read(lambda db: table.of_turn(db, actor.id, turn_id))
    reach, _ = await folders.reach_of(actor.context, actor.record, user)

    def file(edit: FileEdit, content: bytes | None) -> UndoFile:
        path = reach.shown(edit.path) if reach.folders else edit.path
        return UndoFile(path, "remove" if edit.before == ABSENT else "restore", undoing.state_of(reach, edit, content))

    return reach, edits, await trio.to_thread.run_sync(lambda: [file(*edit) for edit in edits])
