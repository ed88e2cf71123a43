"""Providers, their models and keys, and the default model."""

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from actors.context import Context
from actors.refresh import refresh_if_connected, refresh_models
from eyas.isolation import sandbox
from eyas.providers import views
from eyas.providers.entry import Entry
from eyas.providers.models import ModelPatch, ModelRef
from eyas.providers.settings import NewEndpoint, ProviderPatch
from eyas.providers.views import FileSandbox, ModelView, ProviderDetail, ProviderView
from eyas.record import Record
from eyas.security.access import Caller
from eyas.store import settings
from eyas.store.providers import key_name
from web.routes import Area, Done

area = Area()

ONE = "/model/providers/<provider_id>"


class Providers(Record, frozen=True):
    providers: list[ProviderView]


class Models(Record, frozen=True):
    models: list[ModelView]


class Refreshed(Models, frozen=True):
    """Of the models, the ids of those that are no longer offered, and of those that are offered again."""

    missing: list[str]
    restored: list[str]


class Defaults(Record, frozen=True):
    """The model that a new conversation starts on: the Standard tier's, else an admin's choice, else the first."""

    provider_id: str | None
    model_id: str | None


class DefaultChoice(Record, frozen=True):
    provider_id: str
    # Without one, the provider's first that is switched on. A CLI's first is its own default.
    model_id: str | UnsetType = UNSET


class Secret(Record, frozen=True):
    name: str
    # Null for the key of the web search.
    provider_id: str | None
    updated_at: str


class Secrets(Record, frozen=True):
    secrets: list[Secret]


@area.route("GET", "/model/providers", "lists", is_packed=True)
async def list_providers(context: Context, caller: Caller) -> Providers:
    """All providers, switched on or not."""
    sandboxed = await _file_sandbox(context)
    return Providers([_view(context, caller, entry, sandboxed) for entry in context.directory.entries.values()])


@area.route("POST", "/model/providers", "admin", status=201)
async def add_provider(context: Context, caller: Caller, body: NewEndpoint) -> ProviderDetail:
    """Add an endpoint that speaks one of the five protocols. It starts switched on; refresh its models next."""
    directory = await context.providers.change(lambda old: old.with_endpoint(body))
    return await get_provider(context, caller, [*directory.entries][-1])


@area.route("GET", ONE, "lists")
async def get_provider(context: Context, caller: Caller, provider_id: str) -> ProviderDetail:
    """One provider with its models."""
    sandboxed = await _file_sandbox(context)
    view = _view(context, caller, context.directory.entry(provider_id), sandboxed)
    return views.provider_detail(view, context.directory, context.config)


@area.route("PATCH", ONE, "admin")
async def change_provider(context: Context, caller: Caller, provider_id: str, body: ProviderPatch) -> ProviderDetail:
    """Change a provider. A new origin clears the stored key, unless a key is sent with it."""
    before = context.directory.entry(provider_id)
    directory = await context.providers.change(lambda old: old.with_settings(provider_id, body))
    await refresh_if_connected(context, before, directory.entry(provider_id))
    return await get_provider(context, caller, provider_id)


@area.route("DELETE", ONE, "admin")
async def remove_provider(context: Context, provider_id: str) -> Done:
    """Remove an added endpoint with its key."""
    await context.providers.change(lambda old: old.without_endpoint(provider_id))
    return Done()


@area.route("POST", f"{ONE}/models/refresh", "admin")
async def refresh_provider(context: Context, caller: Caller, provider_id: str) -> Refreshed:
    """Ask the provider for its models. On failure: 502, and nothing changes."""
    before = context.directory.entry(provider_id)
    await refresh_models(context, before)
    models = (await get_provider(context, caller, provider_id)).models
    were_missing = {model.id for model in before.models.values() if model.missing}
    restored = [model.id for model in models if model.id in were_missing and not model.missing]
    return Refreshed(models, [model.id for model in models if model.missing], restored)


@area.route("PATCH", f"{ONE}/models/<text:model_id>", "admin")
async def change_model(context: Context, provider_id: str, model_id: str, body: ModelPatch) -> ModelView:
    """Switch a model on or off, or correct what is known of it."""
    ref = ModelRef(provider_id, model_id)
    return views.model_view(ref, await context.providers.change(lambda old: old.with_model(ref, body)), context.config)


@area.route("GET", "/model/models", "lists")
async def list_usable_models(context: Context) -> Models:
    """The models that can answer now."""
    return Models(
        [views.model_view(ref, context.directory, context.config) for ref in context.directory.usable_models()]
    )


@area.route("GET", "/model/defaults", "lists")
async def get_defaults(context: Context) -> Defaults:
    """The default model."""
    model = context.directory.default_model()
    return Defaults(model.provider_id, model.model_id) if model else Defaults(None, None)


@area.route("PUT", "/model/defaults", "admin")
async def set_defaults(context: Context, body: DefaultChoice) -> Defaults:
    """Set the default model for where the Standard tier has none. Conversations that have begun keep theirs."""
    await context.providers.change(lambda old: old.with_default(old.find(body.provider_id, body.model_id or None)))
    return await get_defaults(context)


@area.route("GET", "/secrets", "admin")
async def list_secrets(context: Context) -> Secrets:
    """The stored keys, without their values. A key is replaced or removed through its provider."""
    times = await context.store.read(settings.secret_times)
    names = {key_name(provider_id): provider_id for provider_id in context.directory.entries}
    return Secrets([Secret(name, names.get(name), updated_at) for name, updated_at in sorted(times.items())])


async def _file_sandbox(context: Context) -> FileSandbox:
    found = await sandbox.status()
    return FileSandbox(found.status, found.reason, context.config.security.cli_sandbox)


def _view(context: Context, caller: Caller, entry: Entry, sandboxed: FileSandbox) -> ProviderView:
    """An address may name an inner host, or hold a token in its path."""
    auth_failed = context.refused_keys.get(entry.provider.id) == entry.endpoint
    view = views.provider_view(entry, sandboxed, auth_failed=auth_failed)
    return view if caller.may("admin") else replace(view, base_url="", default_base_url="")
