"""The tools that reach actors. A new one is a `@tool` that calls `scene_of`, and a line in this table.

Every turn imports this, so a tool imports what does its work when it is first called.
"""

import dataclasses
import functools
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from msgspec.structs import replace

from actors.context import Context
from actors.delegation import tools as delegation
from actors.sources import tools as references
from actors.teams import tools as teams
from actors.unattended import tools as unattended
from eyas.agents.agents import Agent
from eyas.conversations.records import Conversation
from eyas.tools.tool import Tool

# None where the tool is not to be offered, and otherwise what to add to its description there.
Offering: TypeAlias = Callable[[Context, Conversation], str | None]

# Those that a small window can best do without come last.
_TABLE: tuple[tuple[Tool[Any], Offering], ...] = (
    (teams.team_memory, teams.in_a_team),
    (references.source_search, references.naming_sources),
    (references.source_read, references.with_sources),
    (references.design_read, references.with_designs),
    (delegation.run_specialist, delegation.specialists),
    (delegation.delegate_to_agent, delegation.colleagues),
    (delegation.create_sub_conversation, delegation.anywhere),
    (delegation.opencode_run, delegation.with_opencode),
    (teams.propose_team, teams.at_the_top),
    (unattended.assign_task, unattended.assignees),
    (unattended.handoff_to_colleague, unattended.successors),
    (unattended.board_move, unattended.on_a_board),
    (unattended.board_list, unattended.on_a_board),
    (unattended.board_read, unattended.on_a_board),
    (unattended.board_create, unattended.on_a_board),
    (unattended.board_note, unattended.on_a_board),
)
TURN_TOOLS: Mapping[str, Tool[Any]] = {tool.definition.name: tool for tool, _ in _TABLE}


def offered_in(context: Context, conversation: Conversation, agent: Agent | None) -> dict[str, Tool[Any]]:
    offered = {}
    for tool, offering in _TABLE:
        name = tool.definition.name
        is_listed = agent is None or not agent.tools or name in agent.tools or tool.category == "team"
        if is_listed and (more := offering(context, conversation)) is not None:
            offered[name] = _described(name, more)
    return offered


@functools.lru_cache(256)
def _described(name: str, more: str) -> Tool[Any]:
    tool = TURN_TOOLS[name]
    definition = replace(tool.definition, description=f"{tool.definition.description} {more}".rstrip())
    return dataclasses.replace(tool, definition=definition, tokens=tool.tokens + len(more) // 4)
