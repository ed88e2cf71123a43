"""One copy of a folder as it is now, from which each racer's is made and against which it is compared. It blocks.

A git worktree would share the user's repository with the racer. So a checkout gets a repository of its own.
"""

import errno
import os
import re
import stat
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

from eyas.errors import Refusal
from eyas.folders.names import VERSION_CONTROL
from eyas.folders.opening import open_regular
from eyas.folders.reach import Reach, is_shared
from eyas.racing import files
from eyas.tools.git import find_repository
from eyas.tools.tool import ToolError

# In files and bytes, for each folder. The work must fit. History and ignored files go along as far as they do.
WORK, HISTORY, IGNORED = (100_000, 2**30), (100_000, 2**30), (30_000, 2**28)
MAX_DEPTH = 100

Entry: TypeAlias = tuple[str, os.stat_result]
# The real paths that git ignores in a checkout, or None where it cannot say.
IgnoredIn: TypeAlias = Callable[[str], Collection[str] | None]

_SHARED_PARTS = ("objects", "refs", "packed-refs", "reftable", "shallow", "info")
_LEFT_BEHIND = ("/objects/info/alternates", "/info/attributes", ".lock", ".promisor")
# No remote, no hook, no filter: nothing that names a program or a place.
_KEPT_SETTINGS = {
    "core": "repositoryformatversion filemode ignorecase precomposeunicode symlinks autocrlf eol",
    "extensions": "objectformat refstorage",
    "user": "name email",
}


class Allowance:
    def __init__(self, limits: tuple[int, int]) -> None:
        self._files, self._bytes = limits

    def take(self, found: Iterator[Entry]) -> list[Entry] | None:
        """All of them, or None as soon as they are too much."""
        taken, size = [], 0
        for entry in found:
            taken.append(entry)
            size += entry[1].st_size * stat.S_ISREG(entry[1].st_mode)
            if len(taken) > self._files or size > self._bytes:
                return None
        self._files, self._bytes = self._files - len(taken), self._bytes - size
        return taken


