"""One attempt at one model call, over any wire protocol."""

from collections.abc import Callable

import trio

from eyas.conversations.outcome import StopReason
from eyas.providers.events import Event
from eyas.providers.failures import ProviderError
from eyas.providers.http.client import HttpClient
from eyas.providers.models import ModelFacts
from eyas.providers.pacing import Pacer
from eyas.providers.registry import Endpoint
from eyas.providers.request import ModelRequest
from eyas.providers.wire import adapter_for

LISTING_TIMEOUT = 30.0
# How long the body's end may trail the last event before the connection is given up for reuse.
END_OF_BODY_TIMEOUT = 0.05


async def stream_answer(
    http: HttpClient,
    pacer: Pacer,
    endpoint: Endpoint,
    request: ModelRequest,
    emit: Callable[[list[Event]], None],
) -> StopReason:
    """`emit` hears of every read, even one with no events. Raises ProviderError."""
    adapter = adapter_for(endpoint)
    reader = adapter.reader()
    pacer.streams += 1
    try:
        async with http.open(adapter.request(request)) as response:
            speaking = False
            while not reader.over and (data := await response.read()):
                emit(events := reader.feed(data))
                # The first token is never held back.
                speaking = speaking or bool(events)
                if speaking and not reader.over:
                    await pacer.pause(len(data))
            if reader.over and reader.error is None:
                with trio.move_on_after(END_OF_BODY_TIMEOUT):
                    await response.read()
    except ProviderError as error:
        if not reader.over:
            reader.error = error
    finally:
        pacer.streams -= 1
    emit(reader.finish())
    if reader.error is not None:
        raise reader.error.without(endpoint.api_key)
    return reader.stop_reason or "end_turn"


async def list_models(http: HttpClient, endpoint: Endpoint) -> dict[str, ModelFacts]:
    """The chat models on offer. Raises ProviderError."""
    try:
        with trio.move_on_after(LISTING_TIMEOUT):
            return await adapter_for(endpoint).list_models(http)
    except ProviderError as error:
        raise error.without(endpoint.api_key) from None
    raise ProviderError("timeout", "provider_timeout", f"No model list within {LISTING_TIMEOUT:.0f} s.")
