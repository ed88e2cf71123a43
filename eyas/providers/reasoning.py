"""The effort ladder, and what one model offers of it."""

from typing import Literal, TypeAlias, get_args

from eyas.record import Record

Level: TypeAlias = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
LADDER: tuple[Level, ...] = get_args(Level)
_SWITCH: dict[str, Level] = {"off": "none", "on": "high"}


class Reasoning(Record, frozen=True, omit_defaults=True):
    # In the ladder's order. Empty where the model has no effort control.
    levels: tuple[Level, ...] = ()
    # What it does when nothing is sent.
    default: Level | None = None
    # How a level is sent: by its name; by its name beside Anthropic's adaptive thinking; as a number of
    # thinking tokens; or as on ("high") and off ("none").
    control: Literal["named", "adaptive", "budget", "switch"] = "named"
    # The least and the most thinking tokens that it takes.
    budget: tuple[int, int] | None = None
    # It shows its reasoning only when asked for a summary.
    summary_on_request: bool = False
    source: Literal["provider", "catalog"] = "provider"
    # The day on which the catalog's row was checked.
    verified: str | None = None


def level_of(word: str) -> Level | None:
    """As a server or a CLI spells it."""
    return _SWITCH.get(word) or next((level for level in LADDER if level == word), None)
