"""A call to a model as EYAS accounts for it: whom it is for, what it takes and what it costs."""

from typing import Literal, TypeAlias

import msgspec
from msgspec import Struct

from eyas.config import Config
from eyas.conversations import compaction
from eyas.conversations.outcome import Cost, EffortSource, ErrorKind, StopReason, Usage
from eyas.providers.catalog import price_of
from eyas.providers.directory import Directory
from eyas.providers.events import Event
from eyas.providers.models import ModelRef, Price
from eyas.providers.reasoning import Level
from eyas.providers.request import ModelRequest
from eyas.record import Record
from eyas.routing.effort import Wish

Purpose: TypeAlias = Literal[
    "chat", "raw", "title", "triage", "summary", "judge", "review", "plan", "team", "enhancer", "memory"
]

# For a hosted model that has none.
TYPICAL_PRICE = Price(input=3, output=15, cache_read=0.3)


class Origin(Struct, frozen=True):
    purpose: Purpose
    user_id: str
    conversation_id: str | None = None


class Call(Struct, frozen=True):
    origin: Origin
    provider_id: str
    request: ModelRequest
    wish: Wish | None = None

    @property
    def model(self) -> ModelRef:
        return ModelRef(self.provider_id, self.request.model)


class CallRecord(Record, frozen=True, kw_only=True):
    """One attempt. It holds no text, and outlives its conversation, since the money was spent all the same."""

    at: str
    day: str
    purpose: Purpose
    user_id: str
    conversation_id: str | None
    turn_id: str | None
    provider: str
    model: str
    effort_requested: Level | None
    effort_effective: Level | None
    effort_source: EffortSource | None
    # As in `Usage`, or null where none was reported.
    input_tokens: int | None
    output_tokens: int | None
    cache_read_tokens: int | None
    cache_write_tokens: int | None
    reasoning_tokens: int | None
    usd: float | None
    cost_source: Literal["reported", "estimated"] | None
    # An estimate of what was not reported or has no price. Only the budget counts it.
    assumed_usd: float
    first_token_ms: int | None
    duration_ms: int
    # How often the model called each.
    tools: dict[str, int]
    # One of these two says how it ended.
    stop_reason: StopReason | None
    error_kind: ErrorKind | None


def price_for(model: ModelRef, prompt_tokens: int, directory: Directory, config: Config) -> Price | None:
    """The user's figure, else the provider's own, else a published one."""
    own = config.model.pricing
    listed = directory.entry(model.provider_id).models.get(model.model_id)
    return (
        own.get(f"{model.provider_id}/{model.model_id}")
        or own.get(model.model_id)
        or (listed.reported.price if listed else None)
        or price_of(model.provider_id, model.model_id, prompt_tokens)
    )


def counted_price(price: Price | None, *, is_own: bool) -> Price | None:
    """For every limit on cost. Without a price, only a model on the user's own hardware is free."""
    return price or (None if is_own else TYPICAL_PRICE)


def prompt_tokens(request: ModelRequest) -> int:
    fixed = compaction.text_tokens(request.system) + len(msgspec.json.encode(request.tools)) / 4
    return round(fixed) + compaction.tokens(request.messages)


def is_plausible(event: Event) -> bool:
    """A server's wild figure is no report: it must neither break the books nor pay money into the budget."""
    if type(event) is Usage:
        return all(0 <= count <= 10**9 for count in msgspec.structs.astuple(event))
    return type(event) is not Cost or 0 <= event.usd <= 10**6
