"""Providers and models as the API shows them. A key is never part of one."""

from typing import Literal

from msgspec.structs import asdict

from eyas.config import Config
from eyas.providers.catalog import catalog_row
from eyas.providers.directory import Directory
from eyas.providers.entry import Entry
from eyas.providers.models import ModelRef, Price
from eyas.providers.reasoning import Reasoning
from eyas.providers.registry import Kind
from eyas.providers.settings import Protocol
from eyas.record import Record
from eyas.routing.calls import price_for


class CatalogSource(Record, frozen=True):
    source: str
    date: str


class ModelView(Record, frozen=True):
    id: str
    provider_id: str
    real_model_id: str
    name: str
    enabled: bool
    missing: bool
    context_window: int | None
    max_output_tokens: int | None
    supports_tools: bool | None
    supports_images: bool | None
    reasoning: Reasoning | None
    price: Price | None
    catalog: CatalogSource | None


class FileSandbox(Record, frozen=True):
    status: Literal["active", "unavailable"]
    reason: str | None
    mode: Literal["auto", "required"]


class ProviderView(Record, frozen=True):
    id: str
    name: str
    kind: Kind
    protocol: Protocol
    # A user added it, and may remove it.
    custom: bool
    enabled: bool
    # Enabled, and with a key where it needs one.
    active: bool
    needs_key: bool
    has_api_key: bool
    # Its last answer was that the key is no good.
    auth_failed: bool
    base_url: str
    default_base_url: str
    max_concurrent: int | None
    # Until it has been asked, a provider offers only the models that it is known for.
    models_listed: bool
    model_count: int
    enabled_model_count: int
    # Null but for a CLI.
    file_sandbox: FileSandbox | None


class ProviderDetail(ProviderView, frozen=True):
    models: list[ModelView]


def model_view(ref: ModelRef, directory: Directory, config: Config) -> ModelView:
    model, facts = directory.entry(ref.provider_id).models[ref.model_id], directory.facts(ref)
    row = catalog_row(ref.provider_id, ref.model_id)
    return ModelView(
        id=model.id,
        provider_id=ref.provider_id,
        real_model_id=facts.runs or model.id,
        name=facts.name or model.id,
        enabled=model.enabled,
        missing=model.missing,
        context_window=facts.context_window,
        max_output_tokens=facts.max_output_tokens,
        supports_tools=facts.supports_tools,
        supports_images=facts.supports_images,
        reasoning=facts.reasoning,
        price=price_for(ref, 0, directory, config),
        catalog=CatalogSource(row.source, row.date) if row else None,
    )


def provider_view(entry: Entry, sandbox: FileSandbox, *, auth_failed: bool) -> ProviderView:
    return ProviderView(
        id=entry.provider.id,
        name=entry.provider.name,
        kind=entry.provider.kind,
        protocol=entry.provider.protocol,
        custom=entry.settings.added is not None,
        enabled=entry.enabled,
        active=entry.active,
        needs_key=entry.needs_key,
        has_api_key=entry.api_key is not None,
        auth_failed=auth_failed,
        base_url=entry.endpoint.base_url,
        default_base_url=entry.provider.base_url,
        max_concurrent=entry.max_concurrent,
        models_listed=bool(entry.listed),
        model_count=len(entry.models),
        enabled_model_count=sum(model.enabled for model in entry.models.values()),
        file_sandbox=sandbox if entry.provider.kind == "cli" else None,
    )


def provider_detail(view: ProviderView, directory: Directory, config: Config) -> ProviderDetail:
    models = [model_view(ModelRef(view.id, name), directory, config) for name in directory.entry(view.id).models]
    return ProviderDetail(**asdict(view), models=models)
