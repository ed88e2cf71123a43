"""Calls a model: waits for its provider to have room, loads it if it is embedded, and retries passing failures."""

from typing import Protocol

import trio

from actors.context import Context
from actors.embedded import borrowed
from eyas.conversations.outcome import Notice, StopReason
from eyas.providers.call import stream_answer
from eyas.providers.embedded.reports import Progress
from eyas.providers.events import Answering, Event
from eyas.providers.failures import MAX_ATTEMPTS, ProviderError, retry_wait
from eyas.providers.registry import EMBEDDED, Endpoint
from eyas.providers.request import ModelRequest


class Listener(Protocol):
    @property
    def has_output(self) -> bool: ...

    def emit(self, events: list[Event]) -> None: ...

    def note(self, notice: Notice) -> None: ...

    def progress(self, notice: Notice) -> None: ...

    def waiting(self, waiting: bool) -> None: ...


async def call_model(context: Context, provider_id: str, request: ModelRequest, listener: Listener) -> StopReason:
    """Once something has been shown there is no second attempt. Raises ProviderError."""
    attempts = 0
    while True:
        attempts += 1
        try:
            return await _in_slot(context, provider_id, request, listener)
        except ProviderError as error:
            if listener.has_output or (wait := retry_wait(error, attempts)) is None:
                raise
            retry = {"attempt": attempts + 1, "maxAttempts": MAX_ATTEMPTS, "waitMs": round(wait * 1000)}
            listener.note({"code": "retrying", "kind": error.kind, **retry})
        await trio.sleep(wait)


async def _in_slot(context: Context, provider_id: str, request: ModelRequest, listener: Listener) -> StopReason:
    slots = context.providers.slots[provider_id]
    try:
        slots.acquire_nowait()
    except trio.WouldBlock:
        listener.progress({"code": "provider_busy", "provider": provider_id})
        listener.waiting(True)
        await slots.acquire()
        listener.waiting(False)
    try:
        return await _attempt(context, provider_id, request, listener)
    finally:
        slots.release()


async def _attempt(context: Context, provider_id: str, request: ModelRequest, listener: Listener) -> StopReason:
    entry = context.providers.directory.entry(provider_id)
    if not entry.active:
        raise ProviderError("rejected", "model_binding_unavailable", "The provider was switched off meanwhile.")
    if provider_id != EMBEDDED:
        return await stream_answer(context.http, context.pacer, entry.endpoint, request, listener.emit)

    def on_progress(step: Progress) -> None:
        sizes = {"doneBytes": step.done_bytes, "totalBytes": step.total_bytes}
        listener.progress({"code": f"embedded_{step.phase}", "model": step.model, **sizes})

    async with borrowed(context.embedded, on_progress) as loaded:
        if loaded.instead_of:
            listener.note({"code": "embedded_fallback", "model": loaded.model, "wanted": loaded.instead_of})
            listener.emit([Answering(loaded.model)])
        endpoint = Endpoint(entry.provider, loaded.base_url, loaded.api_key)
        return await stream_answer(context.http, context.pacer, endpoint, request, listener.emit)