class Snapshot:
    def __init__(self, reach: Reach, root: str, base: Path, check_cancelled: Callable[[], None]) -> None:
        self._reach, self.root, self.base, self._check_cancelled = reach, root, base, check_cancelled
        # These three are relative to the root.
        self.left_out: list[str] = []
        self.ignored: list[str] = []
        self._copied: list[Entry] = []
        self._checkouts: list[str] = []

    def take(self, ignored_in: IgnoredIn) -> None:
        """Raises a Refusal for a folder past the limits, and OSError where the disk fails."""
        if (work := Allowance(WORK).take(self._work(self.root, None, ignored_in))) is None:
            message = f"{self.root} holds over {WORK[0]:,} files or 1 GiB that git does not ignore."
            raise Refusal(413, "race_too_large", message)
        self._add([(self.root, Path(self.root).lstat()), *work])
        history, allowance = Allowance(HISTORY), Allowance(IGNORED)
        for top in self._checkouts:
            self._add_repository(top, history)
        for name in self.ignored:
            with suppress(FileNotFoundError):
                real = f"{self.root}/{name}"
                if (found := allowance.take(self._whole(real, Path(real).lstat()))) is None:
                    self.left_out.append(name)
                self._add(found or [])

    def copy_to(self, tree: Path) -> None:
        for name, status in self._copied:
            self._check_cancelled()
            files.copy(f"{self.base}{name}", f"{tree}{name}", status)

    def _work(self, folder: str, ignored: Collection[str] | None, ignored_in: IgnoredIn) -> Iterator[Entry]:
        if os.path.lexists(f"{folder}/.git"):
            self._checkouts.append(folder)
            ignored = ignored_in(folder)
        for real, status in self._listed(folder):
            is_folder = stat.S_ISDIR(status.st_mode)
            if real in ignored if ignored is not None else is_folder and files.is_rebuilt(real):
                self.ignored.append(self._relative(real))
                continue
            yield real, status
            if is_folder:
                yield from self._work(real, ignored, ignored_in)

    def _whole(self, real: str, status: os.stat_result) -> Iterator[Entry]:
        yield real, status
        for entry in self._listed(real) if stat.S_ISDIR(status.st_mode) else ():
            yield from self._whole(*entry)

    def _listed(self, folder: str) -> Iterator[Entry]:
        """Only what an agent could read in the original."""
        self._check_cancelled()
        try:
            if folder.count("/") > MAX_DEPTH:
                raise OSError(errno.ELOOP, "It lies too deep")
            found = files.entries(folder)
        except OSError:
            self.left_out.append(self._relative(folder))
            return
        for name, status in found.items():
            real, kind = f"{folder}/{name}", stat.S_IFMT(status.st_mode)
            if name in VERSION_CONTROL or kind not in (stat.S_IFREG, stat.S_IFDIR, stat.S_IFLNK):
                continue
            is_foreign = kind == stat.S_IFREG and is_shared(real, status) and real not in self._linked_inside
            # A local clone's objects are hard links to those of its origin.
            if (is_foreign and "/.git/" not in real) or self._reach.places.around(real, folder):
                self.left_out.append(self._relative(real))
            else:
                yield real, status

    @cached_property
    def _linked_inside(self) -> set[str]:
        return self._reach.linked_inside()

    def _add(self, found: list[Entry], source: str = "", target: str = "") -> None:
        """What lies below `source` goes to `target`, which is relative to the copy."""
        for real, status in found:
            self._check_cancelled()
            name = target + real.removeprefix(source or self.root)
            try:
                files.copy(real, f"{self.base}{name}", status)
            except (FileNotFoundError, FileExistsError):
                continue  # Deleted meanwhile, or an object that two stores hold.
            except PermissionError:
                self.left_out.append(name[1:])
            else:
                self._copied.append((name, status))

    def _add_repository(self, top: str, allowance: Allowance) -> None:
        git = f"{top.removeprefix(self.root)}/.git"
        try:
            _, own = find_repository(self._reach, Path(top))
            common = Path(self._reach.resolve(str(own / _text(own / "commondir").strip())))
            lenders = _text(common / "objects/info/alternates").splitlines()
            stores = [self._reach.resolve(str(common / "objects" / lender)) for lender in lenders]
            names = ["HEAD", *(name for name in files.entries(str(own)) if name.startswith(("index", "sharedindex.")))]
            parts = [(f"{own}/{name}", name) for name in names] + [(f"{common}/{name}", name) for name in _SHARED_PARTS]
            parts += [(store, "objects") for store in stores]
            taken = [(allowance.take(self._git_part(source)), source, name) for source, name in parts]
        except (ToolError, OSError):
            taken = []
        if not taken or any(found is None for found, _, _ in taken):
            self.left_out.append(git[1:])
            return
        config = Path(f"{self.base}{git}/config")
        config.parent.mkdir()
        config.write_bytes(os.fsencode(_harmless(_text(common / "config"))))
        self._copied += [(git, config.parent.lstat()), (f"{git}/config", config.lstat())]
        for found, source, name in taken:
            self._add(found or [], source, f"{git}/{name}")

    def _git_part(self, real: str) -> Iterator[Entry]:
        for path, status in self._whole(real, Path(real).lstat()) if os.path.lexists(real) else ():
            if not (path.endswith(_LEFT_BEHIND) or stat.S_ISLNK(status.st_mode)):
                yield path, status

    def _relative(self, real: str) -> str:
        return real.removeprefix(f"{self.root}/")


def _text(path: Path) -> str:
    with suppress(OSError), open_regular(str(path)) as file:
        return os.fsdecode(file.read(2**16))
    return ""


def _harmless(config: str) -> str:
    kept, section = [], ""
    for line in config.splitlines():
        if heading := re.match(r"\s*\[([^\]]*)", line):
            section = heading[1].lower()
        elif (key := re.fullmatch(r"\s*(\w+)\s*=[^\\]*", line)) and key[1].lower() in _KEPT_SETTINGS.get(
            section, ""
        ).split():
            kept.append(f"[{section}]\n\t{line.strip()}\n")
    return "".join(kept)
