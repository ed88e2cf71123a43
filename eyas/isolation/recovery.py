"""Tidies up after the commands that a crash cut short."""

import json
import logging
from contextlib import suppress
from pathlib import Path

import trio

from eyas.folders.places import Places
from eyas.folders.reach import Reach
from eyas.isolation import sandbox
from eyas.isolation.git_index import Skips
from eyas.isolation.watch import Watch

log = logging.getLogger(__name__)


async def finish_commands(places: Places) -> None:
    """Before any turn runs. Nothing that goes wrong here stops the daemon."""
    if notes := sorted(places.journal.glob("*")):
        await sandbox.status()
        await trio.to_thread.run_sync(_finish, places, notes)


def _finish(places: Places, notes: list[Path]) -> None:
    # In the order of a command's own end.
    for path in sorted(notes, key=lambda path: path.suffix == ".watch"):
        try:
            if path.suffix != ".part":
                facts = json.loads(path.read_bytes())
                reach = Reach(places, tuple(map(Path, facts.pop("folders"))))
                if path.suffix == ".watch":
                    for undone in Watch.finish(reach, **facts):
                        log.warning("guarded_file_undone", extra={"folder": str(reach.folders[0]), "what": undone})
                elif not Skips.finish(reach, **facts):
                    log.warning("git_index_not_restored", extra={"folder": str(reach.folders[0])})
                    continue
        except Exception:
            log.exception("command_not_finished")
        with suppress(OSError):
            path.unlink()
