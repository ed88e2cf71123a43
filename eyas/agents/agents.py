"""An agent is a record: a prompt, a tool list, a model, an effort, a step limit and two voices."""

from collections.abc import Collection
from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import replace

from eyas.errors import invalid
from eyas.providers.reasoning import Level
from eyas.record import Record, given
from eyas.routing import effort
from eyas.routing.effort import Effort
from eyas.text import one_line

DEFAULT_MAX_TURNS = 25
DELEGATED_MAX_TURNS = 10
# The shortest list: memory comes with every one, and an empty one stands for all.
NO_TOOLS = ("memory_search",)

# A specialist is only ever delegated to.
AgentKind: TypeAlias = Literal["colleague", "specialist"]
Style = Annotated[str, Meta(max_length=10_000)]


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
    kind: AgentKind = "colleague"
    # What it is for, which a model reads when it chooses whom to delegate to.
    description: str = ""
    # How it writes among colleagues, and for people outside.
    internal_voice: str = ""
    external_voice: str = ""
    # For a conversation whose voice is Auto.
    default_voice: Literal["internal", "external"] = "internal"


class AgentFields(Record, frozen=True):
    name: Annotated[str, Meta(max_length=100)] | UnsetType = UNSET
    system_prompt: Annotated[str, Meta(max_length=100_000)] | UnsetType = UNSET
    tools: Annotated[tuple[str, ...], Meta(max_length=1000)] | UnsetType = UNSET
    provider_id: str | UnsetType | None = UNSET
    model_id: str | UnsetType | None = UNSET
    effort: Effort | UnsetType | None = UNSET
    max_turns: Annotated[int, Meta(ge=1, le=1000)] | UnsetType | None = UNSET
    kind: AgentKind | UnsetType = UNSET
    description: Annotated[str, Meta(max_length=200)] | UnsetType = UNSET
    internal_voice: Style | UnsetType = UNSET
    external_voice: Style | UnsetType = UNSET
    default_voice: Literal["internal", "external"] | UnsetType = UNSET


def edited(agent: Agent, fields: AgentFields, known_tools: Collection[str]) -> Agent:
    changes = given(fields)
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
    return replace(agent, name=name, description=one_line(agent.description), tools=tuple(dict.fromkeys(agent.tools)))
