"""A model's facts, with where they come from."""

from functools import lru_cache

from msgspec.structs import replace

from eyas.providers.catalog.prices import price_at
from eyas.providers.catalog.table import entry, table
from eyas.providers.models import ModelFacts
from eyas.record import Record


class CatalogRow(Record, frozen=True):
    facts: ModelFacts
    source: str
    # Of its oldest source.
    date: str


@lru_cache(maxsize=2048)
def catalog_row(provider_id: str, model_id: str) -> CatalogRow | None:
    """A price that depends on the prompt's size or on the time is not among the facts: `price_of` has it."""
    found = entry(provider_id, model_id)
    if found is None:
        return None
    sources = [table().sources[letter] for letter in found.sources]
    date = min(source.date for source in sources)
    facts = ModelFacts(
        name=found.name,
        context_window=found.context_window,
        max_output_tokens=found.max_output_tokens,
        supports_tools=found.supports_tools,
        supports_images=found.supports_images,
        supports_temperature=found.supports_temperature,
        reasoning=replace(found.reasoning, source="catalog", verified=date) if found.reasoning else None,
        price=price_at(found.rates[0]) if len(found.rates) == 1 else None,
    )
    return CatalogRow(facts, ", ".join(source.name for source in sources), date)


def built_in_models(provider_id: str) -> list[str]:
    """The ids offered before a first refresh, the default first."""
    return list(table().built_in.get(provider_id, ()))
