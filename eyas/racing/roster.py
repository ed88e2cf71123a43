"""Who races, and where."""

from typing import Annotated

from msgspec import Meta

from eyas.providers.models import ModelRef
from eyas.record import Record

# In a racer's workspace, the one place of EYAS's that a conversation may be given. It holds the racer's copies.
TREES = ".racer"


class Roster(Record, frozen=True):
    models: tuple[ModelRef, ...] = ()
    # One of the models. It wins a tie that it is part of.
    chair: ModelRef | None = None
    cost_cap_usd: Annotated[float, Meta(gt=0, le=1_000_000)] | None = None
    keep_hours: Annotated[int, Meta(ge=0, le=8760)] = 72
