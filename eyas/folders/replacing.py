"""Replaces a file in one step, so that neither a reader nor a crash sees half of it."""

import errno
import os
from contextlib import suppress

from eyas.folders.opening import LISTING
from eyas.record import new_id


def replace(folder: int, name: str, content: bytes, was: os.stat_result | None, mode: int | None = None) -> None:
    """`was` is the file as it was read, or None for a new one. Its owner is kept, and its mode if none is given."""
    # A rename would get past a file's own write protection.
    if was and not os.access(name, os.W_OK, dir_fd=folder):
        raise PermissionError(errno.EACCES, "It is read-only")
    unfinished = f".eyas-{new_id()}.part"
    descriptor = os.open(unfinished, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600, dir_fd=folder)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            # Some file systems have no owners or modes, and only root may give a file away.
            if was:
                for owner in (-1, was.st_gid), (was.st_uid, -1):
                    with suppress(OSError):
                        os.fchown(descriptor, *owner)
            if mode is None:
                mode = was.st_mode & 0o777 if was else os.fstat(folder).st_mode & 0o664
            with suppress(PermissionError):
                os.fchmod(descriptor, mode)
            os.fsync(descriptor)
        if _version(_status(folder, name)) != _version(was):
            raise OSError(errno.EBUSY, "Another program changed it meanwhile. Read it again")
        os.rename(unfinished, name, src_dir_fd=folder, dst_dir_fd=folder)
    except BaseException:
        with suppress(OSError):
            os.unlink(unfinished, dir_fd=folder)
        raise
    # The file is written by now, so a folder that cannot be synced is no failure.
    with suppress(OSError):
        listing = os.open(".", LISTING, dir_fd=folder)
        try:
            os.fsync(listing)
        finally:
            os.close(listing)


def _status(folder: int, name: str) -> os.stat_result | None:
    try:
        return os.stat(name, dir_fd=folder, follow_symlinks=False)
    except FileNotFoundError:
        return None


def _version(status: os.stat_result | None) -> tuple[int, int, int] | None:
    return (status.st_ino, status.st_size, status.st_mtime_ns) if status else None
