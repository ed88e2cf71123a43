"""What a backup holds: a manifest, and three folders, which may lie within each other on disk."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath

from eyas.folders import last_workspaces
from eyas.folders.places import Places
from eyas.home import Home
from eyas.racing.roster import TREES
from eyas.record import Record

MANIFEST = "manifest.json"
DATABASE = "data/sqlite/eyas.db"
KEY = "data/master.key"
# Where a restore unpacks, in each of the three.
STAGE = ".restoring"

# All else in the data folder goes in, so that a new feature's files are safe without a thought.
LEFT_OUT = (
    # The database goes in as a copy of one moment. Beside it are its log, and copies from before migrations.
    "sqlite",
    # Rebuilt or fetched again.
    *("models", "cache", "sources", "racers"),
    # Logins to other services, and facts about this host and its running daemon.
    *("cli-homes", "cli-proofs", "commands", "daemon.json", "daemon.lock", last_workspaces.NOTE),
)
# What is EYAS's in a home that is also the user's home, or the data folder.
HOMES_OWN = ("config", "skills", "mcp-folders")


class Manifest(Record, frozen=True):
    version: str
    created_at: str
    # Each part's folder, as it was named and with links resolved.
    origins: dict[str, list[str]]


class Layout:
    def __init__(self, environment: Mapping[str, str], workspaces: Path | None = None) -> None:
        self.home = Home(environment)
        places = Places(self.home, environment, ())
        self.parts = {"home": self.home.root, "data": self.home.data, "workspaces": workspaces or places.workspaces}
        self._is_shared = places.user_home.is_relative_to(self.home.root.resolve())
        # The parts that lie in another, by the name that they would have there.
        self._nested = {
            f"{outer}/{inner.resolve().relative_to(folder.resolve())}"
            for outer, folder in self.parts.items()
            for inner in self.parts.values()
            if inner.resolve().is_relative_to(folder.resolve())
        }
        if self.home.data.parent == self.home.root:
            self._nested.add(f"home/{self.home.data.name}")
        self._is_flat = self.home.root.resolve() == self.home.data.resolve()

    def holds(self, name: str) -> bool:
        """Whether what has this name in a backup, such as `data/attachments`, belongs there."""
        part, first, *_ = name.split("/")
        if first == STAGE or any(f"{name}/".startswith(f"{nested}/") for nested in self._nested):
            return False
        if part == "home":
            return first in HOMES_OWN or not (self._is_shared or self._is_flat)
        if part == "workspaces":
            return name.split("/")[2:3] != [TREES]
        return not (first in LEFT_OUT or (self._is_flat and first in HOMES_OWN))

    def origins(self) -> dict[str, list[str]]:
        return {part: [str(folder), str(folder.resolve())] for part, folder in self.parts.items()}

    def mover(self, manifest: Manifest) -> Callable[[str], str]:
        """Rewrites the paths in a text that lead into the old installation."""
        new = {old: folder.resolve() for part, folder in self.parts.items() for old in manifest.origins.get(part, ())}
        longest_first = sorted(filter(lambda old: len(PurePosixPath(old).parts) > 1, new), key=len, reverse=True)
        if not longest_first:
            return lambda text: text
        pattern = re.compile(rf"""(?<![\w.~-])({"|".join(map(re.escape, longest_first))})(?=[/"',:\]}}]|\s*$)""", re.M)
        return lambda text: pattern.sub(lambda found: str(new[found[1]]), text)


class Report:
    """What a backup or a restore has done so far."""

    def __init__(self, remark: Callable[[str], None], on_progress: Callable[["Report"], None]) -> None:
        self.remark = remark
        self._on_progress = on_progress
        self.files = self.size = 0
        self.is_complete = True

    def count(self, size: int) -> None:
        self.files += 1
        self.size += size
        self._on_progress(self)

    def miss(self, path: Path, why: str) -> None:
        self.is_complete = False
        self.remark(f"Not saved: {path}: {why}.")
