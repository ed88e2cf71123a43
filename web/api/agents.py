"""Agents, and the tools that they can be given."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from actors.context import Context
from actors.mcp.tools import all_tools, may_exist
from actors.turn_tools import TURN_TOOLS
from eyas.agents.agents import Agent, AgentFields, edited
from eyas.mcp import names
from eyas.record import Record, new_id
from eyas.tools.tool import Category
from eyas.tools.toolbox import BUILT_IN
from eyas.tools.web import search_settings
from web.routes import Area, Done

area = Area()


class Agents(Record, frozen=True):
    agents: list[Agent]


class ToolView(Record, frozen=True):
    name: str
    description: str
    category: Category
    # The MCP server that it comes from.
    server: str | None


class Tools(Record, frozen=True):
    tools: list[ToolView]


class SearchView(Record, frozen=True):
    """With no kind, there is no `web_search` tool."""

    kind: Literal["searxng", "brave"] | None
    url: str | None
    has_api_key: bool


class SearchKey(Record, frozen=True):
    api_key: Annotated[str, Meta(max_length=8192)] | None


class SearchChange(Record, frozen=True):
    kind: Literal["searxng", "brave"] | None
    url: Annotated[str, Meta(max_length=2048)] | None = None
    api_key: Annotated[str, Meta(max_length=8192)] | UnsetType | None = UNSET


@area.route("GET", "/agents", "lists")
async def list_agents(context: Context) -> Agents:
    """All agents."""
    return Agents(list(context.directory.agents.values()))


@area.route("POST", "/agents", "admin", status=201)
async def create_agent(context: Context, body: AgentFields) -> Agent:
    """Add an agent. An empty tool list stands for all tools, and memory comes with every list."""
    agent = _edited(context, Agent(new_id()), body)
    return (await context.providers.change(lambda old: old.with_agent(agent))).agent(agent.id)


@area.route("GET", "/agents/<agent_id>", "lists")
async def get_agent(context: Context, agent_id: str) -> Agent:
    """One agent."""
    return context.directory.agent(agent_id)


@area.route("PATCH", "/agents/<agent_id>", "admin")
async def change_agent(context: Context, agent_id: str, body: AgentFields) -> Agent:
    """Change an agent, for the next turn of each of its conversations."""
    directory = await context.providers.change(lambda old: old.with_agent(_edited(context, old.agent(agent_id), body)))
    return directory.agent(agent_id)


@area.route("DELETE", "/agents/<agent_id>", "admin")
async def delete_agent(context: Context, agent_id: str) -> Done:
    """Delete an agent. Its conversations stay, and go on with memory as their only tools."""
    await context.providers.change(lambda old: old.without_agent(agent_id))
    return Done()


@area.route("GET", "/tools", "lists")
async def list_tools(context: Context) -> Tools:
    """The built-in tools, and those of the connected MCP servers."""
    tools = {**BUILT_IN, **TURN_TOOLS, **all_tools(context.mcp)}
    return Tools([ToolView(name, one.definition.description, one.category, one.server) for name, one in tools.items()])


@area.route("GET", "/tools/web-search", "admin")
async def get_web_search(context: Context) -> SearchView:
    """The endpoint that `web_search` asks."""
    endpoint = context.web_search.value
    return (
        SearchView(endpoint.kind, endpoint.url, bool(endpoint.api_key)) if endpoint else SearchView(None, None, False)
    )


@area.route("PUT", "/tools/web-search", "admin")
async def set_web_search(context: Context, body: SearchChange) -> SearchView:
    """Set the endpoint, or with a null kind remove it. A new origin clears the stored key."""
    await context.web_search.change(lambda old: search_settings.changed(old, body.kind, body.url, body.api_key))
    return await get_web_search(context)


@area.route("PUT", "/tools/web-search/key", "admin")
async def set_web_search_key(context: Context, body: SearchKey) -> SearchView:
    """Replace the endpoint's key, or with null remove it. Brave needs one, so its endpoint goes with it."""
    await context.web_search.change(lambda old: search_settings.with_key(old, body.api_key))
    return await get_web_search(context)


def _edited(context: Context, agent: Agent, fields: AgentFields) -> Agent:
    """A name that is on the list already may stay, though its server has gone."""
    servers = [names.all_of(server.name) for server in context.mcp.servers.value.by_id.values()]
    served = [name for name in fields.tools or () if may_exist(context.mcp, name)]
    return edited(agent, fields, {*BUILT_IN, *TURN_TOOLS, *servers, *served, *agent.tools})
