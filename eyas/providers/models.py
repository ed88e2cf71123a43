"""A provider's models, and how a fresh listing changes them."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import asdict, astuple, replace

from eyas.providers.reasoning import Reasoning
from eyas.record import Record, given

MAX_PRICE = 1e6
MAX_WINDOW = 100_000_000

Dollars = Annotated[float, Meta(ge=0, le=MAX_PRICE)]


class ModelRef(Record, frozen=True):
    provider_id: str
    model_id: str


class Price(Record, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """US dollars for a million tokens."""

    input: Dollars
    output: Dollars
    cache_read: Dollars | None = None
    cache_write: Dollars | None = None


class ModelFacts(Record, frozen=True, omit_defaults=True):
    """None means unknown, and nothing is guessed from it."""

    name: str | None = None
    context_window: int | None = None
    max_output_tokens: int | None = None
    supports_tools: bool | None = None
    supports_images: bool | None = None
    supports_temperature: bool | None = None
    reasoning: Reasoning | None = None
    price: Price | None = None
    # It runs elsewhere, though a local server offers it.
    remote: bool | None = None
    # The concrete model behind a CLI's alias.
    runs: str | None = None

    def over(self, weaker: "ModelFacts") -> "ModelFacts":
        return replace(weaker, **{field: value for field, value in asdict(self).items() if value is not None})


class Model(Record, frozen=True, omit_defaults=True):
    id: str
    reported: ModelFacts = ModelFacts()
    overrides: ModelFacts = ModelFacts()
    # The last refresh did not list it.
    missing: bool = False
    # The user's own switch, which a refresh never moves.
    switched: bool | None = None

    @property
    def enabled(self) -> bool:
        return not self.missing if self.switched is None else self.switched


class ModelPatch(Record, frozen=True):
    """Null takes an override back."""

    enabled: bool | UnsetType = UNSET
    context_window: Annotated[int, Meta(ge=256, le=MAX_WINDOW)] | UnsetType | None = UNSET
    supports_tools: bool | UnsetType | None = UNSET
    supports_images: bool | UnsetType | None = UNSET


def patched(model: Model, patch: ModelPatch) -> Model:
    changes = given(patch)
    if changes.pop("enabled", None) is not None:
        # Switching an offered model on only takes the switch back, so it can still go missing later.
        model = replace(model, switched=None if patch.enabled and not model.missing else patch.enabled)
    return replace(model, overrides=replace(model.overrides, **changes))


def merge_listing(known: Mapping[str, Model], listed: Mapping[str, ModelFacts], first: list[str]) -> dict[str, Model]:
    """No model is ever dropped: one that is no longer listed is marked, and comes back when it is.

    The first model may be the default, so those in `first` keep their places whatever order the provider uses.
    """
    listed = {model_id: listed[model_id] for model_id in first if model_id in listed} | dict(listed)
    offered = {
        model_id: replace(known.get(model_id) or Model(model_id), reported=_plausible(facts), missing=False)
        for model_id, facts in listed.items()
    }
    return offered | {model.id: replace(model, missing=True) for model in known.values() if model.id not in listed}


def read_stored(listing: str) -> list[Model]:
    """A stored report that cannot be read is dropped alone, and the user's own choices stay."""
    try:
        models = msgspec.json.decode(listing, type=list[Model])
    except msgspec.ValidationError:
        rows = msgspec.json.decode(listing)
        models = msgspec.convert([row | {"reported": _readable(row.get("reported", {}))} for row in rows], list[Model])
    return [replace(model, reported=_plausible(model.reported)) for model in models]


def _readable(facts: dict[str, Any]) -> dict[str, Any]:
    kept = {}
    for name, value in facts.items():
        with suppress(msgspec.ValidationError):
            msgspec.convert({name: value}, ModelFacts)
            kept[name] = value
    return kept


def _plausible(facts: ModelFacts) -> ModelFacts:
    """A wild figure is no report."""

    def size(tokens: int | None) -> int | None:
        return tokens if tokens and 0 < tokens <= MAX_WINDOW else None

    has_price = facts.price and all(0 <= (rate or 0) <= MAX_PRICE for rate in astuple(facts.price))
    return replace(
        facts,
        context_window=size(facts.context_window),
        max_output_tokens=size(facts.max_output_tokens),
        price=facts.price if has_price else None,
    )
