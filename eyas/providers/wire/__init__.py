"""One adapter per wire protocol."""

from eyas.providers.registry import Endpoint, Protocol
from eyas.providers.wire.adapter import Adapter
from eyas.providers.wire.chat import ChatCompletions

_ADAPTERS: dict[Protocol, type[Adapter]] = {"chat": ChatCompletions}


def adapter_for(endpoint: Endpoint) -> Adapter:
    return _ADAPTERS[endpoint.provider.protocol](endpoint)
