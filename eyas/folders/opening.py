"""Opens real paths one name at a time and through no link, so that what was judged is what is opened."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

# Where there is O_PATH, a folder on the way need not be readable.
_THROUGH = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | os.O_NOFOLLOW
LISTING = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW


@contextmanager
def open_folder(real: str, *, create_below: str | None = None) -> Iterator[int]:
    """A descriptor to use as `dir_fd`. Missing folders below `create_below` are made."""
    descriptor = os.open("/", _THROUGH)
    try:
        path = ""
        for name in filter(None, real.split("/")):
            path += f"/{name}"
            try:
                inner = os.open(name, _THROUGH, dir_fd=descriptor)
            except FileNotFoundError:
                if create_below is None or len(path) <= len(create_below):
                    raise
                inner = _make_folder(descriptor, name)
            os.close(descriptor)
            descriptor = inner
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def open_listing(real: str) -> Iterator[int]:
    """A descriptor from which a folder can be listed."""
    with open_folder(real) as folder:
        descriptor = os.open(".", LISTING, dir_fd=folder)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def open_in(folder: int, name: str) -> BinaryIO:
    # Before opening, since opening a device can act on it; and after, since the name may have changed hands.
    _require_regular(os.stat(name, dir_fd=folder, follow_symlinks=False))
    descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY, dir_fd=folder)
    try:
        _require_regular(os.fstat(descriptor))
    except OSError:
        os.close(descriptor)
        raise
    return os.fdopen(descriptor, "rb")


def open_regular(real: str) -> BinaryIO:
    parent, _, name = real.rpartition("/")
    with open_folder(parent) as folder:
        return open_in(folder, name)


def _require_regular(status: os.stat_result) -> None:
    if stat.S_ISDIR(status.st_mode):
        raise IsADirectoryError(errno.EISDIR, "It is a folder")
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "It is not a regular file")


def _make_folder(parent: int, name: str) -> int:
    with suppress(FileExistsError):
        os.mkdir(name, 0o700, dir_fd=parent)
        made = os.open(name, LISTING, dir_fd=parent)
        # The daemon's umask is for its own data. In a project, a new folder is like the one around it.
        with suppress(OSError):
            os.fchmod(made, os.fstat(parent).st_mode & 0o2775)
        return made
    return os.open(name, _THROUGH, dir_fd=parent)
