"""Whether a race may start: a sound roster, and an estimate within its cap."""

from eyas.config import Config
from eyas.conversations.outcome import Usage
from eyas.errors import Refusal
from eyas.providers.catalog import cost_of
from eyas.providers.directory import Directory
from eyas.providers.models import ModelRef
from eyas.racing.roster import Roster
from eyas.record import Record
from eyas.routing.calls import price_for

FEWEST, MOST = 2, 5
# What the estimate takes a racer to use. Each round trip sends the prompt and the history again.
ROUND_TRIPS, PROMPT_TOKENS, OUTPUT_TOKENS = 4, 4000, 3000
REVIEW_TOKENS = 500


class RaceOutlook(Record, frozen=True):
    roster: Roster
    # Of the models that have a price. Null if none has.
    estimate_usd: float | None
    unpriced: list[ModelRef]
    # The code with which a message would be refused.
    problem: str | None


def check(roster: Roster, directory: Directory) -> None:
    """An empty one switches God Mode off for all."""
    models = roster.models
    if models and not FEWEST <= len(models) <= MOST:
        raise Refusal(400, "roster_size", f"A roster has {FEWEST} to {MOST} models.", field="models")
    if len(set(models)) < len(models):
        raise Refusal(400, "roster_duplicate", "A model can be in the roster only once.", field="models")
    for model in models:
        directory.require(model)
    if roster.chair not in models and (roster.chair or (models and len(models) % 2 == 0)):
        message = "The chair must be one of the models, and an even number of them needs one."
        raise Refusal(400, "roster_chair", message, field="chair")


def outlook(roster: Roster, history_tokens: int, directory: Directory, config: Config) -> RaceOutlook:
    usable = [model for model in roster.models if directory.usable(model)]
    prompt = PROMPT_TOKENS + history_tokens
    usage = Usage(ROUND_TRIPS * prompt + len(usable) * OUTPUT_TOKENS, OUTPUT_TOKENS + REVIEW_TOKENS)
    prices = {model: price_for(model, prompt, directory, config) for model in usable}
    costs = [cost_of(price, usage) for price in prices.values() if price]
    usd = sum(costs) if costs else None
    is_over = usd is not None and roster.cost_cap_usd is not None and usd > roster.cost_cap_usd
    problem = "race_no_roster" if len(usable) < FEWEST else "race_over_cap" if is_over else None
    return RaceOutlook(roster, usd, [model for model, price in prices.items() if not price], problem)


def require_fit(ahead: RaceOutlook) -> None:
    if ahead.problem == "race_no_roster":
        raise Refusal(409, "race_no_roster", "God Mode needs two active models. An admin adds them in the settings.")
    if ahead.problem:
        cap, usd = ahead.roster.cost_cap_usd, ahead.estimate_usd
        message = f"The race is estimated at ${usd:.2f}, over the cap of ${cap:.2f}. Raise it, or turn God Mode off."
        raise Refusal(409, "race_over_cap", message, estimateUsd=usd, costCapUsd=cap)
