"""What a racer has changed in its copy. It blocks, and follows no link."""

import os
import stat
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from eyas.conversations.edits import ABSENT, version_of
from eyas.errors import Refusal
from eyas.folders.names import VERSION_CONTROL, fold
from eyas.folders.opening import open_regular
from eyas.racing import files
from eyas.racing.records import RaceChange
from eyas.racing.snapshot import MAX_DEPTH, IgnoredIn
from eyas.tools.diffs import unified_diff

MAX_CHANGES = 2000
# A build leaves thousands.
MOST_IGNORED = 100
MAX_FILE_BYTES = 2**26
MAX_DIFFED_BYTES = 2**18


class Copies(Struct, frozen=True):
    """One folder: the user's, as it was when the race began, and a racer's."""

    original: str
    base: str
    tree: str


def changes_in(copies: Copies, folder: int, was_ignored: Collection[str], ignored_in: IgnoredIn) -> list[RaceChange]:
    """Raises a Refusal where they are too many, and OSError where the copy cannot be read."""
    asked, ignored_before = cache(ignored_in), frozenset(was_ignored)

    def is_ignored(path: str) -> bool:
        line = [str(one) for one in (Path(copies.tree, path), *Path(copies.tree, path).parents)]
        line = line[: line.index(copies.tree) + 1]
        top = next((one for one in line[1:] if os.path.lexists(f"{one}/.git")), None)
        ignored = (asked(top) if top else None) or ()
        # Git says nothing of what is gone.
        is_gone = not os.path.lexists(line[0])
        return any(one in ignored for one in line) or (is_gone and _is_within(path, ignored_before))

    own: list[str] = []
    ignored: list[str] = []
    for path in _differing(copies, "", ignored_before, in_base=True, in_tree=True):
        (ignored if is_ignored(path) else own).append(path)
        if len(own) > MAX_CHANGES:
            raise Refusal(413, "race_too_many_changes", f"It changed over {MAX_CHANGES:,} files.")
    changes = [change for path in own if (change := _change(copies, folder, path))]
    for change in islice(filter(None, (_change(copies, folder, path) for path in ignored)), MOST_IGNORED):
        changes.append(replace(change, state="ignored") if change.state == "pending" else change)
    return changes


def _differing(copies: Copies, folder: str, ignored: frozenset[str], *, in_base: bool, in_tree: bool) -> Iterator[str]:
    """By kind, size, time and mode. Whether the content differs too is seen later."""
    if folder.count("/") > MAX_DEPTH:
        raise OSError(0, "Its folders are nested too deeply")
    before = files.entries(f"{copies.base}/{folder}") if in_base else {}
    after = files.entries(f"{copies.tree}/{folder}") if in_tree else {}
    for name in sorted(before.keys() | after.keys()):
        path, old, new = folder + name, before.get(name), after.get(name)
        was_folder, is_folder = (one is not None and stat.S_ISDIR(one.st_mode) for one in (old, new))
        if fold(name) in VERSION_CONTROL:
            continue
        is_rebuilt = (was_folder or is_folder) and files.is_rebuilt(f"{copies.tree if new else copies.base}/{path}")
        if is_rebuilt and (old is None or _is_within(path, ignored)):
            continue
        if _outline(f"{copies.base}/{path}", old) != _outline(f"{copies.tree}/{path}", new):
            yield path
        if was_folder or is_folder:
            yield from _differing(copies, f"{path}/", ignored, in_base=was_folder, in_tree=is_folder)


def _is_within(path: str, places: Collection[str]) -> bool:
    return any(str(one) in places for one in (path, *Path(path).parents))


def _outline(real: str, status: os.stat_result | None) -> object:
    if status and stat.S_ISLNK(status.st_mode):
        return files.link_target(real)
    return (status.st_size, status.st_mtime_ns, status.st_mode) if status and stat.S_ISREG(status.st_mode) else None


def look_at(root: str, path: str) -> tuple[str, os.stat_result | None]:
    """A folder counts as no file, since what it holds is compared by itself."""
    version, status = files.look(f"{root}/{path}")
    with suppress(OSError):
        if version == files.ODD and stat.S_ISDIR(Path(root, path).lstat().st_mode):
            return ABSENT, None
    return version, status


def _change(copies: Copies, folder: int, path: str) -> RaceChange | None:
    (before, old), (after, new) = look_at(copies.base, path), look_at(copies.tree, path)
    is_odd = files.ODD in (before, after) or files.shown(path) != path
    if version_of(before, old) == version_of(after, new) and not is_odd:
        return None
    is_mode = before == after and not is_odd
    return RaceChange(
        folder=folder,
        path=files.shown(path),
        kind="added" if before == ABSENT else "deleted" if after == ABSENT else "mode" if is_mode else "changed",
        version=version_of(after, new),
        state="unsupported" if is_odd or (new and new.st_size > MAX_FILE_BYTES) else "pending",
    )


def diff_of(copies: Copies, change: RaceChange) -> str | None:
    """None for what is large, or no text."""
    try:
        old = None if change.kind == "added" else _short_text(f"{copies.base}/{change.path}")
        new = "" if change.kind == "deleted" else _short_text(f"{copies.tree}/{change.path}")
    except (OSError, ValueError):
        return None
    return unified_diff(change.path, old, new)


def _short_text(real: str) -> str:
    with open_regular(real) as file:
        content = file.read(MAX_DIFFED_BYTES + 1)
    if len(content) > MAX_DIFFED_BYTES or b"\0" in content:
        raise ValueError("no short text")
    return content.decode()
