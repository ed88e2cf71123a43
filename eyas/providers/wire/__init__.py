"""One adapter per wire protocol."""

import functools
from importlib import import_module

from eyas.providers.registry import Endpoint
from eyas.providers.settings import Protocol
from eyas.providers.wire.adapter import Adapter

_CLASSES: dict[Protocol, str] = {
    "chat": "ChatCompletions",
    "responses": "Responses",
    "anthropic": "AnthropicMessages",
    "gemini": "Gemini",
    "ollama": "Ollama",
}


def adapter_for(endpoint: Endpoint) -> Adapter:
    return _load(endpoint.provider.protocol)(endpoint)


@functools.cache
def _load(protocol: Protocol) -> type[Adapter]:
    """On first use, so that a start does not pay for the protocols that nobody speaks."""
    adapter: type[Adapter] = getattr(import_module(f"{__name__}.{protocol}"), _CLASSES[protocol])
    return adapter
