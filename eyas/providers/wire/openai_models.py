"""The model list in OpenAI's style, with the facts that its imitators add."""

import math
import re
from typing import Any

from msgspec import Struct

from eyas.providers.http.client import HttpClient
from eyas.providers.http.messages import HttpRequest
from eyas.providers.models import ModelFacts, Price
from eyas.providers.reasoning import LADDER, Reasoning
from eyas.providers.registry import Quirks

# The lists mix in models that cannot chat, and seldom say which.
_NOT_FOR_CHAT = re.compile(
    r"embed|rerank|whisper|moderation|dall-e|gpt-image|chatgpt-image|transcribe|realtime|\b(tts|sora)\b"
    r"|^(davinci|babbage)-",
    re.IGNORECASE,
)
_OTHER_TYPES = ("embedding", "embeddings", "image", "video", "audio", "moderation", "rerank", "transcribe")


class _Architecture(Struct):
    input_modalities: list[str] | None = None


class _TopProvider(Struct):
    max_completion_tokens: int | None = None


class _Listed(Struct):
    id: str
    name: str | None = None
    type: str | None = None
    # Each server has its own words for the limits.
    context_length: int | None = None
    context_window: int | None = None
    max_context_length: int | None = None
    max_model_len: int | None = None
    max_completion_tokens: int | None = None
    max_output_length: int | None = None
    input_modalities: list[str] | None = None
    architecture: _Architecture | str | None = None
    top_provider: _TopProvider | None = None
    supported_parameters: list[str] | None = None
    capabilities: Any = None
    pricing: Any = None

    @property
    def chats(self) -> bool:
        other = self.type in _OTHER_TYPES or self._can("completion_chat") is False
        return not other and not _NOT_FOR_CHAT.search(self.id)

    def facts(self, quirks: Quirks) -> ModelFacts:
        architecture = self.architecture if isinstance(self.architecture, _Architecture) else self
        inputs, parameters = architecture.input_modalities, self.supported_parameters
        windows = (self.context_length, self.context_window, self.max_context_length, self.max_model_len)
        reasoning = None
        if quirks.effort_field == "reasoning" and parameters is not None:
            reasoning = Reasoning(LADDER[1:] if "reasoning" in parameters else ())
        return ModelFacts(
            name=self.name,
            context_window=next(filter(None, windows), None),
            max_output_tokens=(self.top_provider or self).max_completion_tokens or self.max_output_length,
            supports_tools=self._can("function_calling") if parameters is None else "tools" in parameters,
            supports_images=self._can("vision") if inputs is None else "image" in inputs,
            supports_temperature=None if parameters is None else "temperature" in parameters,
            reasoning=reasoning,
            price=_price(self.pricing) if quirks.lists_prices and isinstance(self.pricing, dict) else None,
        )

    def _can(self, capability: str) -> bool | None:
        value = self.capabilities.get(capability) if isinstance(self.capabilities, dict) else None
        return value if isinstance(value, bool) else None


class _Listing(Struct):
    data: list[_Listed] | None


async def list_openai_models(http: HttpClient, request: HttpRequest, quirks: Quirks) -> dict[str, ModelFacts]:
    shape: Any = _Listing | list[_Listed]
    listing = await http.json(request, shape)
    rows: list[_Listed] = listing if isinstance(listing, list) else listing.data or []
    return {row.id: row.facts(quirks) for row in rows if row.chats}


def _price(pricing: dict[str, Any]) -> Price | None:
    prompt, completion, read, written = (
        _per_million(pricing.get(key)) for key in ("prompt", "completion", "input_cache_read", "input_cache_write")
    )
    return None if prompt is None or completion is None else Price(prompt, completion, read, written)


def _per_million(per_token: Any) -> float | None:
    """A router that picks the model for each request lists -1."""
    try:
        dollars = round(float(per_token) * 1e6, 9)
    except (TypeError, ValueError):
        return None
    return dollars if 0 <= dollars < math.inf else None
