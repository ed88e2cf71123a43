"""Which reasoning level a call runs with. It is worked out for each attempt, as each may go to another model."""

from typing import Literal, TypeAlias

from eyas.conversations.outcome import EffortOutcome, EffortSource
from eyas.errors import Refusal
from eyas.providers.reasoning import LADDER, Level, Reasoning
from eyas.record import Record

Effort: TypeAlias = Literal["auto", "none", "minimal", "low", "medium", "high", "xhigh", "max"]


class Wish(Record, frozen=True):
    level: Level
    source: EffortSource


def stored(effort: Effort | None) -> Level | None:
    """Auto stores nothing."""
    return None if effort == "auto" else effort


def first_wish(*candidates: tuple[Level | None, EffortSource]) -> Wish | None:
    return next((Wish(level, source) for level, source in candidates if level is not None), None)


def fit(level: Level, reasoning: Reasoning | None) -> Level | None:
    """The nearest level on offer, and of two the lower. Asking for some reasoning never switches it off."""
    offered = [one for one in (reasoning.levels if reasoning else ()) if one != "none" or level == "none"]
    return min(offered, key=lambda one: abs(LADDER.index(one) - LADDER.index(level)), default=None)


def outcome(wish: Wish | None, reasoning: Reasoning | None) -> EffortOutcome | None:
    return None if wish is None else EffortOutcome(wish.level, fit(wish.level, reasoning), wish.source)


def require_offered(level: Level | None, reasoning: Reasoning | None) -> None:
    """Where nothing is known of the model, any level may be saved, and each call fits it."""
    if level is not None and reasoning is not None and level not in reasoning.levels:
        message = f"The model does not offer the effort {level}. It takes: {', '.join(('auto', *reasoning.levels))}."
        raise Refusal(400, "EFFORT_UNSUPPORTED", message, level=level, levels=reasoning.levels)


class EffortOptions(Record, frozen=True):
    levels: list[Level]
    # False where EYAS has no facts about the model, so that Auto is all that it can offer.
    known: bool
    # The two levels are off and on.
    is_switch: bool
    model_default: Level | None
    # For each level of the ladder, the one that it would run as. Empty where no single model is fixed.
    runs_as: dict[Level, Level | None]
    current: Level | None = None
    # What Auto stands for here, if that is not the model's default.
    inherited: Wish | None = None


def options_of(reasoning: Reasoning | None) -> EffortOptions:
    offer = reasoning or Reasoning()
    runs_as = {level: fit(level, reasoning) for level in LADDER}
    return EffortOptions(list(offer.levels), reasoning is not None, offer.control == "switch", offer.default, runs_as)


def options_of_any(offers: list[Reasoning | None]) -> EffortOptions:
    levels = [level for level in LADDER if any(offer and level in offer.levels for offer in offers)]
    return EffortOptions(levels, any(offers), False, None, {})
