"""Reads the prices of genai-prices (MIT). Importing it costs 18 MiB, so the daemon never does."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import cache

from genai_prices import types
from genai_prices.data import providers

from eyas.providers.catalog.table import Rate, spellings

_PROVIDERS = {provider.id: provider for provider in providers}


@cache
def priced_ids(provider: str) -> dict[str, types.ModelInfo]:
    """Its models by the ids that it names exactly. Its prefix rules would give a price to models it does not know."""
    models = _PROVIDERS[provider].models
    named = {name.lower(): model for model in models for name in _exact_names(model.match)}
    return named | {model.id.lower(): model for model in models if model.is_match(model.id)}


def model_for(provider: str, model_id: str) -> types.ModelInfo | None:
    """A snapshot counts as its model only where the library's own rules agree."""
    known = priced_ids(provider)
    if model_id.lower() in known:
        return known[model_id.lower()]
    return next((known[key] for key in spellings(model_id) if key in known and known[key].is_match(model_id)), None)


def _exact_names(clause: object) -> Iterator[str]:
    if isinstance(clause, types.ClauseEquals):
        yield clause.equals
    elif isinstance(clause, types.ClauseOr):
        for part in clause.or_:
            yield from _exact_names(part)


def rates(model: types.ModelInfo, today: date) -> tuple[Rate, ...]:
    """Today's price and the announced ones. Empty unless both input and output have one."""
    steps = model.prices if isinstance(model.prices, list) else [types.ConditionalPrice(prices=model.prices)]
    found: list[Rate] = []
    for step in steps:
        since = hours = None
        if isinstance(step.constraint, types.TimeOfDateConstraint):
            hours = step.constraint.start_time.replace(tzinfo=None), step.constraint.end_time.replace(tzinfo=None)
        elif step.constraint and step.constraint.start_date > today:
            since = step.constraint.start_date
        else:
            found.clear()
        prices = step.prices
        parts = prices.input_mtok, prices.output_mtok, prices.cache_read_mtok, prices.cache_write_mtok
        starts = {tier.start for part in parts if isinstance(part, types.TieredPrices) for tier in part.tiers}
        for above in (None, *sorted(starts)):
            input_, output, read, write = (_dollars(part, above) for part in parts)
            if input_ and output:
                found.append(Rate(input_, output, read, write, above, since, hours))
    return tuple(found) if found and not (found[0].since or found[0].hours) else ()


def _dollars(price: Decimal | types.TieredPrices | None, above: int | None) -> float | None:
    if isinstance(price, types.TieredPrices):
        reached = [tier.price for tier in price.tiers if above is not None and tier.start <= above]
        price = reached[-1] if reached else price.base
    return None if price is None else round(float(price), 8)
