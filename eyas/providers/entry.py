"""One provider with its settings, key and models."""

import functools
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from eyas.providers.catalog import built_in_models, catalog_row
from eyas.providers.models import Model, ModelFacts
from eyas.providers.reasoning import Reasoning
from eyas.providers.registry import EMBEDDED, Endpoint, Provider, default_model_id
from eyas.providers.settings import AddedEndpoint, ProviderSettings

CLIS_AT_ONCE = 8
# Until a CLI has listed its models.
CLI_WINDOWS = {"claude-code": 200_000, "grok-cli": 500_000, "kimi-cli": 256_000, "opencode": 200_000}


class Entry(Struct, frozen=True):
    provider: Provider
    settings: ProviderSettings
    api_key: str | None
    listed: Mapping[str, Model]

    def __repr__(self) -> str:
        return f"Entry({self.provider.id})"

    @staticmethod
    def added_provider(provider_id: str, added: AddedEndpoint) -> Provider:
        return Provider(provider_id, added.name, added.base_url, added.protocol)

    @property
    def models(self) -> Mapping[str, Model]:
        """Until the provider has been asked, those that it is known for."""
        return self.listed or (
            _cli_default(self.provider) if self.provider.kind == "cli" else _built_in(self.provider.id)
        )

    @property
    def enabled(self) -> bool:
        return self.provider.id == EMBEDDED if self.settings.enabled is None else self.settings.enabled

    @property
    def needs_key(self) -> bool:
        """A gateway of the user's own may well need none."""
        return self.provider.needs_key and self.settings.base_url is None and self.settings.added is None

    @property
    def lacks_key(self) -> bool:
        return self.api_key is None and self.needs_key

    @property
    def active(self) -> bool:
        return self.enabled and not self.lacks_key

    @property
    def endpoint(self) -> Endpoint:
        return Endpoint(self.provider, self.settings.base_url or self.provider.base_url, self.api_key)

    @property
    def max_concurrent(self) -> int | None:
        usual = CLIS_AT_ONCE if self.provider.kind == "cli" else 1 if self.provider.id == EMBEDDED else None
        return self.settings.max_concurrent or usual

    def facts(self, model_id: str) -> ModelFacts:
        return _facts(
            self.provider.id, self.provider.protocol == "anthropic", self.models.get(model_id) or Model(model_id)
        )


@functools.cache
def _built_in(provider_id: str) -> Mapping[str, Model]:
    return {model_id: Model(model_id) for model_id in built_in_models(provider_id)}


def _cli_default(provider: Provider) -> Mapping[str, Model]:
    facts = ModelFacts(name=f"{provider.name} (Default)", context_window=CLI_WINDOWS[provider.id], supports_tools=True)
    return {(name := default_model_id(provider.id)): Model(name, facts)}


@functools.lru_cache(maxsize=256)
def _facts(provider_id: str, reports_exact_levels: bool, model: Model) -> ModelFacts:
    """The user's corrections, over what the provider reports, over the catalog."""
    if (row := catalog_row(provider_id, model.id)) is None:
        return model.overrides.over(model.reported)
    reasoning = _reasoning(model.reported.reasoning, row.facts.reasoning, reports_exact_levels)
    return model.overrides.over(replace(model.reported.over(row.facts), reasoning=reasoning))


def _reasoning(reported: Reasoning | None, known: Reasoning | None, reports_exact_levels: bool) -> Reasoning | None:
    """Most lists only say whether a model reasons. None tells its default, or whether it can be switched off."""
    if reported is None or known is None or not reported.levels:
        return reported or known
    if not reports_exact_levels:
        return known
    off = tuple(level for level in known.levels if level == "none")
    levels = off + tuple(level for level in reported.levels if level != "none")
    return replace(known, levels=levels, control=reported.control, source="provider", verified=None)
