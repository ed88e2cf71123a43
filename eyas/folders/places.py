"""The places that no agent may reach. Paths are strings inside, since pathlib would cost more than the checks."""

# ruff: noqa: PTH100, PTH114, PTH118

import os
import re
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

import msgspec

from eyas.errors import StartError
from eyas.folders.names import (
    CREDENTIAL_NAMES,
    TOOL_FOLDERS,
    VAULT_MARK,
    VAULT_NAMES,
    VIRTUALENV_MARK,
    fold,
    is_env_name,
    is_within,
)
from eyas.home import Home

Kind: TypeAlias = Literal["providerHome", "vault", "eyasData", "sensitive", "otherWorkspace"]

DESCRIPTIONS: dict[Kind, str] = {
    "providerHome": "another AI tool's own storage",
    "vault": "a note vault or a memory store",
    "eyasData": "EYAS's own data",
    "sensitive": "a place for credentials",
    "otherWorkspace": "another conversation's workspace",
}
# Links and Obsidian's list of vaults change while the daemon runs.
REFRESH_SECONDS = 5.0
# For workspaces, when the home folder is itself a git checkout.
LAST_RESORT = Path("/var/tmp")

_TOOL_FILES = (".claude.json", ".claude.json.backup")
_TOOL_VARIABLES = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GROK_HOME", "KIMI_CODE_HOME", "OPENCODE_CONFIG_DIR")
_CREDENTIALS_IN_HOME = (
    *(".docker/config.json", ".npmrc", ".cargo/credentials.toml", ".cargo/credentials", ".gem/credentials"),
    *(".m2/settings.xml", ".terraform.d/credentials.tfrc.json", ".cache/huggingface/token", "Library/Keychains"),
    ".mozilla",
)
_CREDENTIALS_IN_CONFIG = ("gh", "gcloud", "git/credentials", "rclone", "op", "sops", "google-chrome", "chromium")
_OBSIDIAN_IN_HOME = (
    "Library/Application Support/obsidian",
    ".var/app/md.obsidian.Obsidian/config/obsidian",
    "snap/obsidian/current/.config/obsidian",
)
_SYSTEM = ("/proc", "/sys", "/dev/fd", "/run/secrets", "/etc/shadow", "/etc/ssh")
_CONVERSATION_ID = re.compile("[0-9a-f]+")


class Place(NamedTuple):
    kind: Kind
    path: str


class _Vault(msgspec.Struct):
    path: str = ""


class _VaultList(msgspec.Struct):
    vaults: dict[str, _Vault] = {}


