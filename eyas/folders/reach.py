"""What one turn's tools may touch."""

# ruff: noqa: PTH110, PTH118, PTH119, PTH120

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from eyas.folders.guarded import guarded_by, guarded_from, has_guarded_name
from eyas.folders.names import GUARDED_NAMES, PACKAGE_FOLDERS, VIRTUALENV_MARK, fold, is_within
from eyas.folders.opening import open_regular
from eyas.folders.places import DESCRIPTIONS, Place, Places, kind_by_name
from eyas.folders.rules import CONTAINS
from eyas.folders.scan import scan
from eyas.privacy.clipping import head
from eyas.tools.tool import Intent, ToolDenied

MAX_PATH_LENGTH = 4096

_INSTALLED = frozenset({"bin", "etc", "include", "lib", "libexec", "share", "ssl"})


class Reach:
    def __init__(self, places: Places, folders: tuple[Path, ...]) -> None:
        self.places = places
        self.folders = folders
        # The outermost first, so that a folder inside another is no way around a rule.
        self._roots = sorted(map(str, folders), key=len)
        # A workspace among the folders is the conversation's to use, although it lies in a protected place.
        self._starts = {
            str(folder): str(places.workspace(workspace)) if (workspace := places.workspace_id(folder)) else ""
            for folder in folders
        }
        self._found_unguarded: set[str] = set()

    def check(self, intent: Intent) -> None:
        for path in (*intent.reads, *intent.writes):
            self.resolve(path)
        for path in intent.searches:
            self.resolve_search(path)

    def resolve(self, path: str) -> str:
        """The real path, if it may be touched. Open it through `eyas.folders.opening`, which follows no link."""
        written, real = self._locate(path)
        self.admit(real, path)
        # A link named `.env` is a `.env`, wherever it leads.
        if written != real:
            parent, name = os.path.split(os.path.normpath(written))
            if kind := kind_by_name(written, fold(name), fold(os.path.basename(parent))):
                raise _protected(path, Place(kind, written))
        return real

    def resolve_search(self, path: str) -> str:
        real = self._locate(path)[1]
        if self.root_of(real) or any(is_within(root, real) for root in self._roots):
            for kind, _ in self.places.listed_within(real):
                if kind in CONTAINS:
                    problem = f"Search too broad: {path} also holds {DESCRIPTIONS[kind]}. Search a narrower folder."
                    raise ToolDenied(f"search_too_broad.{kind}", problem)
        return self.resolve(path)

    def resolve_write(self, path: str) -> str:
        real = self.resolve(path)
        if path in self._found_unguarded and self._is_guarded(self._locate(path)[0], real):
            raise ToolDenied("path_changed", f"{path} leads elsewhere than when it was allowed. Make the call again.")
        return real

    def admit(self, real: str, shown: str) -> None:
        root = self.root_of(real)
        if root is None:
            raise ToolDenied(
                "outside_folders",
                f"{shown} is outside this conversation's folders ({', '.join(map(str, self.folders))}). "
                "Work inside them, or ask the user to add the folder.",
            )
        if place := self.places.around(real, self._starts[root]):
            raise _protected(shown, place)

    def root_of(self, real: str) -> str | None:
        return next((root for root in self._roots if is_within(real, root)), None)

    def shown(self, real: str) -> str:
        """As the model would write it."""
        return real.removeprefix(f"{self.folders[0]}/")

    def open(self, path: str) -> BinaryIO:
        """For reading. It blocks, and raises OSError for anything but a regular file."""
        real = self.resolve(path)
        file = open_regular(real)
        try:
            self.admit_file(real, os.fstat(file.fileno()), path)
        except BaseException:
            file.close()
            raise
        return file

    def admit_file(self, real: str, status: os.stat_result, shown: str) -> None:
        if is_shared(real, status) and real not in self.linked_inside():
            raise ToolDenied(
                "hard_link", f"{shown} is a hard link to a file elsewhere. Ask the user to replace it with a copy."
            )

    def linked_inside(self) -> set[str]:
        """The hard links whose every name is within reach. It scans."""
        return _hard_links(found for root in self._roots for found in self._scan(root))[0]

    def is_guarded(self, path: str) -> bool:
        guarded = self._is_guarded(*self._locate(path))
        # Remembered, so that a link planted after this answer cannot lead the write to a guarded file.
        (self._found_unguarded.discard if guarded else self._found_unguarded.add)(path)
        return guarded

    def guarded_paths(self) -> list[Path]:
        """Real paths. Of a `.git` folder, only the parts that git obeys."""
        paths = [root for root in self._roots if self._lies_in_guarded(root)]
        for root in self._roots:
            entries = (found for found in self._scan(root) if not isinstance(found, Place))
            named = {entry.path for entry in entries if fold(entry.name) in GUARDED_NAMES}
            paths += [real for path in self.places.remember(root, "guarded", named) for real in guarded_by(path)]
        return self._outermost(paths)

    def hidden_paths(self) -> list[Path]:
        """Real paths: protected places, and files with another name out of reach."""
        scans, paths = [], []
        for root in self._roots:
            scans += (found := list(self._scan(root)))
            places = self.places.remember(root, "hidden", {place.path for place in found if isinstance(place, Place)})
            paths += [os.path.realpath(path) for path in places if self.places.around(path, self._starts[root])]
        return self._outermost([*paths, *_hard_links(scans)[1]])

    def _locate(self, path: str) -> tuple[str, str]:
        if not self.folders:
            raise ToolDenied("no_folder", "This conversation has no folder. Ask the user to add one.")
        if len(path) <= MAX_PATH_LENGTH:
            written = os.path.join(self.folders[0], self.places.expand(path))
            with suppress(OSError, ValueError, RecursionError):
                real = os.path.realpath(written)
                # At a loop of links realpath gives up, and leaves the rest of the path unresolved.
                if ".." not in written or os.path.realpath(real) == real:
                    return written, real
        raise ToolDenied("invalid_path", f"{head(path, 200)!r} is not a valid path.")

    def _is_guarded(self, written: str, real: str) -> bool:
        if self._lies_in_guarded(written) or self._lies_in_guarded(real):
            return True
        # A guarded name may be a link to this file, as a hook often is to a script.
        folder, folded = os.path.dirname(real), fold(real)
        while self.root_of(folder) and folder != "/":
            if any(is_within(folded, fold(path)) for path in guarded_from(folder)):
                return True
            folder = os.path.dirname(folder)
        return False

    def _lies_in_guarded(self, path: str) -> bool:
        # From the folder's own name on: a checkout under `.claude/worktrees` is an ordinary one.
        root = self.root_of(path)
        return has_guarded_name(path[len(os.path.dirname(root)) :] if root else path) or "/.git/" in fold(path)

    def _scan(self, root: str) -> Iterator[Place | os.DirEntry[str]]:
        listed = self.places.listed_within(root)
        yield from listed
        yield from scan(root, frozenset(place.path for place in listed))

    def _outermost(self, paths: Iterable[str]) -> list[Path]:
        kept: list[Path] = []
        for path in sorted({Path(path) for path in paths if self.root_of(path) and os.path.exists(path)}):
            if not kept or not path.is_relative_to(kept[-1]):
                kept.append(path)
        return kept


