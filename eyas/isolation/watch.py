"""Keeps a command from making guarded files anew. It blocks.

A mount protects only what exists. So the best-known names are held by empty folders while a command runs, and any
other guarded file that appears is renamed when it ends.
"""

# ruff: noqa: PTH115, PTH119, PTH120

import os
import secrets
import stat
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from eyas.folders.guarded import guarded_by
from eyas.folders.names import GUARDED_NAMES, fold
from eyas.folders.opening import open_folder
from eyas.folders.reach import Reach
from eyas.folders.scan import scan
from eyas.isolation.git_files import OBEYED, git_folders, is_harmless

_HELD_NAMES = (".claude", ".envrc", ".mcp.json", ".vscode", ".git/hooks")
# The sticky bit tells a placeholder from a folder of the user's, also after a crash.
_PLACEHOLDER_MODE = 0o1700
_CLOCK_SLACK = 2.0

# Removing a placeholder would undo its mount for every command that still runs.
_holders: Counter[str] = Counter()
_lock = threading.Lock()


class Watch:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._held: list[str] = []
        self._before: dict[str, str | None] | None = None
        self._awaited: list[str] = []
        self._started = time.time() - _CLOCK_SLACK

    def begin(self) -> None:
        with _lock:
            for folder in self._reach.folders:
                # An empty one stays so, or nothing could be cloned into it.
                with suppress(OSError), os.scandir(folder) as listing:
                    if any(listing):
                        self._held += [f"{folder}/{name}" for name in _HELD_NAMES]
            _holders.update(self._held)
            for path in self._held:
                with suppress(OSError), open_folder(os.path.dirname(path)) as parent:
                    os.mkdir(os.path.basename(path), _PLACEHOLDER_MODE, dir_fd=parent)
        entries = self._entries()
        self._before = {path: _link_target(path) for path in _obeyed(entries)}
        # A link or a setting may already name a file that is not there yet.
        targets = (path for entry in entries for path in guarded_by(entry.path))
        self._awaited = [path for path in targets if self._reach.root_of(path) and not os.path.lexists(path)]

    def end(self) -> list[str]:
        """What was undone, in words for the model."""
        try:
            return [] if self._before is None else list(self._undo(self._before))
        finally:
            with _lock:
                for path in self._held:
                    _holders[path] -= 1
                    if not _holders[path]:
                        del _holders[path]
                        _remove_placeholder(path)

    def _entries(self) -> list[os.DirEntry[str]]:
        found = (entry for folder in self._reach.folders for entry in scan(str(folder)))
        return [entry for entry in found if isinstance(entry, os.DirEntry) and fold(entry.name) in GUARDED_NAMES]

    def _undo(self, before: dict[str, str | None]) -> Iterator[str]:
        entries = self._entries()
        repositories = {folder for entry in entries for folder in _git_folders(entry)}
        links = {path: target for path, target in before.items() if target}
        for path in sorted({*_obeyed(entries), *self._awaited, *links}):
            if not os.path.lexists(path) or (path in before and before[path] == _link_target(path)):
                continue
            if path in links or (self._is_recent(path) and not is_harmless(path, repositories)):
                yield self._set_aside(_first_link(path))
        for path, target in links.items():
            with suppress(OSError), open_folder(os.path.dirname(path)) as parent:
                os.symlink(target, os.path.basename(path), dir_fd=parent)
                yield f"The link {self._reach.shown(path)} was put back."

    def _is_recent(self, path: str) -> bool:
        """The scan is bounded, so in a large tree an old file can come into view."""
        root = self._reach.root_of(path)
        steps = [path, *(str(step) for step in Path(path).parents if root and str(step).startswith(f"{root}/"))]
        with suppress(OSError):
            return any(os.lstat(step).st_ctime >= self._started for step in steps)
        return True

    def _set_aside(self, path: str) -> str:
        folder, name = os.path.split(path)
        aside = f"{name}.blocked-{secrets.token_hex(3)}"
        try:
            with open_folder(folder) as parent:
                if not (mode := os.fstat(parent).st_mode) & stat.S_IWUSR:
                    os.chmod(".", stat.S_IMODE(mode) | stat.S_IWUSR, dir_fd=parent)
                os.rename(name, aside, src_dir_fd=parent, dst_dir_fd=parent)
        except OSError as error:
            return f"{self._reach.shown(path)} is new and could not be renamed ({error.strerror}). Tell the user."
        return f"{self._reach.shown(path)} was renamed to {aside}."


def _git_folders(entry: os.DirEntry[str]) -> list[str]:
    return git_folders(entry.path) if fold(entry.name) == ".git" and entry.is_dir(follow_symlinks=False) else []


def _obeyed(entries: list[os.DirEntry[str]]) -> Iterator[str]:
    """By their own names, where `Reach.guarded_paths` gives what links lead to."""
    for entry in entries:
        inner = [f"{folder}/{name}" for folder in _git_folders(entry) for name in OBEYED]
        yield from filter(os.path.lexists, inner or [entry.path])


def _link_target(path: str) -> str | None:
    with suppress(OSError):
        return os.readlink(path)
    return None


def _first_link(path: str) -> str:
    """The link through which a path leads, or else the path."""
    return next((str(step) for step in reversed(Path(path).parents) if step.is_symlink()), path)


def _remove_placeholder(path: str) -> None:
    folder, name = os.path.split(path)
    with suppress(OSError), open_folder(folder) as parent:
        if os.stat(name, dir_fd=parent, follow_symlinks=False).st_mode & 0o1777 == _PLACEHOLDER_MODE:
            os.rmdir(name, dir_fd=parent)
