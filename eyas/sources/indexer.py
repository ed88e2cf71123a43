"""Brings one source's index up to date, in a process of its own. It prints its progress as lines of JSON.

python -m eyas.sources.indexer ID FOLDER [FOREIGN_MEMORY_PATH...]
"""

import os
import sqlite3
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from eyas.folders.places import Places
from eyas.folders.reach import Reach
from eyas.home import Home
from eyas.sources import terms
from eyas.sources.progress import Progress
from eyas.sources.reading import PASSAGE_LINES, index_file, lines_of
from eyas.store import source_index as index
from eyas.store.storage import Db
from eyas.tools import search_ripgrep as ripgrep

REPORT_EVERY = 0.5


def update(db: Db, reach: Reach) -> None:
    present, known = _stamps(reach), index.stamps(db)
    index.forget(db, gone := known.keys() - present.keys())
    # In one transaction, so that searches go on with the old words meanwhile.
    if rebuilds := index.is_mostly_forgotten(db):
        index.clear(db)
        known = {}
    changed = [path for path, stamp in present.items() if known.get(path) != stamp]
    reported_at = time.monotonic()
    for done, path in enumerate(changed):
        if time.monotonic() > reported_at + REPORT_EVERY:
            if not rebuilds:
                db.commit()
            _report(Progress(done, len(changed)))
            reported_at = time.monotonic()
        index.put(db, path, present[path], _passages(reach, path))
    db.commit()
    _report(Progress(len(changed) + len(gone), len(changed) + len(gone), index.counts(db)))


def _stamps(reach: Reach) -> dict[str, str]:
    """Of every file that is not ignored. The time of the inode's last change is one that no program can set back."""
    stamps = {}
    # A folder that is ignored as a whole from above, as the packages in a virtualenv are, was chosen all the same.
    for name in _listed(reach) or _listed(reach, "--no-ignore-parent"):
        with suppress(OSError, UnicodeError):
            status = os.lstat(f"{reach.folders[0]}/{(path := name.decode())}")
            stamps[path] = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return stamps


def _listed(reach: Reach, *options: str) -> list[bytes]:
    command = ripgrep.command_for(reach, str(reach.folders[0]), [*options, "--files", "./"])
    listing = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    # 1 is for no file, and 2 for a folder that could not be read.
    if listing.returncode not in (0, 1, 2):
        raise OSError("its files could not be listed")
    return sorted(line[2:] for line in listing.stdout.split(b"\n") if line.startswith(b"./"))


def _passages(reach: Reach, path: str) -> list[tuple[str, str, str, str]] | None:
    if (lines := lines_of(reach, path)) is None:
        return None
    texts = ("\n".join(lines[start : start + PASSAGE_LINES]) for start in range(0, len(lines), PASSAGE_LINES))
    name = " ".join(terms.columns(path)[1:])
    return [(name, *terms.columns(text)) for text in texts]


def _report(progress: Progress) -> None:
    os.write(1, msgspec.json.encode(progress) + b"\n")


def main(source_id: str, folder: str, *foreign_memory_paths: str) -> None:
    os.nice(10)
    home = Home(os.environ)
    file, reach = index_file(home, source_id), Reach(Places(home, os.environ, foreign_memory_paths), (Path(folder),))
    try:
        index.create(file)
        with index.opened(file) as db:
            update(db, reach)
    except (OSError, sqlite3.Error) as error:
        # Its subclasses are for a full disk and the like. This one is for a damaged file.
        if type(error) is sqlite3.DatabaseError:
            index.remove(file)
        _report(Progress(failure=str(error)))


if __name__ == "__main__":
    main(*sys.argv[1:])
