"""Pages of a list that is ordered by the last change. A cursor names the last row of the page before."""

from typing import Protocol, TypeVar


class _Row(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def updated_at(self) -> str: ...


Row = TypeVar("Row", bound=_Row)


def position(cursor: str) -> tuple[str, str] | None:
    at, _, last_id = cursor.partition("_")
    return (at, last_id) if at else None


def split(found: list[Row], limit: int) -> tuple[list[Row], str | None]:
    """The page, and the next one's cursor if more than `limit` were found."""
    shown = found[:limit]
    return shown, f"{shown[-1].updated_at}_{shown[-1].id}" if len(found) > limit else None
