"""Where the daemon last kept the workspaces. That follows from its environment, which another command may lack."""

import logging
import os
from contextlib import suppress
from pathlib import Path

from eyas.home import Home
from eyas.whole_files import write_whole

NOTE = "workspaces.path"

log = logging.getLogger(__name__)


def last_used(home: Home) -> Path | None:
    try:
        return (home.data / os.fsdecode((home.data / NOTE).read_bytes())).resolve()
    except (FileNotFoundError, NotADirectoryError):
        return None


def left_behind(home: Home, folder: Path) -> Path | None:
    """The last one, if it is not `folder` and still holds workspaces."""
    last = last_used(home)
    return last if last and last != folder and any(last.glob("*")) else None


def note(home: Home, folder: Path) -> None:
    # A full disk is no reason not to start.
    with suppress(OSError):
        if last := left_behind(home, folder):
            remedy = "Move what is in the old folder to the new one."
            log.warning("workspaces_left_behind", extra={"old": str(last), "new": str(folder), "remedy": remedy})
        if last_used(home) != folder:
            # Relative, so that it still holds when the data folder is moved.
            is_inside = folder.is_relative_to(data := home.data.resolve())
            write_whole(home.data / NOTE, os.fsencode(folder.relative_to(data) if is_inside else folder))
