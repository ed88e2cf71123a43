"""The data file: its format, and the entry that a model id leads to."""

import re
from datetime import date, time
from functools import cache, lru_cache
from pathlib import Path

from msgspec import Raw, Struct, json

from eyas.providers.reasoning import Reasoning

PATH = Path(__file__).with_name("models.json")

_MONTH_DAY = r"(?:0[1-9]|1[0-2])-?(?:0[1-9]|[12]\d|3[01])"
# What may follow a model's id and still mean that model, in the order in which it is taken off.
_SAME_MODEL = (re.compile(r"\[1m\]$"), re.compile(rf"(?:[-:]latest|-(?:20\d\d-?)?{_MONTH_DAY})$"))


class Rate(Struct, frozen=True, array_like=True, omit_defaults=True):
    """US dollars for a million tokens, and when they apply."""

    input: float
    output: float
    cache_read: float | None = None
    cache_write: float | None = None
    # For the whole call, once its prompt has more tokens than this.
    above: int | None = None
    since: date | None = None
    # Each day, in UTC.
    hours: tuple[time, time] | None = None


class Entry(Struct, frozen=True, array_like=True, omit_defaults=True):
    # A letter for each: the keys of `Table.sources`.
    sources: str
    name: str | None = None
    context_window: int | None = None
    max_output_tokens: int | None = None
    supports_tools: bool | None = None
    supports_images: bool | None = None
    supports_temperature: bool | None = None
    # The last that applies counts.
    rates: tuple[Rate, ...] = ()
    reasoning: Reasoning | None = None


class Source(Struct, frozen=True):
    name: str
    date: str


class Table(Struct, frozen=True):
    version: str
    sources: dict[str, Source]
    built_in: dict[str, list[str]]
    # By provider, then by model id in lower case. An entry is decoded when it is asked for.
    models: dict[str, dict[str, Raw]]


@cache
def table() -> Table:
    return json.decode(PATH.read_bytes(), type=Table)


def spellings(model_id: str) -> list[str]:
    """The id, then the ids of the model of which it is a snapshot, an alias or the long-context form."""
    found = [model_id.lower()]
    for suffix in _SAME_MODEL:
        found.append(suffix.sub("", found[-1]))
    return found


@lru_cache(maxsize=2048)
def entry(provider_id: str, model_id: str) -> Entry | None:
    models = table().models.get(provider_id, {})
    return next((json.decode(models[key], type=Entry) for key in spellings(model_id) if key in models), None)
