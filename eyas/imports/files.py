"""The files of a folder, an upload or a zip archive, as one list. Only those that are asked for are opened."""

import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import IO

from msgspec import Struct

from eyas.errors import Refusal
from eyas.folders import names
from eyas.folders.opening import open_regular
from eyas.imports.items import Order, Reason, Skip
from eyas.skills.library import MAIN_FILE

MAX_FILES = 200_000
MAX_UPLOAD = 8 * 2**30
# An export shrinks to about a tenth.
MAX_RATIO = 100
ALWAYS_UNPACKED = 64 * 2**20
# How the name of an attachment in an export begins.
FILE_ID = re.compile(r"file[-_][A-Za-z0-9]+")

_NOT_ENTERED = {*names.PACKAGE_FOLDERS, "__macosx", "__pycache__"}
_SECRET = re.compile(
    r"\.?(auth|credentials?|secrets?|tokens?|client_secret.*|service.account.*)(\.(json|ya?ml|toml|ini|txt))?"
    r"|id_(rsa|dsa|ecdsa|ed25519).*|.*\.(pem|key|p12|pfx|kdbx)"
)


class SourceFile(Struct, frozen=True):
    # As it is shown: it begins with its folder's or its archive's name.
    path: PurePosixPath
    size: int
    # Or why it is not to be opened.
    opener: Callable[[], IO[bytes]] | Reason
    host_path: str | None = None

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        if isinstance(self.opener, str):
            raise Skip(self.opener)
        try:
            with self.opener() as stream:
                yield stream
        except OSError:
            raise Skip("unreadable") from None
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError):
            raise Skip("damaged") from None

    def read(self, limit: int) -> bytes:
        with self.opened() as stream:
            if self.size > limit or len(content := stream.read(limit + 1)) > limit:
                raise Skip("too_large")
            return content


def listed(order: Order) -> list[SourceFile]:
    if order.folder:
        found = _in_folder(order.folder, path_of(Path(order.folder).name), set(order.closed))
    else:
        found = chain(
            (file for name, place in order.uploads.items() for file in _uploaded(path_of(name), Path(place))),
            (SourceFile(path_of(name), 0, reason) for name, reason in order.withheld.items()),
        )
    if len(files := list(islice(found, MAX_FILES + 1))) > MAX_FILES:
        raise too_much()
    return sorted(files, key=lambda file: file.path.parts)


def too_much() -> Refusal:
    return Refusal(413, "import_too_much", "An import takes 200,000 files and an upload 8 GiB. Import it in parts.")


def bomb() -> Refusal:
    return Refusal(413, "import_bomb", "The archive unpacks to over 100 times its size. Upload its files instead.")


def path_of(name: str) -> PurePosixPath:
    name = name.encode(errors="replace").decode().replace("\0", "?")
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return PurePosixPath(*(part for part in parts if part not in ("", ".", "..")))


def is_export(path: PurePosixPath, *, is_upload: bool) -> bool:
    """Any JSON file that was uploaded by itself, and others by their name."""
    is_chosen = is_upload and len(path.parts) == 1
    return path.suffix.lower() == ".json" and (is_chosen or path.name.lower().startswith("conversations"))


def is_main_file(path: PurePosixPath) -> bool:
    return path.name.lower() == MAIN_FILE.lower()


def _barred(name: str, parent: str, *, is_folder: bool) -> Reason | None:
    name = names.fold(name)
    if name in names.CREDENTIAL_NAMES or names.is_env_name(name) or (not is_folder and _SECRET.fullmatch(name)):
        return "credentials"
    is_hidden = name.startswith(".") and not (is_folder and name in names.TOOL_FOLDERS)
    # A tool's plugins are whole repositories, which its user did not write.
    is_installed = name in _NOT_ENTERED or (name == "plugins" and parent in names.TOOL_FOLDERS)
    return "left_out" if is_hidden or is_installed else None


def barred_part(path: PurePosixPath) -> tuple[str, Reason] | None:
    """The path as far as the first name that is not to be read, and why."""
    for at, (parent, name) in enumerate(zip(("", *path.parts), path.parts, strict=False), 1):
        if reason := _barred(name, parent, is_folder=at < len(path.parts)):
            return "/".join(path.parts[:at]), reason
    return None


def _barred_path(path: PurePosixPath) -> Reason | None:
    return barred[1] if (barred := barred_part(path)) else None


def _in_folder(folder: str, shown: PurePosixPath, closed: set[str]) -> Iterator[SourceFile]:
    try:
        with os.scandir(folder) as listing:
            entries = [(entry, entry.stat(follow_symlinks=False)) for entry in listing]
    except OSError:
        yield SourceFile(shown, 0, "unreadable")
        return
    for entry, status in entries:
        path, is_folder = shown / path_of(entry.name), stat.S_ISDIR(status.st_mode)
        if reason := _barred(entry.name, shown.name, is_folder=is_folder):
            yield SourceFile(path, 0, reason)
        elif entry.path in closed or (is_folder and os.access(f"{entry.path}/{names.VIRTUALENV_MARK}", os.F_OK)):
            yield SourceFile(path, 0, "left_out")
        elif is_folder:
            yield from _in_folder(entry.path, path, closed)
        elif entry.is_symlink() or status.st_nlink > 1:
            yield SourceFile(path, 0, "link")
        else:
            yield SourceFile(path, status.st_size, partial(open_regular, entry.path), ascii(entry.path))


def _uploaded(path: PurePosixPath, place: Path) -> Iterator[SourceFile]:
    if path.suffix.lower() != ".zip" or len(path.parts) > 1:
        yield SourceFile(path, place.stat().st_size, _barred_path(path) or (lambda: place.open("rb")))
        return
    try:
        try:
            # macOS writes UTF-8 names without saying so.
            archive = zipfile.ZipFile(place, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(place)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        yield SourceFile(path, 0, "archive")
        return
    # No member yields more than the size that it states.
    if sum(one.file_size for one in archive.infolist()) > max(ALWAYS_UNPACKED, MAX_RATIO * place.stat().st_size):
        raise bomb()
    for member in archive.infolist():
        if not member.filename.endswith(("/", "\\")):
            inner = path_of(member.filename)
            opener = _barred_path(inner) or _barred_member(member) or partial(archive.open, member)
            yield SourceFile(path / inner, member.file_size, opener)


def _barred_member(member: zipfile.ZipInfo) -> Reason | None:
    if stat.S_ISLNK(member.external_attr >> 16):
        return "link"
    if member.flag_bits & 1:
        return "encrypted"
    return None if member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) else "archive"
