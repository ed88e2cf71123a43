"""A call to a model as EYAS accounts for it: whom it is for, what it takes and what it costs."""

from typing import Literal, TypeAlias

from msgspec import Struct

from eyas.config import Config
from eyas.conversations.outcome import ErrorKind
from eyas.providers.catalog import price_of
from eyas.providers.directory import Directory
from eyas.providers.models import ModelRef, Price
from eyas.providers.request import ModelRequest, PromptMessage
from eyas.routing.effort import Wish

Purpose: TypeAlias = Literal["chat", "raw", "title", "triage", "summary", "memory"]


class Origin(Struct, frozen=True):
    purpose: Purpose
    user_id: str
    conversation_id: str | None = None


class Call(Struct, frozen=True):
    origin: Origin
    provider_id: str
    request: ModelRequest
    wish: Wish | None = None
    # Earlier messages that are not sent. Placeholders are numbered through them, and so stay the same.
    unsent: tuple[PromptMessage, ...] = ()

    @property
    def model(self) -> ModelRef:
        return ModelRef(self.provider_id, self.request.model)


class CallRecord(Struct, frozen=True, kw_only=True):
    """One attempt. It holds no text, and outlives its conversation, since the money was spent all the same."""

    at: str
    day: str
    purpose: Purpose
    user_id: str
    conversation_id: str | None
    provider: str
    model: str
    # Cached tokens included.
    input_tokens: int | None
    output_tokens: int | None
    usd: float | None
    first_token_ms: int | None
    duration_ms: int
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
