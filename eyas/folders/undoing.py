"""Reads a file's version, and puts an earlier one back. It follows no link. These functions block."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from eyas.conversations.edits import ABSENT, FileEdit, UndoState, version_of
from eyas.errors import Refusal
from eyas.folders.opening import open_folder, open_regular
from eyas.folders.reach import Reach
from eyas.folders.replacing import replace
from eyas.tools.files_text import MAX_EDIT_BYTES
from eyas.tools.tool import ToolDenied


class Found(Struct, frozen=True):
    """A file as it is now."""

    version: str = ABSENT
    content: bytes | None = None
    status: os.stat_result | None = None

    @property
    def mode(self) -> int:
        return self.status.st_mode & 0o777 if self.status else 0


def look(reach: Reach, real: str) -> Found | None:
    """None for what is too large, out of reach or no regular file."""
    try:
        reach.admit(real, real)
        with open_regular(real) as file:
            reach.admit_file(real, status := os.fstat(file.fileno()), real)
            content = file.read(MAX_EDIT_BYTES + 1)
    except FileNotFoundError:
        return Found()
    except (OSError, ToolDenied):
        return None
    if len(content) > MAX_EDIT_BYTES:
        return None
    return Found(version_of(hashlib.sha256(content).hexdigest(), status), content, status)


def missing_folders(real: str) -> int:
    parent = real.rpartition("/")[0]
    return 0 if not parent or os.path.lexists(parent) else 1 + missing_folders(parent)


def state_of(reach: Reach, edit: FileEdit, content: bytes | None) -> UndoState:
    if edit.undone_after is not None:
        return "undone"
    try:
        reach.admit(edit.path, edit.path)
    except ToolDenied:
        return "out_of_reach"
    now = look(reach, edit.path)
    # Someone has put it back already, or a crash cut an earlier undo short.
    if now and now.version == edit.before:
        return "ready"
    if edit.flaw or (content is None and edit.before != ABSENT):
        return edit.flaw or "not_kept"
    if edit.after is None:
        return "unfinished"
    if now is None or now.version != edit.after:
        return "changed"
    written = [edit.path.rsplit("/", 1 + missing_folders(edit.path))[0], *[edit.path] * (now.status is not None)]
    return "ready" if all(os.access(path, os.W_OK) for path in written) else "read_only"


def undo(reach: Reach, edits: Sequence[tuple[FileEdit, bytes | None]]) -> None:
    """If one of them fails, those before it are put back as they were found."""
    done: list[tuple[FileEdit, Found]] = []
    for edit, content in edits:
        try:
            now = look(reach, edit.path)
            if now is None or now.version not in (edit.before, edit.after):
                raise OSError(0, "Another program changed it meanwhile")
            if now.version != edit.before:
                _put(reach, edit.path, now, content, edit.mode)
                done.append((edit, now))
        except OSError as error:
            _redo(reach, done)
            path = reach.shown(edit.path)
            message = f"{path} could not be put back: {error.strerror}."
            raise Refusal(409, "undo_failed", message, path=path, cause=error.strerror) from None
    # The file that made a folder may be another than the last to leave it, so every file goes first.
    for edit, _ in sorted(edits, key=lambda pair: pair[0].created_at, reverse=True):
        _remove_empty_folders(edit.path, edit.new_folders)


def _redo(reach: Reach, done: list[tuple[FileEdit, Found]]) -> None:
    for edit, was in done:
        if (now := look(reach, edit.path)) and now.version == edit.before:
            with suppress(OSError):  # It then reads as put back, which it is.
                _put(reach, edit.path, now, was.content, was.mode)


def _put(reach: Reach, real: str, now: Found, content: bytes | None, mode: int) -> None:
    parent, _, name = real.rpartition("/")
    with open_folder(parent, create_below=reach.root_of(real)) as folder:
        if content is None:
            os.unlink(name, dir_fd=folder)
        else:
            replace(folder, name, content, now.status, mode)


def _remove_empty_folders(real: str, count: int) -> None:
    with suppress(OSError):
        for _ in range(count):
            real = real.rpartition("/")[0]
            parent, _, name = real.rpartition("/")
            with open_folder(parent) as folder:
                os.rmdir(name, dir_fd=folder)
