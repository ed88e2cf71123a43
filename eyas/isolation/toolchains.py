"""Finds the user's compilers and interpreters, leaving out what lies beside them. It blocks."""

# ruff: noqa: PTH112, PTH114, PTH115, PTH118, PTH119, PTH120, PTH207

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from glob import escape, glob
from pathlib import Path

from eyas.folders.opening import open_regular
from eyas.isolation.system import path_folders

# The variable that names a manager's folder, that folder's usual place, the parts needed, and the one with programs.
_MANAGERS = (
    ("PYENV_ROOT", ".pyenv", "bin libexec plugins pyenv.d shims version versions", "shims"),
    ("RBENV_ROOT", ".rbenv", "bin libexec plugins rbenv.d shims version versions", "shims"),
    ("NVM_DIR", ".nvm", "alias nvm.sh nvm-exec versions", None),
    ("CARGO_HOME", ".cargo", "bin registry git/checkouts", "bin"),
    ("RUSTUP_HOME", ".rustup", "settings.toml toolchains", None),
    ("ASDF_DATA_DIR", ".asdf", "bin lib installs plugins shims", "shims"),
    ("UV_PYTHON_INSTALL_DIR", ".local/share/uv/python", ".", None),
    ("UV_TOOL_DIR", ".local/share/uv/tools", ".", None),
    ("PIPX_HOME", ".local/share/pipx", "shared venvs", None),
    ("PIPX_HOME", ".local/pipx", "shared venvs", None),
)
_BESIDE_BIN = ("lib", "lib64", "libexec", "include", "pyvenv.cfg")
_PROGRAM_FOLDERS = ("bin", "sbin", "shims")
_CREDENTIALS = (".npmrc", "etc/npmrc", "local/etc/npmrc", "node/*/etc/npmrc", "*/pip.conf", "credentials*", ".env")


class Toolchains:
    def __init__(self, home: Path, folders: tuple[Path, ...]) -> None:
        self._home, self._folders = home, folders
        # As they are named, which may be through a link. Not all of them exist.
        self.paths: list[str] = []
        self.search_path: list[str] = []
        self.variables: dict[str, str] = {}
        for entry in path_folders():
            self._add_programs(entry)
        for manager in _MANAGERS:
            self._add_manager(*manager)
        if nvm := self.variables.get("NVM_DIR"):
            self.search_path += _default_node(nvm)
        if f"{home}/.local/bin" in self.search_path:
            self.variables["PYTHONUSERBASE"] = f"{home}/.local"
        for folder in folders:
            for pattern in ("pyvenv.cfg", ".*/pyvenv.cfg", "*/pyvenv.cfg", "*/.venv/pyvenv.cfg", "*/venv/pyvenv.cfg"):
                for mark in glob(f"{escape(str(folder))}/{pattern}")[:20]:
                    self._add_interpreter(f"{os.path.dirname(mark)}/bin/python")

    def _is_agents(self, path: str) -> bool:
        return any(Path(path).is_relative_to(folder) for folder in self._folders)

    def _add_programs(self, entry: str) -> None:
        real = os.path.realpath(entry)
        if self._is_agents(entry):
            self.search_path.append(entry)
        # An entry that leads to some other kind of folder may have been redirected by an agent.
        elif os.path.basename(real) in (*_PROGRAM_FOLDERS, os.path.basename(entry)):
            self.search_path.append(entry)
            self.paths.append(entry)
            prefix = os.path.dirname(entry)
            if os.path.basename(entry) == "bin" and Path(prefix).resolve() != self._home:
                self._add_parts(prefix, _BESIDE_BIN)
                self._add_interpreter(f"{entry}/python")

    def _add_parts(self, prefix: str, names: tuple[str, ...]) -> None:
        self.paths += [path for name in names if not os.path.islink(path := os.path.join(prefix, name))]

    def _add_manager(self, variable: str, default: str, parts: str, programs: str | None) -> None:
        chosen = os.environ.get(variable, "")
        root = chosen if chosen.startswith("/") else f"{self._home}/{default}"
        if os.path.isdir(root):
            self.variables.setdefault(variable, root)
            self.paths += [os.path.normpath(f"{root}/{part}") for part in parts.split()]
            if programs:
                self.search_path += [f"{root}/{programs}", f"{root}/bin"]

    def _add_interpreter(self, python: str) -> None:
        """An agent can point this link anywhere, so it counts only where it leads to a Python installation."""
        real = os.path.realpath(python)
        prefix, _, name = real.rpartition("/bin/")
        if not re.fullmatch(r"(python|pypy)[\d.]*t?", name) or self._is_agents(real) or prefix == str(self._home):
            return
        if not glob(f"{escape(prefix)}/lib*/py*/os.py"):
            return
        self._add_parts(prefix, ("bin", *_BESIDE_BIN))
        # The names on the way there have to exist too.
        with suppress(OSError):
            for _ in range(8):
                python = os.path.normpath(os.path.join(os.path.dirname(python), os.readlink(python)))
                named_prefix = python.rpartition("/bin/")[0]
                if named_prefix and os.path.realpath(named_prefix) == prefix:
                    self._add_parts(named_prefix, ("bin", *_BESIDE_BIN))
                elif os.path.realpath(python) == real:
                    self.paths.append(python)


def credentials_in(folder: str) -> Iterator[str]:
    for pattern in _CREDENTIALS:
        # One level of a system folder has thousands of entries, and no pip.conf.
        if not pattern.startswith("*") or folder.endswith("/versions"):
            yield from filter(os.path.isfile, glob(f"{escape(folder)}/{pattern}"))


def _default_node(nvm: str) -> list[str]:
    """The newest of the versions that nvm's default names, or else the newest."""
    wanted = ""
    with suppress(OSError), open_regular(os.path.realpath(f"{nvm}/alias/default")) as alias:
        wanted = alias.read(100).decode(errors="replace").strip().removeprefix("v")

    def rank(folder: str) -> tuple[bool, list[int]]:
        version = Path(folder).parent.name.removeprefix("v")
        return f"{version}.".startswith(f"{wanted}."), [int(number) for number in re.findall(r"\d+", version)]

    return sorted(glob(f"{escape(nvm)}/versions/node/v*/bin"), key=rank)[-1:]
