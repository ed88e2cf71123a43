"""The tools of the connected servers, as tools like any other."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import trio
from msgspec import Meta, Struct

from actors.mcp.table import Link, McpTable
from eyas.mcp import names
from eyas.mcp.inventory import Listed, McpFailure
from eyas.mcp.results import Content
from eyas.mcp.schemas import without_stray_nulls
from eyas.providers.wire.schemas import ForeignTool
from eyas.tools.tool import Arguments, Intent, Output, Tool, ToolContext, tool

if TYPE_CHECKING:
    from actors.mcp.connection import Connection

T = TypeVar("T")

# For a server that is connecting again.
PATIENCE = 20.0
_READS = Intent(on_server="reads")


class Resource(Struct, frozen=True):
    server: str = ""
    uri: Annotated[str, Meta(description="Leave it out to get the list.")] = ""


def all_tools(mcp: McpTable) -> dict[str, Tool[Any]]:
    if mcp.tools is None:
        links = [link for _, link in sorted(mcp.links.items()) if link.inventory]
        mcp.tools = {name: _as_tool(link, name, one) for link in links for name, one in named(mcp, link).items()}
        if any(link.inventory and link.inventory.resources for link in links):
            mcp.tools["read_resource"] = _resource_reader(links)
    return mcp.tools


def named(mcp: McpTable, link: Link) -> dict[str, Listed]:
    prefixes = [names.prefix(server.name) for server in mcp.servers.value.by_id.values()]
    listed = link.inventory.tools if link.inventory else ()
    return {names.tool_name(link.server.name, one.name, prefixes): one for one in listed}


def may_exist(mcp: McpTable, name: str) -> bool:
    """While a server is away, nobody can say that it has no such tool."""
    away = tuple(names.prefix(link.server.name) for link in mcp.links.values() if link.inventory is None)
    return name in all_tools(mcp) or (name.startswith(away) and len(name) <= names.LONGEST_NAME and "*" not in name)


async def over_connection(link: Link, use: Callable[["Connection"], Awaitable[T]]) -> T:
    """Raises McpFailure. A request that met a forgotten session did not run, so it is sent once more."""
    try:
        return await use(await _connection(link))
    except McpFailure as failure:
        if failure.code != "mcp_session_lost":
            raise
    return await use(await _connection(link))


async def _connection(link: Link) -> "Connection":
    def is_up() -> bool:
        return link.connection is not None and link.connection.lost is None

    with trio.move_on_after(PATIENCE):
        await link.until(lambda: is_up() or link.inventory is None)
    if link.connection is None or not is_up():
        why = f" {link.failure.detail}" if link.failure else ""
        raise McpFailure("mcp_unavailable", f"The server {link.server.name} is not connected.{why}")
    return link.connection


async def _output(link: Link, use: Callable[["Connection"], Awaitable[Content]]) -> Output:
    try:
        content = await over_connection(link, use)
    except McpFailure as failure:
        return Output(failure.detail, failed=True, code=failure.code, may_have_run=failure.may_have_run)
    return Output(content.text, failed=content.failed, code="mcp_tool_error", images=content.images)


def _as_tool(link: Link, name: str, listed: Listed) -> Tool[Arguments]:
    definition = ForeignTool(name, listed.description, listed.schema)
    intent = _READS if listed.read_only else Intent(on_server="acts", server_is_local=link.server.transport == "stdio")
    return Tool(
        definition, "mcp", Arguments, lambda _: intent, partial(_call, link, listed), listed.tokens, link.server.name
    )


async def _call(link: Link, listed: Listed, context: ToolContext, call: Arguments) -> Output:
    arguments = without_stray_nulls(call.values, listed.schema)
    return await _output(link, lambda connection: connection.call(listed.name, arguments, context.row))


def _intent_of(call: Resource) -> Intent:
    return _READS if call.uri else Intent()


def _resource_reader(links: list[Link]) -> Tool[Resource]:
    @tool("mcp", _intent_of)
    async def read_resource(context: ToolContext, call: Resource) -> Output:
        """List the documents and data that the connected MCP servers offer, or read one by its server and URI."""
        chosen = [link for link in links if call.server in ("", link.server.name)]
        if call.uri and len(chosen) == 1:
            return await _output(chosen[0], lambda connection: connection.read(call.uri, context.row))
        lines = [
            f"server {link.server.name}, uri {one.uri}: {one.description or one.name}"
            for link in chosen or links
            for one in (link.inventory.resources if link.inventory else ())
        ]
        if call.uri:
            return Output("\n".join(["Name one of these servers:", *lines]), failed=True)
        return Output("\n".join(lines))

    return read_resource