class Places:
    def __init__(self, home: Home, environment: Mapping[str, str], foreign_memory_paths: Sequence[str]) -> None:
        self._home = home
        self._environment = environment
        self.user_home = Path(os.path.realpath(environment.get("HOME") or Path.home()))
        self._foreign = [self.expand(path.strip()) for path in foreign_memory_paths if path.strip()]
        self.workspaces = self._choose_workspaces()
        self._workspaces = fold(str(self.workspaces))
        self._known: dict[str, Place] = {}
        self._stale_at = 0.0
        self._scanned: dict[tuple[str, str], set[str]] = {}

    def expand(self, path: str) -> str:
        return f"{self.user_home}{path[1:]}" if path == "~" or path.startswith("~/") else path

    @property
    def eyas_home(self) -> Path:
        return self._home.root

    @property
    def server_code(self) -> Path:
        """MCP servers may be started from here, though it lies in the data folder."""
        return self._home.data.resolve() / "mcp-servers"

    @property
    def journal(self) -> Path:
        """Holds a note for each sandboxed command that has not been tidied up after."""
        return self._home.data / "commands"

    def variables(self) -> dict[str, str]:
        """The variables with which people spell a protected place."""
        names = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "USER", *_TOOL_VARIABLES)
        return {
            **dict.fromkeys(("HOME", "USERPROFILE", "userHome"), str(self.user_home)),
            "EYAS_HOME": str(self._home.root),
            "EYAS_DATA_DIR": str(self._home.data),
            **{name: self._environment[name] for name in names if self._environment.get(name)},
        }

    def workspace(self, conversation_id: str) -> Path:
        if not _CONVERSATION_ID.fullmatch(conversation_id):
            raise ValueError(f"{conversation_id!r} is no conversation id")
        return self.workspaces / conversation_id

    def workspace_id(self, path: Path) -> str | None:
        folded = fold(str(path))
        if not folded.startswith(self._workspaces + "/"):
            return None
        name = folded[len(self._workspaces) + 1 :].partition("/")[0]
        return name if _CONVERSATION_ID.fullmatch(name) else None

    def around(self, real: str, start: str = "") -> Place | None:
        """The protected place that a real path is, or lies in. Only what lies below `start` counts.

        Every workspace is such a place. For a path in one's own, start at that workspace.
        """
        known = self._table()
        found = None
        path, parent = start, fold(start.rpartition("/")[2])
        for name in real[len(start) :].split("/")[1:]:
            path, folded = f"{path}/{name}", fold(name)
            key = fold(path)
            # The innermost of the listed places names the kind: the CLIs' homes lie in the data folder.
            if key in known:
                found = Place(known[key].kind, path)
            elif key.rpartition("/")[0] == self._workspaces:
                return Place("otherWorkspace", path)
            elif not found and (kind := kind_by_name(path, folded, parent)):
                found = Place(kind, path)
            elif not found and os.access(f"{path}/{VAULT_MARK}", os.F_OK):
                found = Place("vault", path)
            parent = folded
        return found

    def listed_within(self, real: str) -> list[Place]:
        """The existing places with a known path that lie below a folder. Others take a scan to find."""
        prefix = fold(real).rstrip("/") + "/"
        return [place for key, place in self._table().items() if key.startswith(prefix) and os.path.lexists(place.path)]

    def holds_eyas_home(self, real: str) -> Path | None:
        root = os.path.realpath(self._home.root)
        return Path(root) if is_within(fold(root), fold(real)) else None

    def remember(self, folder: str, what: str, found: set[str]) -> set[str]:
        """With what earlier scans found and is still there, so that flooding a folder hides nothing from the next."""
        found = found | set(filter(os.path.lexists, self._scanned.get((folder, what), ())))
        if found:
            self._scanned[folder, what] = found
        return found

    def refresh(self) -> None:
        known, resolved = {}, cache(os.path.realpath)
        for kind, path in self._listed():
            parent, name = os.path.split(os.path.abspath(path))
            named = os.path.join(resolved(parent), name)
            # A link is protected under its own name, and so is what it leads to.
            for real in (named, os.path.realpath(named)) if os.path.islink(named) else (named,):
                # A variable or a link that points at the home folder must not close every project.
                if kind == "vault" or not is_within(str(self.user_home), real):
                    known[fold(real)] = Place(kind, real)
        self._known, self._stale_at = known, time.monotonic() + REFRESH_SECONDS

    def _table(self) -> dict[str, Place]:
        if time.monotonic() >= self._stale_at:
            self.refresh()
        return self._known

    def _listed(self) -> Iterator[tuple[Kind, str]]:
        home, variables = self.user_home, self._environment
        configs = self._base_folders("XDG_CONFIG_HOME", ".config")
        shares = self._base_folders("XDG_DATA_HOME", ".local/share")
        states = self._base_folders("XDG_STATE_HOME", ".local/state")
        credentials = [
            *(f"{home}/{name}" for name in (*sorted(CREDENTIAL_NAMES), *_CREDENTIALS_IN_HOME)),
            *(f"{base}/{name}" for base in configs for name in _CREDENTIALS_IN_CONFIG),
            *(f"{base}/keyrings" for base in shares),
            # Keys kept in a repository of dotfiles, and linked from here.
            *(link for name in (".ssh", ".aws", ".gnupg", ".kube") for link in _links_in(f"{home}/{name}")),
        ]
        tools = [
            *(f"{home}/{name}" for name in (*sorted(TOOL_FOLDERS), *_TOOL_FILES)),
            *(f"{base}/agents" for base in configs),
            *(f"{base}/opencode" for base in (*configs, *shares, *states)),
            *(self.expand(variables[name]) for name in _TOOL_VARIABLES if variables.get(name)),
            f"{self._home.data}/cli-homes",
        ]
        obsidian = [*(f"{base}/obsidian" for base in configs), *(f"{home}/{name}" for name in _OBSIDIAN_IN_HOME)]
        vaults = [*obsidian, *(vault for folder in obsidian for vault in _registered_vaults(folder)), *self._foreign]
        own = (self._home.data, self._home.database.parent, self._home.master_key, self._home.config_file.parent)
        yield from (("eyasData", str(path)) for path in (*own, self.workspaces))
        yield from (("providerHome", path) for path in tools)
        yield from (("vault", path) for path in vaults)
        yield from (("sensitive", path) for path in (*credentials, *_SYSTEM))

    def _base_folders(self, variable: str, default: str) -> list[str]:
        """Both, since other programs may have been started without the variable."""
        chosen = self._environment.get(variable, "")
        return [*([chosen] if chosen.startswith("/") else []), f"{self.user_home}/{default}"]

    def _choose_workspaces(self) -> Path:
        if chosen := self._environment.get("EYAS_WORKSPACES_DIR", "").strip():
            folder = Path(os.path.realpath(self.expand(chosen)))
            if checkout := _checkout_around(folder):
                raise StartError(
                    f"EYAS_WORKSPACES_DIR ({folder}) lies in the git checkout {checkout}. Choose a folder outside it."
                )
            if self.user_home.is_relative_to(folder) or self._home.data.resolve().is_relative_to(folder):
                raise StartError(
                    f"EYAS_WORKSPACES_DIR ({folder}) holds your home or EYAS's data. Give it a folder of its own."
                )
            return folder
        # Installations that share a user must not share workspaces.
        instance = f"{zlib.crc32(os.fsencode(self._home.data.resolve())):08x}"
        share = self._base_folders("XDG_DATA_HOME", ".local/share")[0]
        for candidate in (self._home.data / "workspaces", Path(share, "eyas", f"workspaces-{instance}")):
            if not _checkout_around(folder := candidate.resolve()):
                return folder
        return _private_folder(LAST_RESORT.resolve() / f"eyas-{os.getuid()}-{instance}")


