"""What a tool is: a typed function, and a plain statement of what a call would do, for the gate to judge."""

import inspect
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, Protocol, TypeAlias, TypeVar, get_type_hints

import msgspec
import trio
from msgspec import Struct

from eyas.config import Config
from eyas.providers.request import ToolDefinition
from eyas.record import Record

if TYPE_CHECKING:
    from eyas.conversations.blocks import Image
    from eyas.folders.reach import Reach
    from eyas.mcp.forms import McpAnswer, McpField

Input = TypeVar("Input", bound=Struct)

# Of what the model and the row get. A tool that can make more stops, or keeps both ends, by itself.
MAX_OUTPUT_BYTES = 64 * 2**10

Category: TypeAlias = Literal["files", "shell", "web", "memory", "mcp", "delegation", "team"]


class ToolError(Exception):
    """The call failed. The message goes to the model, and says what to do instead."""


class ToolDenied(ToolError):
    """A fixed rule forbids the call. The page translates `code`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Intent(Struct, frozen=True, kw_only=True):
    """Paths are as the model wrote them."""

    reads: tuple[str, ...] = ()
    # Everything below these is looked at.
    searches: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    # A shell command line of the model's own.
    command: str | None = None
    network: bool = False
    leaves_sandbox: bool = False
    url: str | None = None
    # An MCP server runs it. That it only reads is the server's word.
    on_server: Literal["reads", "acts"] | None = None
    # That server is a process of the daemon's, outside the sandbox.
    server_is_local: bool = False

    @property
    def has_side_effects(self) -> bool:
        return bool(self.writes) or self.command is not None or self.on_server == "acts"


class Arguments(Struct, frozen=True):
    """For a tool that checks them by itself."""

    values: dict[str, Any]


class Output(Struct, frozen=True):
    text: str
    # A unified diff of what was changed.
    diff: str | None = None
    # It ran, and reports a failure, as a command with an exit status does.
    failed: bool = False
    # Of that failure, for the page to translate.
    code: str = "exit_status"
    # It failed without saying whether it took effect.
    may_have_run: bool = False
    images: tuple[bytes, ...] = ()


class SearchEndpoint(Record, frozen=True):
    kind: Literal["searxng", "brave"]
    url: str
    api_key: str | None = None


class Memory(Protocol):
    """The notes that this turn may see."""

    async def search(self, query: str) -> str: ...

    async def expand(self, note_id: str) -> str: ...


class Row(Protocol):
    """The call's place in the chat."""

    conversation_id: str

    def progress(self, done: float, total: float | None, message: str | None) -> None: ...

    async def ask(self, server: str, message: str, fields: "list[McpField]") -> "McpAnswer": ...

    async def keep(self, image: bytes) -> "Image | None": ...


class Processes(Protocol):
    def __call__(
        self, command: Sequence[str], environment: Mapping[str, str]
    ) -> AbstractAsyncContextManager[trio.Process]:
        """A child process with pipes on stdin and stdout, whose whole tree ends with the block."""


@dataclass(frozen=True, slots=True)
class ToolContext:
    reach: "Reach"
    config: Config
    process: Processes
    memory: Memory
    web_search: SearchEndpoint | None = None
    row: Row | None = None
    # The turn, for tools that live among the actors: see `actors.scene`.
    scene: object = None


@dataclass(frozen=True, slots=True)
class Tool(Generic[Input]):
    definition: ToolDefinition
    category: Category
    input: type[Input]
    intent: Callable[[Input], Intent]
    run: Callable[[ToolContext, Input], Awaitable[Output]]
    # About what its definition takes of a model's window.
    tokens: int
    # The MCP server that it comes from.
    server: str | None = None


def tool(
    category: Category, intent: Callable[[Input], Intent]
) -> Callable[[Callable[[ToolContext, Input], Awaitable[Output]]], Tool[Input]]:
    """The function's name and docstring are the tool's, and its second parameter's type gives the schema."""

    def define(run: Callable[[ToolContext, Input], Awaitable[Output]]) -> Tool[Input]:
        shape = get_type_hints(run)[list(inspect.signature(run).parameters)[1]]
        _, components = msgspec.json.schema_components([shape])
        schema: dict[str, Any] = {key: value for key, value in components[shape.__name__].items() if key != "title"}
        description = " ".join((inspect.getdoc(run) or "").split())
        definition = ToolDefinition(run.__name__, description, schema)
        return Tool(definition, category, shape, intent, run, len(msgspec.json.encode(definition)) // 4)

    return define
