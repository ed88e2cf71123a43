"""What EYAS has to know of one coding CLI. Each is a subclass of `Profile`, as `PROFILE` in its own module.

Every process gets a new, empty HOME, which is deleted when it ends. So nothing that a CLI writes reaches a later turn.
What has to last, such as a sign-in, lives in `Site.home` and is shared by name.
"""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeAlias

from msgspec import Struct

from eyas.providers.failures import ProviderError
from eyas.providers.reasoning import Level
from eyas.providers.request import ToolDefinition
from eyas.record import Record

# The name of EYAS's tool server, in every CLI.
SERVER = "eyas"
_MODULES = {"claude-code": "claude", "grok-cli": "grok", "kimi-cli": "kimi", "opencode": "opencode"}

# The page has a label for each.
Check: TypeAlias = Literal[
    "approval_lock",
    "mcp_servers",
    "hooks",
    "plugins",
    "instructions",
    "own_memory",
    "imports",
    "leader",
    "trusted_folder",
    "working_folder",
    "tools",
    "unasked_tool",
    "check_failed",
]


class Failed(Record, frozen=True):
    check: Check
    detail: str


class IsolationError(ProviderError):
    """It ends the process and the turn, and is neither retried nor failed over."""

    def __init__(self, *failed: Failed) -> None:
        super().__init__("isolation", "isolation_violation", ", ".join(dict.fromkeys(one.check for one in failed)))
        self.failed = failed


class Binary(Struct, frozen=True):
    # With every link followed.
    path: str
    source: Literal["override", "host"]
    # It changes when the file is replaced.
    stamp: tuple[int, int, int]
    # The program, after its interpreter if it is a script.
    command: tuple[str, ...]
    # What the sandbox has to show for it to run: itself or its package, and its interpreter.
    needs: tuple[str, ...]


class Site(Struct, frozen=True, kw_only=True):
    """Where a CLI is installed, and what an admin has set for it."""

    binary: Binary
    # `<data>/cli-homes/<id>`. It lasts, and no process sees any of it unless its `Setup` says so.
    home: Path
    # The home and the environment of the daemon's own user.
    host_home: Path
    host_environment: Mapping[str, str]
    # None where no gateway is set.
    base_url: str | None
    api_key: str | None

    def __repr__(self) -> str:
        return f"Site({self.binary.path})"


class Plan(Struct, frozen=True, kw_only=True):
    """All that is fixed before a session hears its prompt. A spare serves only a call with an equal plan."""

    provider_id: str
    # None for the CLI's own default.
    model: str | None = None
    # Already fitted to the model. None sends nothing.
    effort: Level | None = None
    system: str = ""
    # The first is the working folder. With none, the CLI works in an empty one.
    folders: tuple[Path, ...] = ()
    # Of the profile's `native_tools`, those that are granted. All others must be withheld.
    native: frozenset[str] = frozenset()
    # EYAS's tools. With none, no server is to be connected.
    bridged: tuple[ToolDefinition, ...] = ()

    @property
    def has_tools(self) -> bool:
        return bool(self.native or self.bridged)


class Setup(Struct, frozen=True, kw_only=True):
    """How to start one process. Keys that are paths are relative to its HOME."""

    arguments: tuple[str, ...]
    # On top of PATH, HOME, TMPDIR, the locale, and the proxy and CA variables.
    environment: Mapping[str, str] = {}
    # Written before it starts, and read-only in the sandbox.
    managed: Mapping[str, str] = {}
    # Written before it starts, and its own to change.
    files: Mapping[str, str] = {}
    # Symbolic links, each to something in `shared` or `read_only`.
    links: Mapping[str, Path] = {}
    # Private copies of files outside. What the process changes is written back while it runs and when it ends.
    synced: Mapping[str, Path] = {}
    # Paths outside that it may change, or only read. One that does not exist is left out.
    shared: tuple[Path, ...] = ()
    read_only: tuple[Path, ...] = ()
    # Paths in the conversation's folders that the sandbox covers, such as a project's settings for this CLI.
    hidden: tuple[Path, ...] = ()

    def __repr__(self) -> str:
        return "Setup()"


class Profile(ABC):
    """Its methods may block on the disk. They are called in a thread, except `common_call`."""

    id: ClassVar[str]
    name: ClassVar[str]
    # `actors/clis/<protocol>.py` has its driver, as `DRIVER`.
    protocol: ClassVar[Literal["claude", "acp"]]
    binary: ClassVar[str]
    override_variable: ClassVar[str]
    # The npm package, to say how to install it.
    package: ClassVar[str]
    # The versions that the tests have run, the newest first.
    tested_versions: ClassVar[tuple[str, ...]] = ()
    # The common names of its own tools that ask first. EYAS's other tools are bridged; `run_command` always is.
    native_tools: ClassVar[frozenset[str]]
    # How its model names one of EYAS's tools, with `{}` for the plain name.
    bridged_name: ClassVar[str]
    # For its model, where EYAS's tools are not in its list.
    bridged_advice: ClassVar[str] = ""
    # What the turn limit counts. With "steps", its driver calls `Host.step`.
    limit_counts: ClassVar[Literal["steps", "calls"]] = "calls"

    def executable(self, found: Path) -> Path:
        """The file to run, where the one that was found is only a launcher."""
        return found

    def native_here(self) -> frozenset[str]:
        """Those of `native_tools` that it can use on this host."""
        return self.native_tools

    @abstractmethod
    def signed_in(self, site: Site) -> bool:
        """From files and settings alone, since it is asked before any process starts."""

    @abstractmethod
    def setup(self, site: Site, plan: Plan, run: Path) -> Setup:
        """`run` will be its HOME. A spare is dropped when this comes out otherwise than it did. May raise
        IsolationError, or another ProviderError.
        """

    @abstractmethod
    def common_call(self, name: str, arguments: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
        """A call to one of its own tools, as the same call to EYAS's. None where there is none: that is denied.

        Every path that the call would touch has to be in the result, since the gate sees nothing else.
        """

    def not_signed_in(self) -> ProviderError:
        return ProviderError("auth", "cliSignIn", f"{self.name} is not signed in for EYAS. Sign in under Providers.")


def profile_of(provider_id: str) -> Profile:
    profile: Profile = importlib.import_module(f"eyas.clis.{_MODULES[provider_id]}").PROFILE
    return profile
