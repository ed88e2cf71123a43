"""Finds a CLI's program, and what it needs in order to run. It blocks."""

import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal

from eyas.clis.profile import Binary, Profile
from eyas.isolation.system import path_folders
from eyas.providers.failures import ProviderError


class NoBinary(ProviderError):
    def __init__(self, profile: Profile, reason: Literal["override-invalid", "not-found"]) -> None:
        variable = profile.override_variable
        if reason == "not-found":
            detail = f"{profile.name} is not installed. Run `npm install -g {profile.package}`, or set {variable}."
            super().__init__("other", "cli_not_installed", detail)
        else:
            detail = f"{variable} is not the absolute path of an executable file. Correct it or unset it."
            super().__init__("other", "cli_override_invalid", detail)
        self.reason = reason


def find(profile: Profile, environment: Mapping[str, str]) -> Binary:
    """Raises NoBinary. A bad override has no fallback: it may have been set to keep the other one from running."""
    if override := environment.get(profile.override_variable, "").strip():
        path = Path(override)
        if not (path.is_absolute() and path.is_file() and os.access(path, os.X_OK)):
            raise NoBinary(profile, "override-invalid")
        return _described(profile, path, "override", environment)
    if found := on_path(profile, environment):
        return found
    raise NoBinary(profile, "not-found")


def on_path(profile: Profile, environment: Mapping[str, str]) -> Binary | None:
    found = _which(profile.binary, environment)
    return _described(profile, found, "host", environment) if found else None


def _which(name: str, environment: Mapping[str, str]) -> Path | None:
    found = shutil.which(name, path=":".join(path_folders(environment)))
    return Path(found) if found else None


def _described(
    profile: Profile, found: Path, source: Literal["override", "host"], environment: Mapping[str, str]
) -> Binary:
    path = profile.executable(found.resolve()).resolve()
    status = path.stat()
    stamp = (status.st_ino, status.st_size, status.st_mtime_ns)
    if not (interpreter := _interpreter(path, environment)):
        return Binary(str(path), source, stamp, (str(path),), (str(path),))
    # npm puts a package's dependencies beside it.
    package = next((parent for parent in reversed(path.parents) if parent.name == "node_modules"), path)
    needs = (package, *_installation(Path(interpreter[0]), Path(environment.get("HOME", "/")).resolve()))
    return Binary(str(path), source, stamp, (*interpreter, str(path)), tuple(map(str, dict.fromkeys(needs))))


def _interpreter(script: Path, environment: Mapping[str, str]) -> list[str]:
    """Looked up here, since the sandbox has another PATH."""
    try:
        with script.open("rb") as file:
            line = file.readline(1024)
    except OSError:
        return []
    words = os.fsdecode(line[2:]).split() if line.startswith(b"#!") else []
    if words and Path(words[0]).name == "env":
        words = [word for word in words[1:] if word != "-S"]
    if not words or not (program := _which(words[0], environment) or _which(words[0], {"PATH": os.defpath})):
        return []
    # Python knows its virtualenv by the name that it was started under.
    in_virtualenv = (program.parent.parent / "pyvenv.cfg").exists()
    return [str(program.parent.resolve() / program.name if in_virtualenv else program.resolve()), *words[1:]]


def _installation(program: Path, home: Path) -> Iterator[Path]:
    yield program.resolve()
    for prefix in (program.parent.parent, program.resolve().parent.parent):
        if (prefix / "lib").is_dir() and not (home / ".local").is_relative_to(prefix):
            yield prefix
