"""What a server offers, and what can go wrong with it."""

from typing import Any

import msgspec
from msgspec import Struct

from eyas.mcp.schemas import Hopeless, mended
from eyas.privacy.clipping import clipped
from eyas.record import Record

LONGEST_DESCRIPTION = 2048
MOST_TOKENS = 12_000


class Listed(Struct, frozen=True):
    name: str
    description: str
    # As the server wrote it.
    written: Any
    schema: dict[str, Any]
    read_only: bool
    tokens: int


class McpLeftOut(Record, frozen=True):
    tool: str
    reason: str


class McpResource(Record, frozen=True):
    # Of a template, its pattern.
    uri: str
    name: str
    description: str | None
    mime_type: str | None
    is_template: bool = False


class McpPromptArgument(Record, frozen=True):
    name: str
    description: str | None
    required: bool


class McpPrompt(Record, frozen=True):
    name: str
    description: str | None
    arguments: list[McpPromptArgument]


class Inventory(Struct, frozen=True):
    protocol_version: str | None = None
    tools: tuple[Listed, ...] = ()
    left_out: tuple[McpLeftOut, ...] = ()
    resources: tuple[McpResource, ...] = ()
    prompts: tuple[McpPrompt, ...] = ()


class McpFailure(Exception):
    """The page translates `code`. `output` is the end of what the process wrote, for admins only."""

    def __init__(self, code: str, detail: str, *, output: str = "", may_have_run: bool = False) -> None:
        super().__init__(detail)
        self.code, self.detail, self.output, self.may_have_run = code, detail, output, may_have_run


def listed(entry: Any) -> Listed | McpLeftOut:
    """One entry of a tool list, as it came."""
    if not isinstance(entry, dict) or not isinstance(name := entry.get("name"), str) or not name:
        return McpLeftOut("", "It has no name.")
    try:
        schema = mended(entry.get("inputSchema"))
    except Hopeless as why:
        return McpLeftOut(name[:200], str(why))
    said = next((text for key in ("description", "title") if isinstance(text := entry.get(key), str) and text), name)
    description = clipped(said.strip() or name, LONGEST_DESCRIPTION)
    if (tokens := len(msgspec.json.encode((name, description, schema))) // 4 + 16) > MOST_TOKENS:
        return McpLeftOut(name[:200], "Its input schema is too large.")
    hints = entry.get("annotations")
    read_only = isinstance(hints, dict) and hints.get("readOnlyHint") is True
    return Listed(name, description, entry.get("inputSchema"), schema, read_only, tokens)
