"""Providers and models as the API shows them. A key is never part of one."""

from msgspec.structs import asdict

from eyas.providers.directory import Entry
from eyas.providers.models import Model
from eyas.providers.registry import Kind
from eyas.record import Record


class ModelView(Record, frozen=True):
    id: str
    provider_id: str
    name: str
    enabled: bool
    missing: bool
    context_window: int | None
    max_output_tokens: int | None
    supports_tools: bool | None
    supports_images: bool | None


class ProviderView(Record, frozen=True):
    id: str
    name: str
    kind: Kind
    enabled: bool
    # Enabled, and with a key where it needs one.
    active: bool
    needs_key: bool
    has_api_key: bool
    base_url: str
    default_base_url: str
    max_concurrent: int | None
    model_count: int
    enabled_model_count: int


class ProviderDetail(ProviderView, frozen=True):
    models: list[ModelView]


def model_view(entry: Entry, model: Model) -> ModelView:
    facts = model.facts
    return ModelView(
        id=model.id,
        provider_id=entry.provider.id,
        name=facts.name or model.id,
        enabled=model.enabled,
        missing=model.missing,
        context_window=facts.context_window,
        max_output_tokens=facts.max_output_tokens,
        supports_tools=facts.supports_tools,
        supports_images=facts.supports_images,
    )


def provider_view(entry: Entry) -> ProviderView:
    return ProviderView(
        id=entry.provider.id,
        name=entry.provider.name,
        kind=entry.provider.kind,
        enabled=entry.enabled,
        active=entry.active,
        needs_key=entry.provider.needs_key,
        has_api_key=entry.api_key is not None,
        base_url=entry.endpoint.base_url,
        default_base_url=entry.provider.base_url,
        max_concurrent=entry.max_concurrent,
        model_count=len(entry.models),
        enabled_model_count=sum(model.enabled for model in entry.models.values()),
    )


def provider_detail(entry: Entry) -> ProviderDetail:
    return ProviderDetail(**asdict(provider_view(entry)), models=[model_view(entry, m) for m in entry.models.values()])
