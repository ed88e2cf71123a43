"""Restores a backup. It is unpacked and checked aside, and only then moved into place."""

import gzip
import os
import shutil
import tarfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import msgspec

from eyas.backup.contents import DATABASE, KEY, MANIFEST, STAGE, Layout, Manifest, Report
from eyas.backup.sealing import PIECE, Damaged
from eyas.errors import StartError
from eyas.home import Home
from eyas.security.vault import Vault
from eyas.store import files, restored, sealed
from eyas.store.migrations import MIGRATIONS, migrate


def require_empty(layout: Layout) -> None:
    """Settings, models and CLI logins may be there already."""
    taken = [layout.home.database] if layout.home.database.exists() else []
    for part in ("data", "workspaces"):
        taken += [path for path in layout.parts[part].glob("*") if layout.holds(f"{part}/{path.name}")]
    if found := next((path for path in taken if not path.is_dir() or any(path.iterdir())), None):
        raise StartError(f"This home has data already ({found}). Set EYAS_HOME to an empty folder, or move it away.")


def restore(layout: Layout, plain: IO[bytes], report: Report) -> Manifest:
    with _staged(layout) as stages:
        try:
            manifest, links = _unpack(layout, stages, plain, report)
        except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, msgspec.DecodeError, OverflowError):
            raise Damaged from None
        moved = layout.mover(manifest)
        _settle(Home({"EYAS_DATA_DIR": str(stages["data"])}), manifest, moved)
        for file in stages["home"].glob("config/*.yaml"):
            file.write_bytes(os.fsencode(moved(os.fsdecode(file.read_bytes()))))
        _link(stages, links, moved, report)
        os.sync()
        # The database comes last: with it, the home counts as an installation.
        for part, stage in stages.items():
            for entry in list(stage.iterdir()):
                if entry != stages["data"] / "sqlite":
                    _move(entry, layout.parts[part] / entry.name, report)
        (stages["data"] / "sqlite" / "eyas.db").rename(layout.home.database)
    return manifest


@contextmanager
def _staged(layout: Layout) -> Iterator[dict[str, Path]]:
    """A stage in each part, as they may be on different disks. After a failure, all is as it was."""
    needed = (*layout.parts.values(), layout.home.database.parent)
    created = {path for folder in needed for path in (folder, *folder.parents) if not path.exists()}
    stages = {part: folder.resolve() / STAGE / part for part, folder in layout.parts.items()}
    lock = None if layout.home.lock_file.exists() else layout.home.lock_file
    with layout.home.claimed():
        require_empty(layout)
        try:
            _clear(stages)
            for stage in stages.values():
                stage.mkdir(parents=True)
            yield stages
        finally:
            _clear(stages)
            if lock:
                lock.unlink()
            for folder in sorted(created, reverse=True):
                with suppress(OSError):  # It has been filled.
                    folder.rmdir()


def _clear(stages: dict[str, Path]) -> None:
    for stage in stages.values():
        shutil.rmtree(stage.parent, ignore_errors=True)


def _unpack(
    layout: Layout, stages: dict[str, Path], plain: IO[bytes], report: Report
) -> tuple[Manifest, list[tarfile.TarInfo]]:
    """Links are only returned. While there is none, no entry can lead out of its stage."""
    links = []
    with gzip.GzipFile(fileobj=plain, mode="rb") as packed, tarfile.TarFile(fileobj=packed) as archive:
        first = archive.next()
        if not (first and first.name == MANIFEST and first.isreg() and (content := archive.extractfile(first))):
            raise Damaged
        manifest = msgspec.json.decode(content.read(PIECE), type=Manifest)
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]
            path = _place(stages, entry)
            if entry.name != DATABASE and not layout.holds(entry.name):
                report.remark(f"Not restored, as it has no place in this home: {entry.name}")
            elif entry.issym():
                links.append(entry)
            elif entry.isdir():
                path.mkdir(parents=True, exist_ok=True)
                path.chmod(entry.mode & 0o777 | 0o700)
            else:
                _extract(archive, entry, path)
                report.count(entry.size)
        while packed.read(PIECE):
            pass
    return manifest, links


def _place(stages: dict[str, Path], entry: tarfile.TarInfo) -> Path:
    part, *names = entry.name.split("/")
    is_plain = part in stages and names and not {"", ".", ".."} & set(names) and "\0" not in entry.name + entry.linkname
    if not (is_plain and entry.type in (tarfile.REGTYPE, tarfile.DIRTYPE, tarfile.SYMTYPE)):
        raise StartError(f"The backup holds {entry.name[:200]!r}, which EYAS never writes. Do not use it.")
    return stages[part].joinpath(*names)


def _extract(archive: tarfile.TarFile, entry: tarfile.TarInfo, path: Path) -> None:
    content = archive.extractfile(entry)
    assert content is not None
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        shutil.copyfileobj(content, file, PIECE)
    path.chmod(0o600 if entry.name in (DATABASE, KEY) else entry.mode & 0o777)
    os.utime(path, (entry.mtime, entry.mtime))


def _settle(staged: Home, manifest: Manifest, moved: Callable[[str], str]) -> None:
    if not staged.database.is_file():
        raise Damaged
    with files.reading(staged.database) as db:
        if files.version(db) > len(MIGRATIONS):
            raise StartError(f"The backup was written by a newer EYAS ({manifest.version[:40]}). Upgrade EYAS.")
        files.require_intact(db, staged.database)
    migrate(staged.database, keep_copy=False)
    vault = Vault(staged.master_key)
    with files.writing(staged.database) as db:
        sealed.require_readable(db, vault)
        restored.settle(db, vault, moved)
        # Unlike closing, this fails aloud if the log cannot be written back.
        db.execute("PRAGMA journal_mode = DELETE")


def _link(stages: dict[str, Path], links: list[tarfile.TarInfo], moved: Callable[[str], str], report: Report) -> None:
    """Within a workspace a link may lead anywhere, as the daemon follows none. Elsewhere it has to stay near."""
    made = []
    for entry in links:
        path = _place(stages, entry)
        if Path(os.path.realpath(path.parent)) != path.parent or os.path.lexists(path):
            raise StartError(f"The backup holds {entry.name[:200]!r} twice, or beyond a link. Do not use it.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(moved(entry.linkname))
        made.append((entry, path))
    leading_out = []
    for entry, path in made:
        part, first, *rest = entry.name.split("/")
        if not (rest and (part == "workspaces" or Path(os.path.realpath(path)).is_relative_to(stages[part] / first))):
            leading_out.append(path)
            report.remark(f"Not restored, as it is a link that leads out: {entry.name} -> {entry.linkname}")
    for path in leading_out:
        path.unlink()


def _move(source: Path, target: Path, report: Report) -> None:
    if source.is_dir() and not source.is_symlink() and target.is_dir():
        for inner in list(source.iterdir()):
            _move(inner, target / inner.name, report)
        return
    if os.path.lexists(target):
        kept, target = target, target.with_name(f"{target.name}.restored")
        report.remark(f"{kept} is kept as it was. The backup's is beside it, as {target.name}.")
    shutil.move(source, target)
