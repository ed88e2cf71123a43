"""OpenCode runs a project's plugins whatever its switches say, so they have to be kept from its sight. It blocks."""

import os
from collections.abc import Iterator
from pathlib import Path

from eyas.clis.profile import Failed, IsolationError, Plan

FOLDER = ".opencode"
MAX_SETTINGS_BYTES = 2**20
_SETTINGS = ("opencode.json", "opencode.jsonc")


def to_hide(plan: Plan) -> tuple[Path, ...]:
    """Raises IsolationError for a link whose end the sandbox would not cover."""
    shown = [path for path in _sources(plan) if any(map(path.is_relative_to, plan.folders))]
    for path in shown:
        real = Path(os.path.realpath(path))
        if real in plan.folders or not any(map(real.is_relative_to, plan.folders)):
            raise IsolationError(
                Failed("plugins", f"{path} is a link, and could lead to plugins. Replace it with a copy.")
            )
    return tuple(filter(_names_plugins, shown))


def loaded(plan: Plan) -> list[Failed]:
    return [Failed("plugins", f"{path} would have plugins run.") for path in _sources(plan) if _names_plugins(path)]


def _sources(plan: Plan) -> Iterator[Path]:
    """From the working folder up to the top of its repository."""
    for folder in plan.folders[:1]:
        for parent in (folder, *folder.parents):
            inner = [parent / FOLDER / name for name in ("plugin", "plugins", *_SETTINGS)]
            yield from (parent / name for name in _SETTINGS if os.path.lexists(parent / name))
            # A link may lead elsewhere in the sandbox than it does here.
            yield from (path for path in inner if os.path.lexists(path) or path.parent.is_symlink())
            # Not within the folders, where a `.git` may be made up to end this search before OpenCode's.
            if (parent / ".git" / "HEAD").is_file() and not any(map(parent.parent.is_relative_to, plan.folders)):
                break


def _names_plugins(path: Path) -> bool:
    try:
        if not path.is_file():
            return path.is_dir() and any(path.iterdir())
        if path.stat().st_size > MAX_SETTINGS_BYTES:
            return True
        # An escape could spell the same key.
        return any(word in path.read_bytes() for word in (b'"plugin', b"\\u00"))
    except OSError:
        return True
