"""Tells what `git init`, `git clone` and `git worktree` write from files that would make git run a program."""

# ruff: noqa: PTH114, PTH118, PTH208

import os
import re
from contextlib import suppress

from eyas.folders.opening import open_regular

_MAX_FOLDERS = 2000
_MAX_BYTES = 2**16
_SECTION = re.compile(r'\[(\w+)(?: "[\w./@+-]+")?\]')
_SETTING = re.compile(r"(\w+) = (?!.*::)[\w .,:/@*+~%=-]*")
_HARMLESS_KEYS = {
    "core": "repositoryformatversion filemode bare logallrefupdates ignorecase precomposeunicode symlinks autocrlf",
    "extensions": "objectformat refstorage",
    "remote": "url fetch tagopt",
    "branch": "remote merge",
    "user": "name email",
}


def git_folders(git: str) -> list[str]:
    """A `.git` folder, and those of its submodules and worktrees."""
    found, waiting = [], [git]
    for _ in range(_MAX_FOLDERS):
        if not waiting:
            break
        folder = waiting.pop()
        if folder == git or os.path.lexists(f"{folder}/HEAD"):
            found.append(folder)
            waiting += [*_folders_in(f"{folder}/modules"), *_folders_in(f"{folder}/worktrees")]
        else:
            waiting += _folders_in(folder)
    return found


def _folders_in(folder: str) -> list[str]:
    with suppress(OSError), os.scandir(folder) as entries:
        return [entry.path for entry in entries if entry.is_dir(follow_symlinks=False) and not os.path.islink(folder)]
    return []


def is_harmless(path: str, repositories: set[str]) -> bool:
    folder, name = os.path.split(path)
    if os.path.islink(path) or not (name == ".git" or folder in repositories):
        return False
    with suppress(OSError, UnicodeError):
        if name == "hooks":
            return all(hook.endswith(".sample") for hook in os.listdir(path))
        with open_regular(path) as file:
            text = file.read(_MAX_BYTES).decode()
            if file.read(1):
                return False
        if name == "config":
            return _names_no_program(text)
        if name in (".git", "commondir") and "\0" not in text:
            target = text.removeprefix("gitdir: " if name == ".git" else "").removesuffix("\n")
            return os.path.realpath(os.path.join(folder, target)) in repositories
    return False


def _names_no_program(config: str) -> bool:
    keys: list[str] = []
    for line in filter(None, (line.strip(" \t") for line in config.split("\n"))):
        if section := _SECTION.fullmatch(line):
            keys = _HARMLESS_KEYS.get(section[1].lower(), "").split()
        elif len(line) > 2000 or not (setting := _SETTING.fullmatch(line)) or setting[1].lower() not in keys:
            return False
    return True
