"""Notices a checkout that the sandbox let through only in part. Git itself warns, and exits 0."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import trio

from eyas.folders.reach import Reach
from eyas.privacy.clipping import clipped
from eyas.tools.git import find_repository, left_behind
from eyas.tools.tool import ToolContext, ToolError

_MAX_MOVES = 20
# A commit or a plain reset moves HEAD and leaves the files alone.
_MOVE = re.compile(rb"^([0-9a-f]{40,64}) ([0-9a-f]{40,64}) [^\t\n]*\t(?!commit|reset)", re.MULTILINE)
# For what leaves no trace in the reflog, such as `git restore`.
_REFUSAL = re.compile(
    r"^(?:error|warning): unable to (?:unlink(?: old)?|create file) '?(.+?)'?: "
    r"(?:Read-only file system|Device or resource busy)$",
    re.MULTILINE,
)


class Checkouts:
    def __init__(self, reach: Reach, tops: Iterable[str]) -> None:
        """Before the command. It blocks."""
        self._reach = reach
        self._reflogs: dict[str, tuple[str, int]] = {}
        for top in tops:
            with suppress(OSError, ToolError):
                reflog = find_repository(reach, Path(top))[1] / "logs/HEAD"
                self._reflogs[top] = str(reflog), reflog.stat().st_size

    async def problem(self, context: ToolContext, printed: str) -> str | None:
        """The state of the tree, in words for the model."""
        names = []
        for top, moves in await trio.to_thread.run_sync(lambda: list(self._moves())):
            with suppress(ToolError):
                names += [self._reach.shown(f"{top}/{name}") for name in await left_behind(context, top, moves)]
        if names:
            state = "The checkout is half switched. HEAD and the other files have moved, but these do not match HEAD"
        elif names := _REFUSAL.findall(printed):
            state = "Git did only part of its work. Other files and the index may have changed, but these have not"
        else:
            return None
        listed = os.fsencode(clipped(", ".join(dict.fromkeys(names)), 250)).decode(errors="replace")
        return f"{state}, as the sandbox guards them: {listed}. Do not commit the difference."

    def _moves(self) -> Iterator[tuple[str, list[tuple[str, str]]]]:
        for top, (reflog, size) in self._reflogs.items():
            with suppress(OSError, ToolError), self._reach.open(reflog) as file:
                file.seek(size)
                found = _MOVE.findall(file.read(2**20))
                moves = [(old.decode(), new.decode()) for old, new in found if old != new and old.strip(b"0")]
                if moves:
                    yield top, moves if len(moves) <= _MAX_MOVES else [moves[0], (moves[0][1], moves[-1][1])]
