"""Makes git pass over the tracked files that the sandbox hides. It blocks.

Git would take a hidden file for a broken one, and the files of a hidden folder for deleted. So they carry its
skip-worktree bit while a command runs, and commits keep them as the index has them.
"""

import os
import threading
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from eyas.folders.reach import Reach
from eyas.isolation import journal, sandbox
from eyas.isolation.confinement import policy_for
from eyas.isolation.policy import Policy, parents
from eyas.isolation.running import output_of
from eyas.isolation.system import find_program

TIMEOUT = 10.0

_OPTIONS = ("--literal-pathspecs", "-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}")
_VARIABLES = {"GIT_CONFIG_NOSYSTEM": "1", "GIT_DIR": ".git", "GIT_WORK_TREE": ".", "GIT_ALLOW_PROTOCOL": ""}

# How many commands need each bit that is ours and not the user's. At 0, it could not be cleared yet.
_holders: Counter[tuple[str, str]] = Counter()
_lock = threading.Lock()


def hidden_by_checkout(reach: Reach, policy: Policy) -> dict[str, list[str]]:
    """Relative names, under their checkout, or under the conversation's folder where there is none."""
    found: dict[str, list[str]] = {}
    for path in (*policy.hidden_files, *policy.hidden_folders):
        if above := [folder for folder in parents(path) if reach.root_of(folder)]:
            top = next((folder for folder in above if os.path.lexists(f"{folder}/.git")), above[-1])
            found.setdefault(top, []).append(path[len(top) + 1 :])
    return found


class Skips:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._held: dict[str, list[str]] = {}
        self._note: Path | None = None
        self._failed = False

    def begin(self, hidden: dict[str, list[str]]) -> None:
        with _lock:
            held = {}
            for top, paths in hidden.items():
                tags = _tags(self._reach, top, paths) or {}
                ours = [name for name, tag in tags.items() if tag == "H" or (tag == "S" and (top, name) in _holders)]
                if ours:
                    held[top] = ours
            if held:
                self._note, self._held = journal.note(self._reach, "skips", held=held), held
                _holders.update((top, name) for top, names in held.items() for name in names)
            for top, names in held.items():
                self._failed |= not _set(self._reach, top, names, skipped=True)

    def end(self) -> list[str]:
        """What went wrong, in words for the model."""
        problems = ["Git may have taken hidden files for changed or deleted. Commit none."] if self._failed else []
        if self._note is None:
            return problems
        cleared = True
        with _lock:
            for top, names in self._held.items():
                _holders.subtract((top, name) for name in names)
                free = [name for name in names if not _holders[top, name]]
                if _set(self._reach, top, free, skipped=False):
                    for name in free:
                        del _holders[top, name]
                else:
                    cleared = False
        if not cleared:
            return [*problems, "Git's index could not be written. Look for a stale .git/index.lock."]
        self._note.unlink(missing_ok=True)
        return problems

    @staticmethod
    def finish(reach: Reach, held: dict[str, list[str]]) -> bool:
        """After a crash. What cannot be cleared now is left to the next command there."""
        stuck = [top for top, names in held.items() if not _set(reach, top, names, skipped=False)]
        _holders.update({(top, name): 0 for top in stuck for name in held[top]})
        return not stuck


def _tags(reach: Reach, top: str, paths: list[str]) -> dict[str, str] | None:
    """The tracked files among some paths: H for an ordinary one, S for one that is skipped."""
    if not paths or not os.path.lexists(f"{top}/.git"):
        return {}
    listing = _git(reach, top, ["ls-files", "-tz", "--", *paths])
    return None if listing is None else {entry[2:]: entry[0] for entry in listing.split("\0") if entry}


def _set(reach: Reach, top: str, names: list[str], *, skipped: bool) -> bool:
    if (tags := _tags(reach, top, names)) is None:
        return False
    due = [name for name in names if tags.get(name) == ("H" if skipped else "S")]
    arguments = ["update-index", "--skip-worktree" if skipped else "--no-skip-worktree", "--", *due]
    return not due or _git(reach, top, arguments, writes=True) is not None


def _git(reach: Reach, top: str, arguments: Iterable[str], *, writes: bool = False) -> str | None:
    if not (program := find_program("git", reach.folders)):
        return ""
    command = [program, "-C", top, *_OPTIONS, *arguments]
    try:
        if writes:
            # Writing an index follows links and can run a filter, so it gets no more room than a command.
            command = sandbox.wrap(policy_for(reach, [program], writable=True, network=False), command)
    except (OSError, RuntimeError):
        return None
    output = output_of(command, _VARIABLES, TIMEOUT)
    return None if output is None else os.fsdecode(output)
