"""List prices, and what a call costs at them."""

from datetime import UTC, datetime

from eyas.conversations.outcome import Usage
from eyas.providers.catalog.table import Rate, entry
from eyas.providers.catalog.version import PRICED_PROVIDERS
from eyas.providers.models import Price


def price_of(provider_id: str, model_id: str, prompt_tokens: int = 0, now: datetime | None = None) -> Price | None:
    """`prompt_tokens` is the whole prompt of one call, its cached part included."""
    found = entry(provider_id, model_id) if provider_id in PRICED_PROVIDERS else None
    if found is None:
        return None
    moment = now.astimezone(UTC) if now else datetime.now(UTC)
    return next((price_at(rate) for rate in reversed(found.rates) if _applies(rate, prompt_tokens, moment)), None)


def price_at(rate: Rate) -> Price:
    return Price(rate.input, rate.output, rate.cache_read, rate.cache_write)


def cost_of(price: Price, usage: Usage) -> float:
    """In US dollars. Reasoning is part of the output count."""
    read = price.input if price.cache_read is None else price.cache_read
    write = price.input if price.cache_write is None else price.cache_write
    return (
        usage.input_tokens * price.input
        + usage.output_tokens * price.output
        + usage.cache_read_tokens * read
        + usage.cache_write_tokens * write
    ) / 1_000_000


def _applies(rate: Rate, prompt_tokens: int, moment: datetime) -> bool:
    if (rate.above is not None and prompt_tokens <= rate.above) or (rate.since and moment.date() < rate.since):
        return False
    if rate.hours is None:
        return True
    start, end = rate.hours
    return start <= moment.time() < end if start < end else not end <= moment.time() < start
