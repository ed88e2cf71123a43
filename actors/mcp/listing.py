"""Reads all that a server offers, page by page."""

from collections.abc import Awaitable, Callable
from typing import Any

from mcp import Client
from mcp.shared.exceptions import MCPError

from actors.mcp.failures import explained
from eyas.mcp.inventory import (
    Inventory,
    Listed,
    McpFailure,
    McpLeftOut,
    McpPrompt,
    McpPromptArgument,
    McpResource,
    listed,
)

MOST_PAGES = 500
MOST_ENTRIES = 5000


class Lister:
    def __init__(self) -> None:
        self._seen: list[Listed | McpLeftOut] = []

    async def sift(self, message: Any, call_next: Callable[[Any], Awaitable[dict[str, Any]]]) -> dict[str, Any]:
        """Between the SDK and the wire, since the SDK would refuse a whole list for one broken entry."""
        result = await call_next(message)
        if message.method != "tools/list" or not isinstance(result.get("tools"), list):
            return result
        page = [listed(entry) for entry in result["tools"]]
        self._seen += page
        return result | {"tools": [_for_the_sdk(one) for one in page if isinstance(one, Listed)]}

    async def inventory(self, client: Client) -> Inventory:
        offers, self._seen = client.server_capabilities, []
        # Some servers have tools and do not say so.
        accepted = await (_all(client.list_tools, "tools") if offers.tools else _if_any(client.list_tools, "tools"))
        names = {one.name for one in accepted}
        tools = {one.name: one for one in self._seen if isinstance(one, Listed)}
        left_out = [one for one in self._seen if isinstance(one, McpLeftOut)]
        left_out += [McpLeftOut(name, "Its x-mcp-header marks are not valid.") for name in tools if name not in names]
        resources: list[McpResource] = []
        if offers.resources:
            fixed = await _if_any(client.list_resources, "resources")
            patterns = await _if_any(client.list_resource_templates, "resource_templates")
            resources += [McpResource(str(one.uri), one.name, one.description, one.mime_type) for one in fixed]
            resources += [
                McpResource(one.uri_template, one.name, one.description, one.mime_type, True) for one in patterns
            ]
        prompts = [_prompt(one) for one in await _if_any(client.list_prompts, "prompts")] if offers.prompts else []
        usable = tuple(one for name, one in tools.items() if name in names)
        return Inventory(client.protocol_version, usable, tuple(left_out), tuple(resources), tuple(prompts))


def _for_the_sdk(tool: Listed) -> dict[str, Any]:
    """It reads in the properties which arguments go into headers."""
    written = tool.written or {}
    properties = written["properties"] if isinstance(written.get("properties"), dict) else {}
    shapes = {name: shape for name, shape in properties.items() if isinstance(shape, dict)}
    return {"name": tool.name, "inputSchema": {"type": "object", "properties": shapes}}


def _prompt(prompt: Any) -> McpPrompt:
    arguments = [McpPromptArgument(one.name, one.description, bool(one.required)) for one in prompt.arguments or ()]
    return McpPrompt(prompt.name, prompt.description, arguments)


async def _all(page_at: Callable[..., Awaitable[Any]], field: str) -> list[Any]:
    entries: list[Any] = []
    cursors: list[str | None] = [None]
    while len(cursors) <= MOST_PAGES and len(entries) <= MOST_ENTRIES:
        page = await page_at(cursor=cursors[-1])
        entries += getattr(page, field)
        if not page.next_cursor or page.next_cursor in cursors:
            return entries
        cursors.append(page.next_cursor)
    if field == "tools":
        raise McpFailure("mcp_too_large", f"The list of tools does not end within {MOST_ENTRIES:,} entries.")
    return entries


async def _if_any(page_at: Callable[..., Awaitable[Any]], field: str) -> list[Any]:
    """A list that the server cannot give costs nothing else."""
    try:
        return await _all(page_at, field)
    except (MCPError, ValueError) as error:
        if explained(error).code not in ("mcp_error", "mcp_protocol"):
            raise
        return []
