"""A bounded look through a folder, for what only its shape gives away. It blocks, and follows no link."""

import os
from collections import deque
from collections.abc import Iterator
from itertools import islice

from eyas.folders.names import CACHES, PACKAGE_FOLDERS, VAULT_MARK, VERSION_CONTROL, fold
from eyas.folders.places import Place, kind_by_name

MAX_DEPTH = 8
MAX_FOLDERS = 2000
MAX_ENTRIES = 200_000

_SKIPPED = VERSION_CONTROL | PACKAGE_FOLDERS | CACHES


def scan(root: str, closed: frozenset[str] = frozenset()) -> Iterator[Place | os.DirEntry[str]]:
    """Each protected place and each other entry, the shallow ones first. Places and `closed` paths are not entered."""
    waiting = deque([(root, 0)])
    entries_left = MAX_ENTRIES
    for _ in range(MAX_FOLDERS):
        if not waiting or not entries_left:
            return
        folder, depth = waiting.popleft()
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in islice(listing, entries_left)}
        except OSError:
            continue
        entries_left -= len(entries)
        if VAULT_MARK in entries:
            yield Place("vault", folder)
            continue
        parent = fold(folder.rpartition("/")[2])
        for name, entry in sorted(entries.items()):
            if entry.path in closed:
                continue
            if kind := kind_by_name(entry.path, fold(name), parent):
                yield Place(kind, entry.path)
                continue
            yield entry
            if depth < MAX_DEPTH and name not in _SKIPPED and entry.is_dir(follow_symlinks=False):
                waiting.append((entry.path, depth + 1))
