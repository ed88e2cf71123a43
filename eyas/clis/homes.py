"""A CLI's lasting home, and the HOME of each of its processes. It blocks."""

import json
import os
import re
import shutil
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from eyas.clis.profile import Failed, IsolationError, Setup
from eyas.folders.opening import open_regular
from eyas.home import Home
from eyas.record import new_id
from eyas.whole_files import write_whole

RUNS = "runs"
# In a process's HOME.
TEMPORARY, EMPTY_FOLDER = "tmp", "work"
MAX_SYNCED_BYTES = 2**20
# A name begins with its time, so one that sorts before this was made by an earlier daemon.
_STARTED = new_id()[:11]


def home_of(home: Home, provider_id: str) -> Path:
    return home.data.resolve() / "cli-homes" / provider_id


def unfit_folder(home: Path) -> Path | None:
    """Of those that lead to its runs, the first that is a link or no folder."""
    leading = (home.parent, home, home / RUNS)
    return next((one for one in leading if one.is_symlink() or (one.exists() and not one.is_dir())), None)


def new_run(home: Path) -> Path:
    if unfit := unfit_folder(home):
        raise IsolationError(Failed("check_failed", f"{unfit} is a link or no folder. Remove it."))
    for folder in (home.parent, home, home / RUNS):
        folder.mkdir(mode=0o700, exist_ok=True)
    run = home / RUNS / new_id()
    for folder in (run, run / TEMPORARY, run / EMPTY_FOLDER):
        folder.mkdir(mode=0o700)
    return run


def log_of(run: Path) -> Path:
    """Its stderr. Beside its HOME, where the process cannot put a link in its place."""
    return run.with_suffix(".log")


def last_words(run: Path, size: int = 600) -> str:
    with suppress(OSError), log_of(run).open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - size))
        return file.read(size).decode(errors="replace").replace("\0", "").strip()
    return ""


def furnish(run: Path, setup: Setup) -> None:
    for name in (*setup.managed, *setup.files, *setup.links, *setup.synced):
        (run / name).parent.mkdir(parents=True, exist_ok=True)
    for name, text in {**setup.files, **setup.managed}.items():
        (run / name).write_text(text)
    for name, target in setup.links.items():
        (run / name).symlink_to(target)


def remove_run(run: Path) -> None:
    shutil.rmtree(run, ignore_errors=True)
    with suppress(OSError):
        log_of(run).unlink()


def sweep(home: Home, in_use: Collection[Path]) -> None:
    """Removes what a crash left. One that was made a moment ago may not be listed as in use yet."""
    for left in home.data.resolve().glob(f"cli-homes/*/{RUNS}/*"):
        with suppress(OSError):
            is_old = left.name < _STARTED or left.lstat().st_mtime < time.time() - 600
            if is_old and left.with_suffix("") not in in_use and not left.parent.is_symlink():
                remove_run(left.with_suffix(""))


class Synced:
    """A private copy of a file outside, such as a login that either side may renew.

    A mount would not do: programs replace such a file by renaming another over it.
    """

    def __init__(self, copy: Path, original: Path) -> None:
        self._copy, self._original = copy, original.resolve()
        self._agreed: bytes | None = None
        self._lock = threading.Lock()

    def tokens(self) -> list[str]:
        return re.findall(r'"([^"\s]{16,})"(?!\s*:)', (self._agreed or b"").decode(errors="replace"))

    def sync(self) -> None:
        """If both have changed, the original stands. A copy that was removed or emptied changes nothing."""
        with self._lock, suppress(OSError):  # The next round tries again.
            ours, theirs = _read(self._copy), _read(self._original)
            if theirs and theirs != self._agreed:
                if self._copy.parent.resolve() == self._copy.parent:
                    write_whole(self._copy, theirs)
                    self._agreed = theirs
            elif theirs and ours and ours != self._agreed and _is_whole(self._copy, ours):
                write_whole(self._original, ours)
                self._agreed = ours


def _is_whole(path: Path, content: bytes) -> bool:
    try:
        return path.suffix != ".json" or bool(json.loads(content))
    except ValueError:
        return False


def _read(path: Path) -> bytes | None:
    with suppress(OSError), open_regular(str(path)) as file:
        return file.read(MAX_SYNCED_BYTES)
    return None