def is_shared(real: str, status: os.stat_result) -> bool:
    """Whether a file has another name, which could be in a protected place."""
    if status.st_nlink < 2 or not PACKAGE_FOLDERS.isdisjoint(parts := real.split("/")):
        return False
    # Installers link a virtualenv's or a conda environment's files from their caches, too.
    prefixes = ("/".join(parts[:index]) for index, name in enumerate(parts) if name in _INSTALLED)
    return not any(
        os.path.exists(f"{prefix}/{mark}") for prefix in prefixes for mark in (VIRTUALENV_MARK, "conda-meta")
    )


def _hard_links(found: Iterable[Place | os.DirEntry[str]]) -> tuple[set[str], set[str]]:
    """Those whose names were all found, and the others."""
    names: defaultdict[tuple[int, int, int], set[str]] = defaultdict(set)
    for entry in found:
        if not isinstance(entry, Place) and entry.is_file(follow_symlinks=False):
            with suppress(OSError):
                if is_shared(entry.path, status := os.lstat(entry.path)):
                    names[status.st_dev, status.st_ino, status.st_nlink].add(entry.path)
    inside: set[str] = set()
    elsewhere: set[str] = set()
    for (_, _, count), paths in names.items():
        (inside if len(paths) >= count else elsewhere).update(paths)
    return inside, elsewhere


def _protected(shown: str, place: Place) -> ToolDenied:
    advice = "Use memory_search for memory." if place.kind in ("vault", "providerHome") else "Go on without it."
    return ToolDenied("protected_place", f"{shown} is protected: it belongs to {DESCRIPTIONS[place.kind]}. {advice}")
