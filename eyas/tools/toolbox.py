"""The built-in tools, which of them a turn gets, and reading a model's call to one."""

import hashlib
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

from eyas.agents.agents import Agent
from eyas.conversations.blocks import ToolCall
from eyas.gate.gate import Proposal
from eyas.mcp import names
from eyas.privacy.clipping import head_within
from eyas.tools.commands import as_green_git
from eyas.tools.files import edit_file, read_file, write_file
from eyas.tools.git import git_diff, git_status
from eyas.tools.memory import memory_expand, memory_search
from eyas.tools.search import glob, grep
from eyas.tools.shell import run_command
from eyas.tools.tool import MAX_OUTPUT_BYTES, Arguments, Tool, ToolDenied, ToolError
from eyas.tools.web.fetch import web_fetch
from eyas.tools.web.search import web_search

_ALL: tuple[Tool[Any], ...] = (
    *(read_file, write_file, edit_file, grep, glob),
    *(run_command, git_status, git_diff),
    *(web_fetch, web_search, memory_search, memory_expand),
)
BUILT_IN: Mapping[str, Tool[Any]] = {tool.definition.name: tool for tool in _ALL}
_CUT = "\n[The output was cut at 64 KiB.]"


class Parsed(Struct, frozen=True):
    tool: Tool[Any]
    input: Any
    proposal: Proposal


def offered_to(agent: Agent | None, *, can_search_web: bool) -> dict[str, Tool[Any]]:
    """Memory comes with every list."""
    return {
        name: tool
        for name, tool in BUILT_IN.items()
        if (agent is None or not agent.tools or name in agent.tools or tool.category == "memory")
        and (can_search_web or tool is not web_search)
    }


def listed_for(agent: Agent | None, tools: Mapping[str, Tool[Any]]) -> dict[str, Tool[Any]]:
    """Of the MCP servers' tools."""
    listed = set(agent.tools if agent else ())
    return {
        name: tool
        for name, tool in tools.items()
        if not listed or name in listed or (tool.server is not None and names.all_of(tool.server) in listed)
    }


def parse(call: ToolCall, offered: Mapping[str, Tool[Any]] = BUILT_IN) -> Parsed:
    """Raises ToolError with what the model should do differently."""
    if (tool := BUILT_IN.get(call.name) or offered.get(call.name)) is None:
        raise ToolDenied("not_offered", "There is no such tool.")
    if call.malformed is not None:
        raise ToolError("The arguments are not a complete JSON object, so nothing ran. Send the call again.")
    if tool.input is Arguments:
        given = Arguments(call.input)
        return Parsed(
            tool, given, Proposal(call.name, tool.category, tool.intent(given), _fingerprint(call.name, given))
        )
    # Models send null for what they mean to leave out.
    arguments = _checked(tool, {name: value for name, value in call.input.items() if value is not None})
    fingerprint = _fingerprint(call.name, arguments)
    intent = tool.intent(arguments)
    if intent.command and not (intent.network or intent.leaves_sandbox) and (git := as_green_git(intent.command)):
        tool = BUILT_IN[git[0]]
        arguments = _checked(tool, git[1])
    return Parsed(tool, arguments, Proposal(call.name, tool.category, tool.intent(arguments), fingerprint))


def side_effect_of(call: ToolCall, offered: Mapping[str, Tool[Any]] = BUILT_IN) -> str | None:
    try:
        proposal = parse(call, offered).proposal
    except ToolError:
        return None
    return proposal.fingerprint if proposal.intent.has_side_effects else None


def within_limit(text: str) -> str:
    """Also free of what cannot be stored, such as a file name that is no UTF-8."""
    data = text.encode(errors="replace")
    if len(data) <= MAX_OUTPUT_BYTES:
        return data.decode()
    return head_within(data.decode(), MAX_OUTPUT_BYTES - len(_CUT)) + _CUT


def _fingerprint(name: str, arguments: Struct) -> str:
    return hashlib.sha256(name.encode() + msgspec.json.encode(arguments, order="sorted")).hexdigest()


def _checked(tool: Tool[Any], arguments: dict[str, Any]) -> Any:
    try:
        return msgspec.convert(arguments, tool.input, strict=False)
    except msgspec.ValidationError as error:
        raise ToolError(f"Invalid arguments, so nothing ran: {error}") from None
