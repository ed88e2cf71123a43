"""The skills folder. It is the only record, and is looked at anew each time. These functions block: use a thread."""

import os
import re
import shutil
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from msgspec import Struct

from eyas.errors import Refusal, invalid, not_found
from eyas.skills import document
from eyas.skills.document import Document, broken
from eyas.whole_files import write_whole

MAIN_FILE = "SKILL.md"
# The ids of the skills that are switched off, one a line.
SWITCHED_OFF = ".switched-off"
# A cloned collection keeps its skills a few folders down.
DEEPEST = 4
_NO_SKILLS = {"readme.md", "license.md", "changelog.md", "contributing.md"}

_writing = threading.Lock()


class Skill(Struct, frozen=True):
    # Its file's name without `.md`, or its folder's.
    id: str
    file: Path
    document: Document
    enabled: bool

    @property
    def folder(self) -> Path | None:
        return own_folder(self.id, self.file)


class Broken(Struct, frozen=True):
    # None where another has its id.
    id: str | None
    file: Path
    problem: Refusal


class Library(Struct, frozen=True):
    skills: dict[str, Skill]
    broken: list[Broken]

    @property
    def switched_on(self) -> list[Skill]:
        return [skill for skill in self.skills.values() if skill.enabled]


def own_folder(skill_id: str, file: Path) -> Path | None:
    """A loose file has none, even one that is called SKILL.md."""
    return file.parent if file.name.lower() == MAIN_FILE.lower() and file.parent.name == skill_id else None


def scan(root: Path) -> Library:
    library, off, seen = Library({}, []), _switched_off(root), set()
    for skill_id, file in _files(root):
        if skill_id in seen:
            problem = broken("skill_name_taken", 1, "Another skill's file or folder has this name. Rename one.")
            library.broken.append(Broken(None, file, problem))
        elif isinstance(found := _load(skill_id, file), Refusal):
            library.broken.append(Broken(skill_id, file, found))
        else:
            library.skills[skill_id] = Skill(skill_id, file, found, skill_id not in off)
        seen.add(skill_id)
    return library


def file_of(root: Path, skill_id: str) -> Path:
    if (file := next((file for found, file in _files(root) if found == skill_id), None)) is None:
        raise not_found("skill")
    return file


def source_of(file: Path) -> str:
    try:
        with file.open("rb") as opened:
            return document.decoded(opened.read(document.MAX_BYTES + 1))
    except OSError as error:
        raise broken("skill_unreadable", 1, "The file cannot be read.", error.strerror) from None


def id_for(content: bytes, default_name: str) -> str:
    name = document.parse(document.decoded(content), default_name).name
    if not (skill_id := re.sub(r"\W+", "-", name.lower()).strip("-")[:60]):
        raise broken("skill_no_name", 1, "Add a name to the front matter.")
    return skill_id


def add(root: Path, content: bytes, *, default_name: str = "", beside: Mapping[str, bytes] | None = None) -> str:
    """Returns the new skill's id. `beside` holds its other files, by relative path. Nothing is overwritten."""
    skill_id = id_for(content, default_name)
    with _changing(root):
        if (root / skill_id).exists() or any(found.lower() == skill_id for found, _ in _files(root)):
            raise Refusal(409, "skill_exists", f"There is a skill {skill_id} already.", name=skill_id)
        with TemporaryDirectory(prefix=".new-", dir=root) as scratch:
            for path, data in {**(beside or {}), MAIN_FILE: content}.items():
                if PurePosixPath(path).is_absolute() or ".." in PurePosixPath(path).parts:
                    raise invalid("file", f"{path} lies outside the skill's folder.")
                (file := Path(scratch, skill_id, path)).parent.mkdir(parents=True, exist_ok=True)
                write_whole(file, data)
            Path(scratch, skill_id).rename(root / skill_id)
        _switch(root, skill_id, True)
    return skill_id


def rewrite(root: Path, skill_id: str, source: str, previous: str | None) -> None:
    """With `previous`, only if the file still reads that way."""
    document.parse(document.decoded(source.encode()), skill_id)
    with _changing(root):
        file = file_of(root, skill_id)
        if previous is not None and source_of(file) != previous:
            raise Refusal(409, "skill_changed", "The file has changed since it was read.")
        write_whole(file.resolve(), source.encode())


def delete(root: Path, skill_id: str) -> None:
    """With the files beside it. Of a linked one, only the link goes."""
    with _changing(root):
        file = file_of(root, skill_id)
        place = own_folder(skill_id, file) or file
        if place.is_dir() and not place.is_symlink():
            shutil.rmtree(place)
        else:
            place.unlink()


def switch(root: Path, skill_id: str, enabled: bool) -> None:
    with _changing(root):
        _switch(root, skill_id, enabled)


@contextmanager
def _changing(root: Path) -> Iterator[None]:
    try:
        with _writing:
            root.mkdir(parents=True, exist_ok=True)
            yield
    except OSError as error:
        message = f"The skills folder cannot be changed: {error.strerror}."
        raise Refusal(500, "skills_not_writable", message, cause=error.strerror) from None


def _switch(root: Path, skill_id: str, enabled: bool) -> None:
    before = _switched_off(root)
    if (after := before - {skill_id} if enabled else before | {skill_id}) != before:
        write_whole(root / SWITCHED_OFF, "".join(f"{one}\n" for one in sorted(after)).encode())


def _switched_off(root: Path) -> set[str]:
    with suppress(OSError):
        return set((root / SWITCHED_OFF).read_text("utf-8-sig", "replace").splitlines())
    return set()


def _files(folder: Path, depth: int = 0) -> Iterator[tuple[str, Path]]:
    """Loose files count only at the top: further down, they belong to a skill or to a repository."""
    try:
        with os.scandir(folder) as listing:
            entries = sorted((one for one in listing if _is_shown(one.name)), key=lambda one: one.name)
        files, folders = [one for one in entries if one.is_file()], [one for one in entries if one.is_dir()]
    except OSError:
        return
    for entry in files:
        name = entry.name.lower()
        if depth and name == MAIN_FILE.lower():
            yield folder.name, Path(entry)
            return
        if not depth and name.endswith(".md") and name not in _NO_SKILLS:
            yield entry.name[:-3], Path(entry)
    for entry in folders if depth < DEEPEST else ():
        yield from _files(Path(entry), depth + 1)


def _is_shown(name: str) -> bool:
    return name.isprintable() and not name.startswith(".") and name not in ("node_modules", "__MACOSX")


def _load(skill_id: str, file: Path) -> Document | Refusal:
    try:
        status = file.stat()
    except OSError as error:
        return broken("skill_unreadable", 1, "The file cannot be read.", error.strerror)
    return _parsed(skill_id, file, (status.st_ino, status.st_size, status.st_ctime_ns))


@lru_cache(maxsize=2048)
def _parsed(skill_id: str, file: Path, _version: tuple[int, ...]) -> Document | Refusal:
    try:
        return document.parse(source_of(file), skill_id)
    except Refusal as problem:
        return problem.with_traceback(None)
