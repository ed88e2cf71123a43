"""Keeps a command from making guarded files anew. It blocks.

A mount protects only what exists, so a guarded file that appears is renamed when the command ends. If the daemon dies
first, its next start does that.
"""

# ruff: noqa: PTH115, PTH119, PTH120

import math
import os
import secrets
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from eyas.folders.guarded import OBEYED_BY_GIT, guarded_by
from eyas.folders.names import GUARDED_NAMES, fold
from eyas.folders.opening import open_folder
from eyas.folders.reach import Reach
from eyas.folders.scan import scan
from eyas.isolation import journal
from eyas.isolation.git_files import git_folders, is_harmless

_CLOCK_SLACK = 2.0
# For a command to start, and to be stopped.
_OVERRUN = 60.0
_MAX_WALKED = 2000


class Watch:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._before: dict[str, str | None] = {}
        self._awaited: list[str] = []
        self._started = time.time() - _CLOCK_SLACK
        self._over = math.inf
        self._note: Path | None = None
        self.checkouts: list[str] = []

    def begin(self, timeout: float = math.inf) -> None:
        entries = self._entries()
        self.checkouts = [os.path.dirname(entry.path) for entry in entries if entry.name == ".git"]
        self._before = {path: _link_target(path) for path in _obeyed(entries)}
        # A link or a setting may already name a file that is not there yet.
        targets = (path for entry in entries for path in guarded_by(entry.path))
        self._awaited = [path for path in targets if self._reach.root_of(path) and not os.path.lexists(path)]
        times = {"started": self._started, "over": time.time() + timeout + _OVERRUN}
        self._note = journal.note(self._reach, "watch", before=self._before, awaited=self._awaited, **times)

    def end(self) -> list[str]:
        """What was undone, in words for the model."""
        if self._note is None:
            return []
        undone = list(self._undo(self._before))
        self._note.unlink(missing_ok=True)
        return undone

    @classmethod
    def finish(
        cls, reach: Reach, before: dict[str, str | None], awaited: list[str], started: float, over: float
    ) -> list[str]:
        """The same after a crash, from the note."""
        watch = cls(reach)
        watch._awaited, watch._started, watch._over = awaited, started, over
        return list(watch._undo(before))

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
            if self._is_later(path):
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

    def _is_later(self, path: str) -> bool:
        """What was made once the command must have been over is the user's, who worked on while the daemon was down."""
        inner = (f"{folder}/{name}" for folder, folders, files in os.walk(path) for name in (*folders, *files))
        with suppress(OSError):
            if os.lstat(path).st_ctime > self._over:
                return all(os.lstat(each).st_ctime > self._over for each in islice(inner, _MAX_WALKED))
        return False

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
        inner = [f"{folder}/{name}" for folder in _git_folders(entry) for name in OBEYED_BY_GIT]
        yield from filter(os.path.lexists, inner or [entry.path])


def _link_target(path: str) -> str | None:
    with suppress(OSError):
        return os.readlink(path)
    return None


def _first_link(path: str) -> str:
    """The link through which a path leads, or else the path."""
    return next((str(step) for step in reversed(Path(path).parents) if step.is_symlink()), path)
