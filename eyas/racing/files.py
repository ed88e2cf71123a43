"""Lists, copies and compares files through no link. These functions block."""

# ruff: noqa: PTH211

import hashlib
import os
import shutil
import stat
from contextlib import suppress

from eyas.conversations.edits import ABSENT
from eyas.folders.names import CACHES, PACKAGE_FOLDERS, VIRTUALENV_MARK
from eyas.folders.opening import open_folder, open_listing, open_regular

# The version of a link, a folder, or anything else that is no regular file.
ODD = "odd"


def entries(real: str) -> dict[str, os.stat_result]:
    found = {}
    with open_listing(real) as listing:
        for name in sorted(os.listdir(listing)):  # noqa: PTH208
            with suppress(FileNotFoundError):
                found[name] = os.stat(name, dir_fd=listing, follow_symlinks=False)
    return found


def link_target(real: str) -> str:
    parent, _, name = real.rpartition("/")
    with open_folder(parent) as folder:
        return os.readlink(name, dir_fd=folder)


def copy(source: str, target: str, status: os.stat_result) -> None:
    """With its mode and time. A folder is only made."""
    if stat.S_ISDIR(status.st_mode):
        os.makedirs(target, exist_ok=True)  # noqa: PTH103
        os.chmod(target, status.st_mode & 0o777 | 0o700)  # noqa: PTH101
    elif stat.S_ISLNK(status.st_mode):
        os.symlink(link_target(source), target)
    else:
        with open_regular(source) as original, open(target, "xb") as file:  # noqa: PTH123
            now = os.fstat(original.fileno())
            shutil.copyfileobj(original, file, 2**20)
            file.flush()
            os.fchmod(file.fileno(), now.st_mode & 0o777 | 0o400)
            os.utime(file.fileno(), ns=(now.st_atime_ns, now.st_mtime_ns))


def look(real: str) -> tuple[str, os.stat_result | None]:
    """A digest of its content, or ABSENT, or ODD."""
    try:
        with open_regular(real) as file:
            status = os.fstat(file.fileno())
            return hashlib.file_digest(file, "sha256").hexdigest(), status  # type: ignore[call-overload]
    except (FileNotFoundError, NotADirectoryError):
        return ABSENT, None
    except OSError:
        return ODD, None


def is_rebuilt(real: str) -> bool:
    """Packages and caches, which a tool makes again."""
    name = real.rpartition("/")[2]
    return name in PACKAGE_FOLDERS or name in CACHES or os.path.lexists(f"{real}/{VIRTUALENV_MARK}")


def shown(path: str) -> str:
    """A name may hold bytes that are no UTF-8."""
    return path.encode(errors="replace").decode()


def remove(real: str) -> None:
    """Also what an agent has made read-only."""
    for _, names, _, folder in os.fwalk(real) if os.path.lexists(real) else ():
        for name in names:
            with suppress(OSError, NotImplementedError, ValueError):
                os.chmod(name, 0o700, dir_fd=folder, follow_symlinks=False)
    shutil.rmtree(real, ignore_errors=True)
