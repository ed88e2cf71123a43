"""A search source as it is stored."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from eyas.record import Record

PinField: TypeAlias = Literal["source_ids", "design_ids"]
Ids: TypeAlias = Annotated[list[Annotated[str, Meta(max_length=64)]], Meta(max_length=200)]


class Source(Record, frozen=True):
    id: str
    label: str
    version: str
    path: str
    # Of the last pass that found a change, or was the first.
    indexed_at: str | None = None
    files: int = 0
    # Binary, too large or protected.
    skipped: int = 0

    @property
    def name(self) -> str:
        return f"{self.label} {self.version}".strip()
