"""Model refreshes, each a supervised job. On any failure the stored list stays as it was."""

from contextlib import suppress
from functools import partial

import trio

from actors.context import Context
from actors.jobs import job_spec, run_job
from actors.runtime import ChildSpec, Reply
from eyas.errors import Refusal
from eyas.providers.call import list_models
from eyas.providers.directory import Directory
from eyas.providers.entry import Entry
from eyas.providers.failures import ProviderError
from eyas.providers.models import ModelFacts
from eyas.providers.registry import EMBEDDED

# Their lists hold what EYAS needs to call a model well, so they are read without being asked for.
READ_WHEN_CONNECTED = ("anthropic", "ollama")
READ_AT_START = ("ollama",)
WAIT_WHEN_CONNECTED = 5.0


async def refresh_models(context: Context, entry: Entry) -> None:
    if not entry.enabled:
        raise Refusal(409, "provider_disabled", "Switch the provider on first. Until then it is not contacted.")
    if entry.provider.id != EMBEDDED:
        await run_job(context.jobs, f"refresh/{entry.provider.id}", partial(_refresh, context, entry))


async def refresh_if_connected(context: Context, before: Entry, after: Entry) -> None:
    is_new = not before.active or before.endpoint != after.endpoint
    if after.provider.kind == "cli" and (is_new or not after.active):
        context.clis.forget(after.provider.id)
    if after.active and is_new and (after.provider.id in READ_WHEN_CONNECTED or after.provider.kind == "cli"):
        with trio.move_on_after(WAIT_WHEN_CONNECTED), suppress(Refusal):
            await refresh_models(context, after)


def refreshes_at_start(context: Context) -> list[ChildSpec]:
    active = [entry for entry in context.directory.entries.values() if entry.active]
    entries = [entry for entry in active if entry.provider.id in READ_AT_START or entry.provider.kind == "cli"]
    return [job_spec(f"refresh/{entry.provider.id}", partial(_refresh, context, entry), Reply()) for entry in entries]


async def _refresh(context: Context, entry: Entry) -> None:
    provider_id = entry.provider.id
    try:
        if entry.lacks_key:
            raise ProviderError("auth", "no_key", "No API key is stored.")
        listed = await _list_models(context, entry)
    except ProviderError as error:
        if error.code == "provider_auth":
            context.refused_keys[provider_id] = entry.endpoint
        raise _failure("ModelDiscoveryFailed", error.kind, error.as_turn_error().detail, error.code) from None
    if not listed:
        raise _failure("ModelDiscoveryEmpty", "other", "The provider lists no chat models.")

    def merge(directory: Directory) -> Directory:
        if directory.entry(provider_id).endpoint != entry.endpoint:
            raise _failure("ModelDiscoveryFailed", "aborted", "The provider's address or key was changed meanwhile.")
        return directory.with_listing(provider_id, listed)

    await context.providers.change(merge)


async def _list_models(context: Context, entry: Entry) -> dict[str, ModelFacts]:
    if entry.provider.kind != "cli":
        return await list_models(context.http, entry.endpoint)
    from actors.clis import checking

    return await checking.list_models(context, entry.provider.id)


def _failure(code: str, kind: str, detail: str, failure: str | None = None) -> Refusal:
    message = f"Refresh failed, and the model list was left unchanged. {detail}"
    return Refusal(502, code, message, error=code, kind=kind, detail=detail, failure=failure)
