"""What a turn counts for against a limit on cost. One whose cost is unknown must not count as free."""

from actors.context import Context
from eyas.conversations.outcome import TurnMeta, Usage
from eyas.providers.catalog import cost_of
from eyas.routing.calls import counted_price, price_for

# For a round trip whose usage was not reported.
TYPICAL_PROMPT, TYPICAL_ANSWER = 10_000, 1000


def charge_of(context: Context, meta: TurnMeta) -> float:
    if meta.cost is not None:
        return meta.cost.usd
    model, price, is_own = meta.answered_by, None, False
    if model.provider_id in context.directory.entries:
        price, is_own = price_for(model, 0, context.directory, context.config), context.is_own(model)
    if (price := counted_price(price, is_own=is_own)) is None:
        return 0.0
    # A turn that is running reads as interrupted, and its last round trip may have used nothing.
    steps = max(0, meta.steps - (meta.outcome in ("interrupted", "failed")))
    return cost_of(price, meta.usage or Usage(steps * TYPICAL_PROMPT, steps * TYPICAL_ANSWER))
