"""The tools of one turn."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import trio

from actors.context import Context
from actors.listeners import Listener
from actors.mcp.table import Link
from actors.turn_tools import offered_in
from eyas.conversations import compaction
from eyas.conversations.blocks import ToolCall
from eyas.conversations.records import Conversation, Message
from eyas.mcp import names
from eyas.providers.models import ModelRef
from eyas.tools import on_demand, toolbox
from eyas.tools.tool import Tool

# Tools whose definitions would take more of the window than this leave no room to use them.
TOOLS_SHARE = 0.6
# Of that share, what tools that a turn can do without must leave free.
EXTRAS_MARGIN = 0.1
# How long a turn waits for a server that its conversation has used, and that is still connecting.
SERVER_PATIENCE = 5.0


class Offer:
    def __init__(self, context: Context, conversation: Conversation, listener: Listener) -> None:
        agent = context.tool_agent(conversation)
        self._context, self._agent, self._listener = context, agent, listener
        self._built_in = toolbox.offered_to(agent, can_search_web=context.web_search.value is not None)
        if context.withholds_memory(conversation):
            self._built_in = {name: tool for name, tool in self._built_in.items() if tool.category != "memory"}
        self._extra = offered_in(context, conversation, agent)
        self._served = self._served_now()
        self._shelf = on_demand.Shelf(self._served)
        self._tools = self._built_in | self._extra | self._served
        # All that the turn may call, whether or not its definition has been sent.
        self.tools: Mapping[str, Tool[Any]] = self._tools
        self._refused_by: set[ModelRef] = set()

    def add_skill_files(self, folders: Mapping[str, Path]) -> None:
        if folders:
            from eyas.skills.in_use import reading_tool

            tool = reading_tool(folders)
            self._built_in[tool.definition.name] = self._tools[tool.definition.name] = tool

    async def follow(self, thread: list[Message]) -> None:
        """Carries on from the tools that the conversation has used, and says which are missing."""
        if not (links := [link for link in self._context.mcp.links.values() if self._concerns(link)]):
            return
        used = [block.name for message in thread for block in message.blocks if type(block) is ToolCall]
        with trio.move_on_after(SERVER_PATIENCE):
            for link in links:
                if link.status == "connecting" and any(
                    name.startswith(names.prefix(link.server.name)) for name in used
                ):
                    await link.settled()
        self._served |= self._served_now()
        self._tools |= self._served
        self._shelf.want(used)
        for link in links:
            if link.inventory is None and link.status not in ("disabled", "blocked"):
                self._listener.note({"code": "mcp_unavailable", "server": link.server.name, "status": link.status})
            elif link.inventory and (left_out := [one.tool for one in link.inventory.left_out]):
                self._listener.note({"code": "mcp_tools_left_out", "server": link.server.name, "tools": left_out[:20]})

    def shown_to(self, model: ModelRef) -> Mapping[str, Tool[Any]]:
        """Those whose definitions go with the next request."""
        facts = self._context.directory.facts(model)
        if facts.supports_tools is False or model in self._refused_by:
            return {}
        room = compaction.room_in(facts)
        if (spare := room * TOOLS_SHARE - sum(tool.tokens for tool in self._built_in.values())) < 0:
            self._listener.note({"code": "tools_do_not_fit", "model": model.model_id})
            return {}
        own = dict(self._built_in)
        # A window too small for these keeps the others.
        for name, tool in self._extra.items():
            if tool.tokens <= spare - room * EXTRAS_MARGIN:
                own[name], spare = tool, spare - tool.tokens
        is_cli = self._context.directory.entry(model.provider_id).provider.kind == "cli"
        direct = self._served if on_demand.fit_well(self._served, min(spare, room * on_demand.SHARE_OF_ROOM)) else {}
        if is_cli:
            direct = {name: one for name, one in direct.items() if len(name) <= on_demand.LONGEST_BRIDGED_NAME}
        if len(direct) == len(self._served):
            return own | direct
        if on_demand.NAME not in self._tools:
            self._listener.note({"code": "tools_on_demand", "count": len(self._served) - len(direct)})
        self._tools[on_demand.NAME] = self._shelf.search_tool(for_cli=is_cli)
        always = own | {on_demand.NAME: self._tools[on_demand.NAME]}
        if is_cli:
            self._tools[on_demand.CALL] = on_demand.tool_call
            return always | {on_demand.CALL: on_demand.tool_call} | direct
        spare = min(spare - always[on_demand.NAME].tokens, 2 * on_demand.FEW_TOKENS)
        return always | self._shelf.loaded(on_demand.MOST_SENT - len(always), spare)

    def refused_by(self, model: ModelRef) -> None:
        self._refused_by.add(model)
        self._listener.note({"code": "tools_unsupported", "model": model.model_id})

    def _served_now(self) -> dict[str, Tool[Any]]:
        if not self._context.mcp.links:
            return {}
        from actors.mcp.tools import all_tools

        return toolbox.listed_for(self._agent, all_tools(self._context.mcp))

    def _concerns(self, link: Link) -> bool:
        listed = self._agent.tools if self._agent else ()
        return not listed or any(name.startswith(names.prefix(link.server.name)) for name in listed)
