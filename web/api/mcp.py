"""The MCP servers that EYAS uses, and their catalog."""

import os
import shlex
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal
from urllib.parse import urlencode

import msgspec
import trio
from msgspec import Meta
from quart import Response, request

from actors.context import Context
from actors.mcp import manage, tools
from actors.mcp.table import Link, McpStatus
from eyas.errors import Refusal
from eyas.mcp import catalog, names, written
from eyas.mcp.inventory import Inventory, McpFailure, McpLeftOut, McpPrompt, McpResource
from eyas.mcp.memory_stores import Blocked
from eyas.mcp.results import Content
from eyas.mcp.servers import Line, McpServerFields, McpTransport, Server, callback_path, edited
from eyas.record import Record, new_id
from eyas.security.access import Caller
from eyas.store import mcp as table
from web.proxy import base_path, outer_address
from web.routes import Area, Done

if TYPE_CHECKING:
    from actors.mcp.connection import Connection

area = Area()

PAGE = "/mcp-settings"


class McpProblem(Record, frozen=True):
    code: str
    detail: str
    # The end of what the process wrote.
    output: str


class McpServerView(Record, frozen=True, kw_only=True):
    """Of variables, headers and keys it shows only that they are there."""

    id: str
    name: str
    transport: McpTransport
    enabled: bool
    command: str | None
    args: tuple[str, ...]
    # The arguments as one line, which `args` takes back unchanged.
    args_line: str
    env_names: list[str]
    cwd: str | None
    disabled_tools: tuple[str, ...]
    url: str | None
    header_names: list[str]
    auth: Literal["none", "api_key", "oauth"]
    oauth_client_id: str | None
    # The redirect address to register along with `oauthClient`, after EYAS's own origin.
    oauth_callback_path: str
    catalog_id: str | None
    in_file: bool
    status: McpStatus
    error: McpProblem | None
    blocked: Literal["memory_store"] | None
    blocked_reason: Blocked | None
    protocol_version: str | None
    # In an agent's list, it stands for all of the server's tools.
    all_tools: str
    tool_count: int
    resource_count: int
    prompt_count: int
    left_out: tuple[McpLeftOut, ...]


class McpServers(Record, frozen=True):
    servers: list[McpServerView]
    # What is wrong with `config/mcp.yaml`.
    file_problems: tuple[str, ...] = ()


class McpServerReply(Record, frozen=True):
    server: McpServerView


class McpToolView(Record, frozen=True):
    name: str
    own_name: str
    description: str
    read_only: bool
    input_schema: Any


class McpServerDetail(Record, frozen=True):
    server: McpServerView
    tools: list[McpToolView]
    resources: tuple[McpResource, ...]
    prompts: tuple[McpPrompt, ...]


class McpTest(Record, frozen=True):
    ok: bool
    code: str | None
    error: str | None
    tool_count: int


class McpPasted(Record, frozen=True):
    text: Annotated[str, Meta(max_length=50_000)]


class McpCatalog(Record, frozen=True):
    """An entry is installed where a server has its id as `catalogId`."""

    entries: tuple[catalog.Entry, ...]


class McpInstall(Record, frozen=True):
    # By the names of the entry's keys. `env` is another word for it.
    values: dict[str, Line] = msgspec.field(default_factory=dict)
    env: dict[str, Line] = msgspec.field(default_factory=dict)


class McpSignIn(Record, frozen=True):
    url: str


class McpRead(Record, frozen=True):
    uri: Line


class McpPromptRequest(Record, frozen=True):
    name: Line
    arguments: dict[str, str] = msgspec.field(default_factory=dict)


class McpText(Record, frozen=True):
    text: str


@area.route("GET", "/mcp/servers", "admin")
async def list_mcp_servers(context: Context) -> McpServers:
    """All servers, with their state."""
    servers = context.mcp.servers.value
    return McpServers(await _views(context, list(servers.by_id)), servers.file_problems)


