"""Every provider with its settings, key and models, as one immutable value. A change makes a new one."""

from collections.abc import Mapping
from typing import Any

from msgspec import UNSET, Struct
from msgspec.structs import replace

from eyas.errors import Refusal, invalid, not_found
from eyas.providers.models import Model, ModelFacts, ModelPatch, ModelRef, merge_listing, patched
from eyas.providers.registry import EMBEDDED, Endpoint, Provider
from eyas.providers.settings import ProviderPatch, ProviderSettings, clean_key, clean_url, origin


class Entry(Struct, frozen=True):
    provider: Provider
    settings: ProviderSettings
    api_key: str | None
    models: Mapping[str, Model]

    def __repr__(self) -> str:
        return f"Entry({self.provider.id})"

    @property
    def enabled(self) -> bool:
        return self.provider.id == EMBEDDED if self.settings.enabled is None else self.settings.enabled

    @property
    def lacks_key(self) -> bool:
        """A gateway of the user's own may well need none."""
        return self.provider.needs_key and self.api_key is None and self.settings.base_url is None

    @property
    def active(self) -> bool:
        return self.enabled and not self.lacks_key

    @property
    def endpoint(self) -> Endpoint:
        return Endpoint(self.provider, self.settings.base_url or self.provider.base_url, self.api_key)

    @property
    def max_concurrent(self) -> int | None:
        return self.settings.max_concurrent or (1 if self.provider.id == EMBEDDED else None)


class Directory(Struct, frozen=True):
    entries: Mapping[str, Entry]
    default: ModelRef | None = None

    def entry(self, provider_id: str) -> Entry:
        if provider_id not in self.entries:
            raise not_found("provider")
        return self.entries[provider_id]

    def usable(self, ref: ModelRef) -> bool:
        entry = self.entries.get(ref.provider_id)
        model = entry.models.get(ref.model_id) if entry and entry.active else None
        return model is not None and model.enabled

    def require(self, ref: ModelRef) -> None:
        if not self.usable(ref):
            raise unavailable(ref)

    def facts(self, ref: ModelRef) -> ModelFacts:
        model = self.entry(ref.provider_id).models.get(ref.model_id)
        return model.facts if model else ModelFacts()

    def default_model(self) -> ModelRef | None:
        if self.default and self.usable(self.default):
            return self.default
        for entry in self.entries.values():
            for model in entry.models.values() if entry.active else ():
                if model.enabled:
                    return ModelRef(entry.provider.id, model.id)
        return None

    def with_default(self, ref: ModelRef) -> "Directory":
        self.require(ref)
        return replace(self, default=ref)

    def with_settings(self, provider_id: str, patch: ProviderPatch) -> "Directory":
        entry = self.entry(provider_id)
        settings, key = entry.settings, entry.api_key
        if provider_id == EMBEDDED and (patch.base_url or patch.api_key):
            raise invalid("baseUrl" if patch.base_url else "apiKey", "The embedded model takes no address or key.")
        if patch.enabled is not UNSET:
            settings = replace(settings, enabled=patch.enabled)
        if patch.max_concurrent is not UNSET:
            settings = replace(settings, max_concurrent=patch.max_concurrent)
        if patch.base_url is not UNSET:
            url = clean_url(patch.base_url) or entry.provider.base_url
            settings = replace(settings, base_url=None if url == entry.provider.base_url else url)
            # Or whoever may edit the address could have the key sent to a server of their own.
            if origin(url) != origin(entry.endpoint.base_url):
                key = None
        if patch.api_key is not UNSET:
            key = clean_key(patch.api_key)
        return self._with(entry, settings=settings, api_key=key)

    def with_model(self, ref: ModelRef, patch: ModelPatch) -> "Directory":
        entry = self.entry(ref.provider_id)
        if ref.model_id not in entry.models:
            raise not_found("model")
        return self._with(entry, models={**entry.models, ref.model_id: patched(entry.models[ref.model_id], patch)})

    def with_listing(self, provider_id: str, listed: Mapping[str, ModelFacts]) -> "Directory":
        entry = self.entry(provider_id)
        return self._with(entry, models=merge_listing(entry.models, listed))

    def _with(self, entry: Entry, **changes: Any) -> "Directory":
        return replace(self, entries={**self.entries, entry.provider.id: replace(entry, **changes)})


def unavailable(ref: ModelRef) -> Refusal:
    message = (
        f"The model {ref.provider_id} / {ref.model_id} is not available: it or its provider is switched off. "
        "Pick another model, or switch it on under Providers."
    )
    return Refusal(400, "model_binding_unavailable", message, provider=ref.provider_id, model=ref.model_id)
