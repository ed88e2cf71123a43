"""An agent is a record: a prompt, a tool list, a model, an effort and a step limit."""

from collections.abc import Collection
from typing import Annotated, Any

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import asdict, replace

from eyas.conversations.titles import one_line
from eyas.errors import invalid
from eyas.providers.reasoning import Level
from eyas.record import Record
from eyas.routing import effort
from eyas.routing.effort import Effort

DEFAULT_MAX_TURNS = 25


class Agent(Record, frozen=True):
    id: str
    name: str = ""
    system_prompt: str = ""
    # Empty stands for all.
    tools: tuple[str, ...] = ()
    provider_id: str | None = None
    model_id: str | None = None
    effort: Level | None = None
    # Round trips to the model in one turn.
    max_turns: int | None = None


class AgentFields(Record, frozen=True):
    name: Annotated[str, Meta(max_length=100)] | UnsetType = UNSET
    system_prompt: Annotated[str, Meta(max_length=100_000)] | UnsetType = UNSET
    tools: Annotated[tuple[str, ...], Meta(max_length=1000)] | UnsetType = UNSET
    provider_id: str | UnsetType | None = UNSET
    model_id: str | UnsetType | None = UNSET
    effort: Effort | UnsetType | None = UNSET
    max_turns: Annotated[int, Meta(ge=1, le=1000)] | UnsetType | None = UNSET


def edited(agent: Agent, fields: AgentFields, known_tools: Collection[str]) -> Agent:
    changes: dict[str, Any] = {name: value for name, value in asdict(fields).items() if value is not UNSET}
    if fields.effort is not UNSET:
        changes["effort"] = effort.stored(fields.effort)
    # A misspelt name must not pass: dropped, it could leave the list empty, and so grant everything.
    if unknown := [name for name in fields.tools or () if name not in known_tools]:
        raise invalid("tools", f"There is no tool named {unknown[0][:100]}.")
    agent = replace(agent, **changes)
    if not (name := one_line(agent.name)):
        raise invalid("name", "An agent needs a name.")
    if agent.provider_id and not agent.model_id:
        raise invalid("modelId", "Name the model along with its provider.")
    return replace(agent, name=name, tools=tuple(dict.fromkeys(agent.tools)))