@area.route("POST", "/mcp/servers", "admin", status=201)
async def add_mcp_server(context: Context, body: McpServerFields) -> McpServerReply:
    """Add a server. It connects in the background, and its tools are named `mcp_<name>_<tool>`."""
    await manage.add(context, [server := edited(Server(new_id()), body)])
    return await _reply(context, server.id)


@area.route("POST", "/mcp/servers/import", "admin", status=201)
async def import_mcp_servers(context: Context, body: McpPasted) -> McpServers:
    """Add every server of a pasted `mcpServers` block, or none."""
    pasted = written.pasted(body.text, str(context.places.user_home))
    servers = [msgspec.structs.replace(server, id=new_id()) for server in pasted]
    await manage.add(context, servers)
    return McpServers(await _views(context, [server.id for server in servers]))


@area.route("GET", "/mcp/servers/<server_id>", "admin")
async def get_mcp_server(context: Context, server_id: str) -> McpServerDetail:
    """One server, with its tools, resources and prompts."""
    view, link = (await _reply(context, server_id)).server, manage.link_of(context, server_id)
    inventory, named = link.inventory or Inventory(), tools.named(context.mcp, link)
    found = [McpToolView(name, one.name, one.description, one.read_only, one.written) for name, one in named.items()]
    return McpServerDetail(view, found, inventory.resources, inventory.prompts)


@area.route("PUT", "/mcp/servers/<server_id>", "admin")
async def change_mcp_server(context: Context, server_id: str, body: McpServerFields) -> McpServerReply:
    """Change the fields that are given, and connect again. A new origin clears the key, headers and sign-in."""
    await manage.change(context, lambda old: old.with_server(edited(old.changeable(server_id), body)))
    return await _reply(context, server_id)


@area.route("DELETE", "/mcp/servers/<server_id>", "admin")
async def delete_mcp_server(context: Context, server_id: str) -> Done:
    """Stop the server, and forget it with its secrets."""
    await manage.change(context, lambda old: old.without(server_id))
    return Done()


@area.route("POST", "/mcp/servers/<server_id>/test", "admin")
async def test_mcp_server(context: Context, server_id: str) -> McpTest:
    """Whether the server answers now."""
    link = manage.link_of(context, server_id)
    if refusal := await manage.check(context, link):
        return McpTest(False, refusal.code, refusal.message, 0)
    return McpTest(True, None, None, len((link.inventory or Inventory()).tools))


@area.route("POST", "/mcp/servers/<server_id>/refresh", "admin")
async def refresh_mcp_server(context: Context, server_id: str) -> McpServerReply:
    """Read its lists again, connecting first if need be."""
    if refusal := await manage.check(context, manage.link_of(context, server_id)):
        raise refusal
    return await _reply(context, server_id)


@area.route("POST", "/mcp/servers/<server_id>/resources/read", "admin")
async def read_mcp_resource(context: Context, server_id: str, body: McpRead) -> McpText:
    """A resource's text."""
    return await _text(manage.link_of(context, server_id), lambda connection: connection.read(body.uri, None))


@area.route("POST", "/mcp/servers/<server_id>/prompts/get", "admin")
async def get_mcp_prompt(context: Context, server_id: str, body: McpPromptRequest) -> McpText:
    """A prompt's text, with its arguments filled in."""
    link = manage.link_of(context, server_id)
    return await _text(link, lambda connection: connection.prompt(body.name, body.arguments))


@area.route("POST", "/mcp/servers/<server_id>/oauth/start", "admin")
async def start_mcp_sign_in(context: Context, caller: Caller, server_id: str) -> McpSignIn:
    """Where to send the browser. It has ten minutes to come back."""
    link = manage.link_of(context, server_id)
    return McpSignIn(await manage.start_sign_in(context, link, caller.user.id, outer_address()))


