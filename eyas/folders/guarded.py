"""Files that other programs execute or obey, so that writing one runs code outside any sandbox."""

# ruff: noqa: PTH112, PTH118, PTH120

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from eyas.folders.names import GUARDED_NAMES, fold
from eyas.folders.opening import open_regular

# The rest of `.git` stays writable for commands, so that they can commit.
OBEYED_BY_GIT = ("config", "config.worktree", "hooks", "commondir", "info/attributes")
_HOOKS_PATH = re.compile(rb'^[ \t]*hookspath[ \t]*=[ \t]*"?([^"\r\n\0]*[^"\s\0])', re.IGNORECASE | re.MULTILINE)
_MAX_LISTED = 2000


def has_guarded_name(relative: str) -> bool:
    return not GUARDED_NAMES.isdisjoint(fold(relative).split("/"))


def guarded_by(named: str | os.DirEntry[str]) -> Iterator[str]:
    """The real paths that are obeyed because of a path with a guarded name. They need not exist."""
    path = os.fspath(named)
    real = os.path.realpath(path)
    if fold(path).endswith("/.git") and os.path.isdir(real):
        yield from _obeyed_by_git(real)
        yield from _hooks_folders(real, os.path.dirname(path))
    else:
        yield real
        yield from _link_targets(real)


def guarded_from(folder: str) -> Iterator[str]:
    """The same for each guarded name directly in a folder."""
    for entry in _entries(folder):
        if fold(entry.name) in GUARDED_NAMES:
            yield from guarded_by(entry)


def _obeyed_by_git(git: str) -> Iterator[str]:
    waiting = [git]
    for _ in range(_MAX_LISTED):
        if not waiting:
            return
        folder = waiting.pop()
        if folder == git or os.path.lexists(f"{folder}/HEAD"):
            yield from (os.path.realpath(f"{folder}/{name}") for name in OBEYED_BY_GIT)
            yield from _link_targets(f"{folder}/hooks")
            inner = [*_entries(f"{folder}/modules"), *_entries(f"{folder}/worktrees")]
        else:
            # A submodule's name may have slashes.
            inner = _entries(folder)
        waiting += [entry.path for entry in inner if entry.is_dir(follow_symlinks=False)]


def _hooks_folders(git: str, checkout: str) -> list[str]:
    with suppress(OSError), open_regular(f"{git}/config") as config:
        names = _HOOKS_PATH.findall(config.read(2**16))
        return [os.path.realpath(os.path.join(checkout, os.fsdecode(name))) for name in names]
    return []


def _link_targets(folder: str) -> list[str]:
    return [os.path.realpath(entry.path) for entry in _entries(folder) if entry.is_symlink()]


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(islice(entries, _MAX_LISTED))
    except OSError:
        return []
