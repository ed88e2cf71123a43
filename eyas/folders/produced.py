"""The files that a turn left in its workspace."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from eyas.folders.names import CACHES, PACKAGE_FOLDERS, VAULT_MARK, VIRTUALENV_MARK, fold
from eyas.folders.opening import open_listing, open_regular
from eyas.folders.places import kind_by_name

MAX_FILES = 20
MAX_FOLDERS = 500
MAX_ENTRIES = 10_000
# The kernel stamps files from a clock that lags by up to one tick.
CLOCK_LAG_NS = 10_000_000

_SKIPPED = PACKAGE_FOLDERS | CACHES


def changed_files(workspace: Path, since_ns: int) -> Iterator[tuple[str, BinaryIO]]:
    """The shallow ones first. `since_ns` is from `time.time_ns`. Each file is open until the next is asked for."""
    return islice(_opened(str(workspace), since_ns - CLOCK_LAG_NS), MAX_FILES)


def _opened(root: str, since_ns: int) -> Iterator[tuple[str, BinaryIO]]:
    for name in _changed_names(root, since_ns):
        try:
            file = open_regular(f"{root}/{name}")
        except OSError:
            continue
        with file:
            if os.fstat(file.fileno()).st_nlink == 1:
                yield os.fsencode(name).decode(errors="replace"), file


def _changed_names(root: str, since_ns: int) -> Iterator[str]:
    waiting = deque([""])
    entries_left = MAX_ENTRIES
    for _ in range(MAX_FOLDERS):
        if not waiting or not entries_left:
            return
        prefix = waiting.popleft()
        try:
            entries = _list(f"{root}/{prefix}", entries_left)
        except OSError:
            continue
        entries_left -= len(entries)
        if prefix and (VIRTUALENV_MARK in entries or VAULT_MARK in entries or "CACHEDIR.TAG" in entries):
            continue
        for name, changed_ns in sorted(entries.items()):
            if kind_by_name(f"{root}/{prefix}{name}", fold(name), ""):
                continue
            if changed_ns is None:
                if not name.startswith(".") and name not in _SKIPPED:
                    waiting.append(f"{prefix}{name}/")
            elif changed_ns >= since_ns:
                yield prefix + name


def _list(folder: str, limit: int) -> dict[str, int | None]:
    """When each entry last changed, or None for a folder. The ctime, since `cp -p` and `unzip` set an old mtime."""
    entries: dict[str, int | None] = {}
    with open_listing(folder) as descriptor, os.scandir(descriptor) as listing:
        for entry in islice(listing, limit):
            with suppress(OSError):
                is_folder = entry.is_dir(follow_symlinks=False)
                entries[entry.name] = None if is_folder else entry.stat(follow_symlinks=False).st_ctime_ns
    return entries
