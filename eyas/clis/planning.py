"""Which tools a CLI brings itself, which it gets from EYAS, and the plan of a call."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from msgspec import Struct

from eyas.agents.agents import Agent
from eyas.clis.blueprint import WRITING
from eyas.clis.profile import Plan, Profile, profile_of
from eyas.providers.registry import default_model_id
from eyas.providers.request import ModelRequest, ToolDefinition
from eyas.tools.tool import Tool

READING = frozenset({"read_file", "grep", "glob"})
WEB = frozenset({"web_fetch", "web_search"})


class Grant(Struct, frozen=True):
    folders: tuple[Path, ...] = ()
    native: frozenset[str] = frozenset()
    bridged: tuple[ToolDefinition, ...] = ()


def grant(provider_id: str, agent: Agent | None, offered: Iterable[Tool[Any]], folders: tuple[Path, ...]) -> Grant:
    profile = profile_of(provider_id)
    listed = frozenset(agent.tools) if agent and agent.tools else WRITING | WEB
    native = (READING | (WRITING if listed & WRITING else frozenset()) | (listed & WEB)) & profile.native_here()
    return Grant(folders, native, tuple(tool.definition for tool in offered if tool.definition.name not in native))


def plan_of(profile: Profile, request: ModelRequest, granted: Grant) -> Plan:
    names = ", ".join(profile.bridged_name.format(tool.name) for tool in granted.bridged[:12])
    about_tools = names and (
        f"Besides your own tools you have EYAS's, such as {names}. Where a text names one by its last part alone, it "
        f"means that one.{profile.bridged_advice} You have no shell and no memory but EYAS's."
    )
    return Plan(
        provider_id=profile.id,
        model=None if request.model == default_model_id(profile.id) else request.model,
        effort=request.effort,
        system="\n\n".join(filter(None, (request.system, about_tools))),
        folders=granted.folders,
        native=granted.native,
        bridged=granted.bridged,
    )
