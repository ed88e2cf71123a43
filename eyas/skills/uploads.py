"""An uploaded skill: a Markdown file, or a zip archive of a skill's folder."""

import io
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from eyas.errors import Refusal, too_large
from eyas.skills import library

MAX_BYTES = 30 * 2**20
MAX_FILES = 1000
# With any other, Python unpacks all that a read brings, whatever size was asked for.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def add_upload(root: Path, file_name: str, content: bytes) -> str:
    if len(content) > MAX_BYTES:
        raise too_large("file", MAX_BYTES)
    name = "" if file_name.lower() == library.MAIN_FILE.lower() else PurePosixPath(file_name).stem
    if not content.startswith(b"PK\3\4"):
        return library.add(root, content, default_name=name)
    files = _unpacked(content)
    mains = [path for path in files if path.name.lower() == library.MAIN_FILE.lower()]
    if len(mains) != 1:
        raise _bad_archive()
    folder, main = mains[0].parent, files.pop(mains[0])
    beside = {str(path.relative_to(folder)): data for path, data in files.items() if path.is_relative_to(folder)}
    if not _can_be_written([library.MAIN_FILE, *beside]):
        raise _bad_archive()
    return library.add(root, main, default_name=folder.name or name, beside=beside)


def _unpacked(content: bytes) -> dict[PurePosixPath, bytes]:
    # Before its list is read. What is left out of it, such as a `.git`, may have many more files than a skill.
    if content.count(b"PK\1\2") > 20 * MAX_FILES:
        raise _bad_archive()
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = {PurePosixPath(one.filename.replace("\\", "/")): one for one in archive.infolist()}
            kept = {
                path: one
                for path, one in members.items()
                if not one.filename.endswith(("/", "\\")) and not {"__MACOSX", ".git", ".DS_Store"} & set(path.parts)
            }
            if len(kept) > MAX_FILES or any(one.compress_type not in _METHODS for one in kept.values()):
                raise _bad_archive()
            if sum(one.file_size for one in kept.values()) > MAX_BYTES:
                raise too_large("file", MAX_BYTES)
            # Read by its stated size, so that a member which lies about it takes no more.
            return {path: archive.open(one).read(one.file_size + 1) for path, one in kept.items()}
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError):
        raise _bad_archive() from None


def _can_be_written(names: list[str]) -> bool:
    """No file is also a folder, and no name is too long."""
    if any(len(name.encode()) > 1000 or max(map(len, name.encode().split(b"/"))) > 200 for name in names):
        return False
    return not {str(folder) for name in names for folder in PurePosixPath(name).parents} & set(names)


def _bad_archive() -> Refusal:
    message = f"Upload a plain zip archive with one SKILL.md, at most {MAX_FILES:,} files and no password."
    return Refusal(400, "skill_archive", message)
