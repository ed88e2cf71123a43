"""Providers, their models and the default model."""

from actors.context import Context
from actors.refresh import refresh_models
from eyas.providers.models import ModelPatch, ModelRef
from eyas.providers.settings import ProviderPatch
from eyas.providers.views import (
    ModelView,
    ProviderDetail,
    ProviderView,
    model_view,
    provider_detail,
    provider_view,
)
from eyas.record import Record
from web.routes import Area

area = Area("providers")


class Providers(Record, frozen=True):
    providers: list[ProviderView]


class Models(Record, frozen=True):
    models: list[ModelView]


class Refreshed(Models, frozen=True):
    """Of the models, the ids of those that are no longer offered, and of those that are offered again."""

    missing: list[str]
    restored: list[str]


class Defaults(Record, frozen=True):
    """The model that a new conversation starts on, whether an admin set it or EYAS had to choose."""

    provider_id: str | None
    model_id: str | None


@area.route("GET", "/model/providers", "signed_in")
async def list_providers(context: Context) -> Providers:
    """All providers, switched on or not."""
    return Providers([provider_view(entry) for entry in context.providers.directory.entries.values()])


@area.route("GET", "/model/providers/<provider_id>", "signed_in")
async def get_provider(context: Context, provider_id: str) -> ProviderDetail:
    """One provider with its models."""
    return provider_detail(context.providers.directory.entry(provider_id))


@area.route("PATCH", "/model/providers/<provider_id>", "admin")
async def change_provider(context: Context, provider_id: str, body: ProviderPatch) -> ProviderDetail:
    """Change a provider. A new origin clears the stored key, unless a key is sent with it."""
    directory = await context.providers.change(lambda old: old.with_settings(provider_id, body))
    return provider_detail(directory.entry(provider_id))


@area.route("POST", "/model/providers/<provider_id>/models/refresh", "admin")
async def refresh_provider(context: Context, provider_id: str) -> Refreshed:
    """Ask the provider for its models. On failure: 502, and nothing changes."""
    before = context.providers.directory.entry(provider_id)
    after = await refresh_models(context, before)
    return Refreshed(
        models=provider_detail(after).models,
        missing=[model.id for model in after.models.values() if model.missing],
        restored=[model.id for model in before.models.values() if model.missing and not after.models[model.id].missing],
    )


@area.route("PATCH", "/model/providers/<provider_id>/models/<text:model_id>", "admin")
async def change_model(context: Context, provider_id: str, model_id: str, body: ModelPatch) -> ModelView:
    """Switch a model on or off, or correct what is known of it."""
    directory = await context.providers.change(lambda old: old.with_model(ModelRef(provider_id, model_id), body))
    return model_view(directory.entry(provider_id), directory.entry(provider_id).models[model_id])


@area.route("GET", "/model/models", "signed_in")
async def list_usable_models(context: Context) -> Models:
    """The models that can answer now."""
    entries = [entry for entry in context.providers.directory.entries.values() if entry.active]
    return Models([model_view(entry, model) for entry in entries for model in entry.models.values() if model.enabled])


@area.route("GET", "/model/defaults", "signed_in")
async def get_defaults(context: Context) -> Defaults:
    """The default model."""
    model = context.providers.directory.default_model()
    return Defaults(model.provider_id, model.model_id) if model else Defaults(None, None)


@area.route("PUT", "/model/defaults", "admin")
async def set_defaults(context: Context, body: ModelRef) -> Defaults:
    """Set the default model. Conversations that have begun keep theirs."""
    await context.providers.change(lambda old: old.with_default(body))
    return Defaults(body.provider_id, body.model_id)
