"""What a turn counts for against a limit on cost. One whose cost is unknown must not count as free."""

from actors.context import Context
from eyas.conversations.outcome import TurnMeta, Usage
from eyas.providers.catalog import cost_of
from eyas.providers.models import Price
from eyas.routing.calls import price_for

# For a hosted model that has none.
TYPICAL_PRICE = Price(input=3, output=15, cache_read=0.3)
# For a round trip whose usage was not reported.
TYPICAL_PROMPT, TYPICAL_ANSWER = 10_000, 1000


def charge_of(context: Context, meta: TurnMeta) -> float:
    if meta.cost is not None:
        return meta.cost.usd
    model, price = meta.answered_by, None
    if model.provider_id in context.directory.entries:
        price = price_for(model, 0, context.directory, context.config)
        if price is None and context.is_own(model):
            return 0.0
    # A turn that is running reads as interrupted, and its last round trip may have used nothing.
    steps = max(0, meta.steps - (meta.outcome in ("interrupted", "failed")))
    return cost_of(price or TYPICAL_PRICE, meta.usage or Usage(steps * TYPICAL_PROMPT, steps * TYPICAL_ANSWER))
