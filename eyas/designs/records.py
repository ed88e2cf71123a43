"""A design as it is stored."""

from typing import Literal, TypeAlias

from eyas.record import Record

DesignKind: TypeAlias = Literal["html", "svg"]


class Design(Record, frozen=True):
    """All but its markup, which may be large."""

    id: str
    user_id: str
    name: str
    kind: DesignKind
    size: int
    # What travels with each turn: the markup if it is short, and else its outline.
    brief: str
    updated_at: str
