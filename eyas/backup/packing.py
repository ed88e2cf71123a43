"""Writes a backup. It takes no lock and needs no daemon, and agents may change their files under it."""

import io
import os
import re
import stat
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import msgspec
from isal import igzip

from eyas import __version__
from eyas.backup.contents import DATABASE, MANIFEST, Layout, Manifest, Report
from eyas.backup.sealing import PIECE, SIGNATURE, sealing
from eyas.errors import StartError
from eyas.record import timestamp
from eyas.security.vault import Vault
from eyas.store import files, sealed
from eyas.store.opening import require_not_lost
from eyas.whole_files import whole_file

# Beyond these, a path could not be created again.
LONGEST_NAME = 3000
DEEPEST = 200
# An operator's links, such as attachments on another disk, are followed. Agents' links never are.
_OPERATORS_OWN = re.compile(r"home/(skills|config)(/[^/]+)?|data/[^/]+")


def require_possible(layout: Layout, target: Path) -> None:
    require_not_lost(layout.home)
    if not layout.home.database.exists():
        raise StartError(f"There is nothing to back up in {layout.home.data}. Set EYAS_HOME as the daemon has it.")
    if not target.parent.is_dir():
        raise StartError(f"There is no folder {target.parent}. Create it first.")
    if target.exists() and not (target.is_file() and _is_backup_or_empty(target)):
        raise StartError(f"{target} exists and is not a backup. Name another file.")


def back_up(layout: Layout, target: Path, passphrase: str, report: Report) -> None:
    """The database goes first, since a file is stored before the row that names it."""
    manifest = msgspec.json.encode(Manifest(__version__, timestamp(), layout.origins()))
    with (
        _snapshot(layout) as database,
        whole_file(target) as file,
        sealing(file, passphrase) as plain,
        igzip.GzipFile("", "wb", 1, plain) as packed,
        tarfile.TarFile(fileobj=packed, mode="w", copybufsize=PIECE) as archive,
    ):
        entry = tarfile.TarInfo(MANIFEST)
        entry.size = len(manifest)
        archive.addfile(entry, io.BytesIO(manifest))
        packer = _Packer(archive, layout, report, [path.stat() for path in (Path(file.name), target) if path.exists()])
        with database.open("rb") as content:
            packer.add_file(DATABASE, content)
        packer.leave_out.append(database.parent.stat())
        for part, folder in layout.parts.items():
            if folder.exists():
                with _opened(str(folder), None, follow=True) as descriptor:
                    packer.add_within(part, descriptor)


@contextmanager
def _snapshot(layout: Layout) -> Iterator[Path]:
    """Checked, so that a good backup is never replaced by one that cannot be restored."""
    home = layout.home
    # Not beside the backup, which may be on a disk that is to see nothing unencrypted.
    with tempfile.TemporaryDirectory(prefix="eyas-backup-") as folder:
        with files.reading(home.database) as db:
            files.require_intact(db, home.database)
            sealed.require_readable(db, Vault(home.master_key))
            files.copy(db, Path(folder, "eyas.db"))
        yield Path(folder, "eyas.db")


def _is_backup_or_empty(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(SIGNATURE)) in (SIGNATURE, b"")


@contextmanager
def _opened(name: str, folder: int | None, *, follow: bool) -> Iterator[int]:
    descriptor = os.open(name, os.O_RDONLY | os.O_NONBLOCK | (0 if follow else os.O_NOFOLLOW), dir_fd=folder)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


class _Packer:
    """Walks by descriptors, so that a folder which is swapped for a link meanwhile leads nowhere."""

    def __init__(self, archive: tarfile.TarFile, layout: Layout, report: Report, leave_out: list[os.stat_result]):
        self._archive, self._layout, self._report = archive, layout, report
        self.leave_out = leave_out

    def add_within(self, name: str, folder: int) -> None:
        for inner in sorted(os.listdir(folder)):
            if self._layout.holds(f"{name}/{inner}"):
                self._add(f"{name}/{inner}", inner, folder)

    def add_file(self, name: str, content: IO[bytes]) -> None:
        status = os.fstat(content.fileno())
        entry, padded = _entry(name, status, tarfile.REGTYPE), _Padded(content)
        entry.size = status.st_size
        self._store(entry, padded)
        self._report.count(entry.size)
        if padded.has_shrunk or os.fstat(content.fileno()).st_mtime_ns != status.st_mtime_ns:
            self._report.remark(f"Changed while it was read: {self._path(name)}")

    def _add(self, name: str, base_name: str, folder: int) -> None:
        if len(os.fsencode(name)) > LONGEST_NAME or name.count("/") > DEEPEST:
            return self._report.miss(self._path(name), "its path is too long")
        follow = bool(_OPERATORS_OWN.fullmatch(name))
        try:
            status = os.stat(base_name, dir_fd=folder, follow_symlinks=follow)
            if any(os.path.samestat(status, other) for other in self.leave_out):
                return None
            if stat.S_ISLNK(status.st_mode):
                entry = _entry(name, status, tarfile.SYMTYPE)
                entry.linkname = os.readlink(base_name, dir_fd=folder)
                self._store(entry)
            elif stat.S_ISDIR(status.st_mode) or stat.S_ISREG(status.st_mode):
                with _opened(base_name, folder, follow=follow) as descriptor:
                    self._add_opened(name, descriptor)
        except FileNotFoundError:
            # Otherwise it has been deleted meanwhile.
            if follow and self._path(name).is_symlink():
                self._report.miss(self._path(name), "it is a link that leads nowhere")
        except PermissionError as error:
            self._report.miss(self._path(name), str(error.strerror))
        return None

    def _add_opened(self, name: str, descriptor: int) -> None:
        status = os.fstat(descriptor)
        if stat.S_ISDIR(status.st_mode):
            self._store(_entry(name, status, tarfile.DIRTYPE))
            self.add_within(name, descriptor)
        elif stat.S_ISREG(status.st_mode):
            # Otherwise, backups that are kept in the home would double in size each time.
            if not name.startswith("workspaces/") and os.pread(descriptor, len(SIGNATURE), 0) == SIGNATURE:
                return
            with open(descriptor, "rb", closefd=False) as content:
                self.add_file(name, content)

    def _store(self, entry: tarfile.TarInfo, content: "_Padded | None" = None) -> None:
        self._archive.addfile(entry, content)
        # It would remember every entry.
        self._archive.members.clear()  # type: ignore[attr-defined]

    def _path(self, name: str) -> Path:
        part, _, rest = name.partition("/")
        return self._layout.parts[part] / rest


def _entry(name: str, status: os.stat_result, kind: bytes) -> tarfile.TarInfo:
    entry = tarfile.TarInfo(name)
    entry.type, entry.mode, entry.mtime = kind, status.st_mode & 0o777, int(status.st_mtime)
    return entry


class _Padded:
    """An entry's size is written before its content, so a file that shrinks meanwhile is filled up."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.has_shrunk = False

    def read(self, count: int = 0, /) -> bytes:
        data = self._file.read(count)
        self.has_shrunk |= len(data) < count
        return data.ljust(count, b"\0")