@area.route("DELETE", "/mcp/servers/<server_id>/oauth", "admin")
async def end_mcp_sign_in(context: Context, server_id: str) -> McpServerReply:
    """Forget the server's tokens."""
    await manage.sign_out(context, manage.link_of(context, server_id))
    return await _reply(context, server_id)


@area.route("GET", "/mcp/oauth/<issuer>/callback", "admin", status=303, answers="text/html")
async def finish_mcp_sign_in(context: Context, caller: Caller, issuer: str) -> Response:
    """Where the browser comes back. It is sent on to the page, with `signedIn` or `signInError` in the query."""
    # Its path has to be the one that the browser was sent to.
    url = f"{outer_address()}{request.path}?{request.query_string.decode('latin-1')}"
    try:
        outcome = {"signedIn": await manage.finish_sign_in(context, caller.user.id, url)}
    except Refusal as refusal:
        outcome = {"signInError": refusal.code}
    return Response("", 303, {"Location": f"{base_path()}{PAGE}?{urlencode(outcome)}"})


@area.route("GET", "/mcp/registry", "admin")
async def list_mcp_catalog() -> McpCatalog:
    """The servers that can be added in one step."""
    return McpCatalog(await trio.to_thread.run_sync(catalog.entries))


@area.route("POST", "/mcp/registry/<entry_id>/install", "admin", status=201)
async def install_mcp_server(context: Context, entry_id: str, body: McpInstall) -> McpServerReply:
    """Add a catalog entry as a server."""
    entry = await trio.to_thread.run_sync(catalog.entry, entry_id)
    settings = msgspec.to_builtins(catalog.settings_for(entry, body.env | body.values, os.environ))
    server = edited(Server(new_id(), catalog_id=entry.id), msgspec.convert(settings, McpServerFields))
    await manage.add(context, [server])
    return await _reply(context, server.id)


async def _text(link: Link, use: Callable[["Connection"], Awaitable[Content]]) -> McpText:
    try:
        with trio.move_on_after(manage.CHECK_TIMEOUT):
            return McpText((await tools.over_connection(link, use)).text)
        raise McpFailure("mcp_timeout", "The server did not answer in time.")
    except McpFailure as failure:
        raise manage.as_refusal(failure) from None


async def _reply(context: Context, server_id: str) -> McpServerReply:
    return McpServerReply((await _views(context, [server_id]))[0])


async def _views(context: Context, ids: list[str]) -> list[McpServerView]:
    links = [manage.link_of(context, server_id) for server_id in ids]
    with_oauth = await context.store.read(table.with_sign_in)
    return [_view(link, link.server.id in with_oauth) for link in links]


def _view(link: Link, has_signed_in: bool) -> McpServerView:
    server, inventory, failure = link.server, link.inventory or Inventory(), link.failure
    return McpServerView(
        id=server.id,
        name=server.name,
        transport=server.transport,
        enabled=server.enabled,
        command=server.command,
        args=server.args,
        args_line=shlex.join(server.args),
        env_names=list(server.env),
        cwd=server.cwd,
        disabled_tools=server.disabled_tools,
        url=server.url,
        header_names=list(server.headers),
        auth="api_key" if server.has_key else "oauth" if has_signed_in or link.status == "needs_sign_in" else "none",
        oauth_client_id=server.oauth_client.client_id if server.oauth_client else None,
        oauth_callback_path=base_path() + callback_path(server.id),
        catalog_id=server.catalog_id,
        in_file=server.in_file,
        status=link.status,
        error=McpProblem(failure.code, failure.detail, failure.output) if failure else None,
        blocked="memory_store" if link.blocked else None,
        blocked_reason=link.blocked,
        protocol_version=inventory.protocol_version,
        all_tools=names.all_of(server.name),
        tool_count=len(inventory.tools),
        resource_count=len(inventory.resources),
        prompt_count=len(inventory.prompts),
        left_out=inventory.left_out,
    )
