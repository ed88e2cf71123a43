"""One attempt at one model call, over any wire protocol."""

from collections.abc import Callable

import trio

from eyas.conversations.blocks import Image
from eyas.conversations.outcome import Notice, StopReason, Usage
from eyas.providers.events import Event
from eyas.providers.failures import ProviderError
from eyas.providers.http.client import HttpClient
from eyas.providers.models import ModelFacts
from eyas.providers.pacing import Pacer
from eyas.providers.registry import Endpoint
from eyas.providers.request import ModelRequest, PromptMessage
from eyas.providers.wire import adapter_for
from eyas.providers.wire.adapter import Adapter
from eyas.providers.wire.stops import StopSequences

LISTING_TIMEOUT = 30.0
# How long the body's end may trail the last event before the connection is given up for reuse.
END_OF_BODY_TIMEOUT = 0.05
# Usage comes last. This is how long it is waited for after a stop sequence, while the model writes on unseen.
USAGE_TIMEOUT = 0.5
MAX_AMENDMENTS = 3


class _Refused(Exception):
    """Turned down before a word was said, so a changed request can still take its place."""

    def __init__(self, error: ProviderError) -> None:
        self.error = error


async def stream_answer(
    http: HttpClient,
    pacer: Pacer,
    endpoint: Endpoint,
    request: ModelRequest,
    emit: Callable[[list[Event]], None],
) -> StopReason:
    """`emit` hears of every read, even one with no events. Raises ProviderError."""
    adapter = adapter_for(endpoint)
    pacer.count(+1)
    try:
        request = await adapter.prepared(http, request)
        for _ in range(MAX_AMENDMENTS):
            try:
                return await _stream(http, pacer, adapter, request, emit)
            except _Refused as refused:
                amended = await adapter.amended(http, request, refused.error)
                if amended == request:
                    raise
                request = amended
        return await _stream(http, pacer, adapter, request, emit)
    except _Refused as refused:
        raise refused.error.without(endpoint.api_key) from None
    except ProviderError as error:
        error.without(endpoint.api_key)
        raise
    finally:
        pacer.count(-1)


async def _stream(
    http: HttpClient, pacer: Pacer, adapter: Adapter, request: ModelRequest, emit: Callable[[list[Event]], None]
) -> StopReason:
    reader, stops = adapter.reader(request.model), StopSequences(request.stop_sequences)
    speaking = False
    try:
        async with http.open(adapter.request(request)) as response:
            while not (reader.over or stops.reached) and (data := await response.read()):
                emit(stops.filter(events := reader.feed(data)))
                # The first token is never held back.
                speaking = speaking or _says_something(events)
                if speaking and not reader.over:
                    await pacer.pause(len(data))
            if stops.reached:
                with trio.move_on_after(USAGE_TIMEOUT):
                    while not reader.over and (data := await response.read()):
                        emit(stops.filter(reader.feed(data)))
            if reader.over and reader.error is None:
                with trio.move_on_after(END_OF_BODY_TIMEOUT):
                    await response.read()
    except ProviderError as error:
        if not reader.over:
            reader.error = error
    emit(stops.filter(events := reader.finish()) + stops.flush())
    if stops.reached:
        return "stop_sequence"
    if reader.error is None:
        return reader.stop_reason or "end_turn"
    if reader.error.kind == "rejected" and not (speaking or _says_something(events)):
        raise _Refused(reader.error)
    raise reader.error


def _says_something(events: list[Event]) -> bool:
    return any(type(event) is not Usage for event in events)


def images_not_taken(endpoint: Endpoint, messages: list[PromptMessage]) -> list[Notice]:
    """The adapter sends a note in place of each, and the user should know that."""
    takes = adapter_for(endpoint).takes
    count = sum(type(block) is Image and not takes(block) for message in messages for block in message.blocks)
    return [{"code": "images_not_taken", "count": count}] if count else []


async def list_models(http: HttpClient, endpoint: Endpoint) -> dict[str, ModelFacts]:
    """The chat models on offer. Raises ProviderError."""
    try:
        with trio.move_on_after(LISTING_TIMEOUT):
            return await adapter_for(endpoint).list_models(http)
    except ProviderError as error:
        if error.status in (404, 405):
            raise ProviderError("rejected", "no_model_list", error.without(endpoint.api_key).detail) from None
        raise error.without(endpoint.api_key) from None
    raise ProviderError("timeout", "provider_timeout", f"No model list within {LISTING_TIMEOUT:.0f} s.")