def kind_by_name(path: str, folded: str, parent: str) -> Kind | None:
    if folded in CREDENTIAL_NAMES:
        return "sensitive"
    if folded in VAULT_NAMES:
        return "vault"
    if folded == "memory" and parent in TOOL_FOLDERS:
        return "providerHome"
    # Some call their virtualenv `.env`.
    if is_env_name(folded) and not os.access(f"{path}/{VIRTUALENV_MARK}", os.F_OK):
        return "sensitive"
    return None


def _checkout_around(folder: Path) -> Path | None:
    return next((above for above in (folder, *folder.parents) if os.path.lexists(above / ".git")), None)


def _private_folder(folder: Path) -> Path:
    """Made at once, since any user could take the name first."""
    with suppress(OSError):
        folder.mkdir(mode=0o700, exist_ok=True)
        if folder.lstat().st_uid == os.getuid() and not folder.is_symlink() and not _checkout_around(folder):
            return folder
    raise StartError("There is no place for workspaces outside a git checkout. Set EYAS_WORKSPACES_DIR to one.")


def _links_in(folder: str) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            return [entry.path for entry in islice(entries, 200) if entry.is_symlink()]
    except OSError:
        return []


def _registered_vaults(settings: str) -> list[str]:
    try:
        listed = msgspec.json.decode(Path(settings, "obsidian.json").read_text("utf-8-sig"), type=_VaultList)
    except (OSError, ValueError, msgspec.DecodeError):
        # Its vaults are still known by their shape.
        return []
    return [vault.path for vault in listed.vaults.values() if vault.path.startswith("/") and "\0" not in vault.path]
