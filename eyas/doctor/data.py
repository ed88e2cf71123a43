"""Checks of the database, the master key, the workspaces and the room on disk."""

import os
import shlex
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from eyas.doctor.basics import is_open_to_others
from eyas.doctor.findings import Finding, Installation
from eyas.errors import StartError
from eyas.folders.last_workspaces import left_behind
from eyas.folders.places import Places
from eyas.security.vault import LOST_KEY, Vault
from eyas.store import accounts, files, sealed
from eyas.store.migrations import MIGRATIONS, require_known
from eyas.store.opening import require_not_lost
from eyas.store.storage import Db

FULL = 10 * 2**20
NEARLY_FULL = 2**30


def database(installation: Installation) -> Iterator[Finding]:
    home = installation.home
    found, path = partial(Finding, "database", "Database"), home.database
    try:
        require_not_lost(home)
        if not path.exists():
            yield found("ok", f"The first start creates {path}.")
            return
        with files.reading(path) as db:
            version = require_known(db, path)
            files.require_intact(db, path)
            intact = f"{path} is intact ({files.size(db) / 2**20:,.1f} MiB)."
            if not os.access(path, os.W_OK):
                yield found(
                    "failure", f"This user cannot write to {path}.", "Run EYAS as its owner, on a writable disk."
                )
            elif version < len(MIGRATIONS):
                yield found("ok", f"{intact} The next start copies it, and then migrates it.")
            else:
                yield found("ok", intact)
            if version == len(MIGRATIONS):
                yield _key(installation, db)
                yield _owner(db)
    except files.DatabaseFault as fault:
        yield found("failure", fault.problem, fault.remedy)
    except OSError:
        yield found("skipped", "The data folder cannot be looked into.")


def _key(installation: Installation, db: Db) -> Finding:
    found, key = partial(Finding, "key", "Master key"), installation.home.master_key
    vault = Vault(key)
    try:
        sealed.require_readable(db, vault)
    except StartError:
        return found("failure", f"{key} is missing, or is not the key to the stored secrets.", LOST_KEY)
    if not vault.has_key():
        return found("ok", f"No secret is stored. The next start creates {key}.")
    if is_open_to_others(key):
        return found("warning", f"{key} is open to other users.", f"Run `chmod 600 {shlex.quote(str(key))}`.")
    return found("ok", "It opens every stored secret.")


def _owner(db: Db) -> Finding:
    found = partial(Finding, "owner", "Owner")
    if owner := accounts.first_owner(db):
        return found("ok", f"{owner.username} owns this installation.")
    return found("warning", "There is none yet.", "Start EYAS, and open the set-up link that `eyas status` shows.")


def disk(installation: Installation) -> Iterator[Finding]:
    found, data = partial(Finding, "disk", "Disk"), installation.home.data
    free = shutil.disk_usage(_nearest(data)).free
    room, remedy = (
        f"{free / 2**20:,.0f} MiB are free for {data}.",
        "Make room, or move the data folder (EYAS_DATA_DIR).",
    )
    if free < FULL:
        yield found("failure", f"{room} Messages are refused once it is full.", remedy)
    elif free < NEARLY_FULL:
        yield found("warning", f"{room} A model or a migration may need more.", remedy)
    else:
        yield found("ok", room)


def workspaces(installation: Installation) -> Iterator[Finding]:
    found, remedy = partial(Finding, "workspaces", "Workspaces"), "Set EYAS_WORKSPACES_DIR to a folder of their own."
    try:
        folder = Places(installation.home, installation.environment, ()).workspaces
        last = left_behind(installation.home, folder)
    except (StartError, OSError) as error:
        yield found("failure", str(error), remedy)
        return
    nearest = _nearest(folder)
    is_inside = folder.is_relative_to(installation.home.data.resolve())
    if not (is_inside or (nearest.is_dir() and os.access(nearest, os.W_OK))):
        yield found("failure", f"This user cannot make folders in {nearest}.", remedy)
    elif last:
        message = f"They are in {last}, but a daemon that is started from here would look in {folder}."
        yield found("warning", message, "Set EYAS_WORKSPACES_DIR as the daemon had it, or move them.")
    else:
        yield found("ok", f"They are in {folder}.")


def _nearest(path: Path) -> Path:
    return next(one for one in (path, *path.parents) if os.access(one, os.F_OK))
