"""What a protocol's driver is given, and what it has to do.

A driver has two phases, which may run in different actors, minutes apart: `get_ready`, then one `answer`. So it keeps
no task between them, and whatever the CLI says meanwhile waits in the pipe. It never ends the process: its session
does, at once, when either phase raises or is cancelled, and after the answer.

Both phases raise ProviderError: IsolationError for a failed check, `profile.not_signed_in()` for a refused login.
"""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from msgspec import Struct

from eyas.clis.profile import Plan, Profile, Site
from eyas.conversations.blocks import Image, Text
from eyas.conversations.outcome import Notice, StopReason
from eyas.folders.reach import Reach
from eyas.providers.events import Event
from eyas.providers.http.client import HttpClient
from eyas.providers.models import ModelFacts
from eyas.providers.reasoning import Level


class Pipe(Protocol):
    """One JSON object a line, each way."""

    async def send(self, message: dict[str, Any]) -> None:
        """Any number of tasks may send. To a process that has gone it is silent: `receive` tells of that."""

    async def receive(self) -> dict[str, Any]:
        """For one task at a time. Each line counts as a sign of life.

        Raises ProviderError: `cli_exited` at the end, `cli_protocol` for a line that is too long or no JSON object.
        """


class Bridge(Protocol):
    """EYAS's tools for one session, as an MCP server. It lists them at once, and runs them during the answer."""

    # For a CLI that connects over HTTP, with `Authorization: Bearer <secret>`.
    url: str
    secret: str

    async def serve(self, message: dict[str, Any]) -> dict[str, Any] | None:
        """For one that passes JSON-RPC through its own protocol. None answers a notification."""


class Permit(Struct, frozen=True):
    # True is to be answered with "allow once", and with nothing wider.
    allowed: bool
    # For the model, where it is not allowed.
    reason: str = ""


class Host(Protocol):
    """The turn, as a driver sees it. Calls to EYAS's own tools are not its business: the driver lets the CLI make
    them, reports nothing of them, and the bridge takes them through the gate.
    """

    def emit(self, events: list[Event]) -> None:
        """Text, Thinking, and Usage and Cost as running totals of the whole answer."""

    def note(self, notice: Notice) -> None:
        """Stored with the reply, as `{"code": "cli_compacted"}` is."""

    def plan(self, entries: Sequence[tuple[str, str]]) -> None:
        """The CLI's whole plan as it now stands: each entry's text, and `pending`, `in_progress` or `completed`."""

    def runs_with(self, model: str | None, effort: Level | None) -> None:
        """What the CLI itself says that it runs."""

    def window_is(self, tokens: int) -> None:
        """What the CLI itself says of its model's window."""

    def step(self) -> None:
        """The CLI begins a round trip to its model."""

    async def permit(self, call_id: str, name: str, arguments: dict[str, Any]) -> Permit:
        """Asks the gate about one of the CLI's own tools, under the CLI's name for it. Call it in a task of its own.

        Where the call ends the turn, by needing approval or passing a limit, it never returns: `interrupt` follows.
        """

    def ran(self, call_id: str, name: str, output: str, *, failed: bool) -> None:
        """One of the CLI's own tools has ended. Raises IsolationError if it succeeded without having been allowed."""


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Launch:
    """A process that has just been started, in the sandbox, by its profile's `setup`."""

    profile: Profile
    site: Site
    plan: Plan
    # Its HOME, and its working folder.
    run: Path
    folder: Path
    is_confined: bool
    # For the files that a driver reads or writes on the CLI's behalf.
    reach: Reach
    http: HttpClient
    pipe: Pipe
    # None where the plan bridges nothing.
    bridge: Bridge | None
    # Runs the same binary with other arguments, in the same HOME, folder and sandbox. Gives its status and stdout.
    ask: Callable[[Sequence[str]], Awaitable[tuple[int, bytes]]]


class Driver(ABC):
    def __init__(self, launch: Launch) -> None:
        self.launch = launch

    @abstractmethod
    async def get_ready(self) -> None:
        """All that needs no prompt and no model call: the checks, the session, its model and its effort."""

    @abstractmethod
    async def models(self) -> dict[str, ModelFacts]:
        """What the CLI offers, by its own ids, with its default as `<provider id>-default`.

        Called in place of `answer`, on a plan with no model and no tools. `ModelFacts.runs` names a concrete model.
        """

    @abstractmethod
    async def answer(self, prompt: list[Text | Image], host: Host) -> StopReason:
        """The prompt holds the history, with `@path` and slash commands made harmless, and no system prompt.

        When the CLI ends its answer, cancel the tasks that still wait in `permit`.
        """

    @abstractmethod
    async def interrupt(self) -> None:
        """From another task: asks the CLI to end its answer, so that it reports its usage. It gets a moment for that.

        Whatever `answer` then returns or raises is ignored, but for IsolationError.
        """
