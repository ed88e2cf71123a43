"""Carries one of the winner's changes into the user's folder. It blocks, follows no link, and is safe to repeat."""

import errno
import hashlib
import os
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from eyas.conversations.edits import ABSENT, version_of
from eyas.folders.opening import open_folder, open_regular
from eyas.folders.reach import Reach
from eyas.folders.replacing import replace
from eyas.racing import files
from eyas.racing.comparing import MAX_FILE_BYTES, Copies, look_at
from eyas.racing.records import RaceChange


class Move(Struct, frozen=True):
    """With no target, there is nothing to write."""

    is_conflict: bool
    target: str | None = None
    # The target as it was judged. If it has changed by the time of the write, that fails.
    was: os.stat_result | None = None
    mode: int | None = None


def plan(reach: Reach, copies: Copies, change: RaceChange, suffix: str) -> Move:
    """In a conflict the winner's version goes beside the user's, with that suffix. Raises ToolDenied or OSError."""
    real = f"{copies.original}/{change.path}"
    reach.admit(real, change.path)
    (before, old), (now, current) = look_at(copies.base, change.path), files.look(real)
    if current:
        reach.admit_file(real, current, change.path)
    after, _, octal = change.version.partition(":")
    mode = int(octal, 8) if old and octal and int(octal, 8) != old.st_mode & 0o777 else None
    if now == after and (current is None or mode in (None, current.st_mode & 0o777)):
        return Move(is_conflict=False)
    # A mode that the user has set stays, unless the winner set one too.
    if now == before and (mode is None or version_of(now, current) == version_of(before, old)):
        return Move(False, real, current, mode)
    if after == ABSENT or files.look(real + suffix)[0] == after:
        return Move(is_conflict=True)
    return Move(True, real + suffix)


def carry_out(copies: Copies, change: RaceChange, move: Move) -> None:
    assert move.target is not None
    parent, _, name = move.target.rpartition("/")
    if change.kind == "deleted":
        with open_folder(parent) as folder:
            now = os.stat(name, dir_fd=folder, follow_symlinks=False)
            if move.was is None or (now.st_ino, now.st_mtime_ns) != (move.was.st_ino, move.was.st_mtime_ns):
                raise OSError(errno.EBUSY, "Another program changed it meanwhile")
            os.unlink(name, dir_fd=folder)
        return _remove_emptied(copies, change.path)
    with open_regular(f"{copies.tree}/{change.path}") as file:
        content, status = file.read(MAX_FILE_BYTES), os.fstat(file.fileno())
    if version_of(hashlib.sha256(content).hexdigest(), status) != change.version:
        raise OSError(errno.EBUSY, "The racer's copy has changed since the race")
    with open_folder(parent, create_below=copies.original) as folder:
        # A new file is no more open than the folder around it.
        allowed = os.fstat(folder).st_mode & 0o775
        return replace(folder, name, content, move.was, move.mode if move.was else status.st_mode & allowed)


def _remove_emptied(copies: Copies, path: str) -> None:
    """The folders that the winner removed, as far as they are empty."""
    with suppress(OSError):
        for above in Path(path).parents[:-1]:
            if Path(copies.tree, above).is_dir():
                return
            with open_folder(str(Path(copies.original, above).parent)) as folder:
                os.rmdir(above.name, dir_fd=folder)
