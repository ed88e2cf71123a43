"""Finds the areas of the API. Most are never used between two starts, and so cost no memory."""

from importlib import import_module

from web.api import AREAS
from web.routes import PREFIX, Area


def area_named(name: str) -> Area:
    area: Area = import_module(f"web.api.{name}").area
    return area


def all_areas() -> dict[str, Area]:
    return {name: area_named(name) for name in AREAS}


def _by_beginning() -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name, beginnings in AREAS.items():
        for beginning in beginnings:
            names.setdefault(beginning, []).append(name)
    return names


_BY_BEGINNING = _by_beginning()


def areas_for(path: str) -> list[str]:
    """The names of those that may have a route for it."""
    if not path.startswith(f"{PREFIX}/"):
        return []
    first, _, third, *_ = [*path[len(PREFIX) + 1 :].split("/", 3), "", ""]
    return _BY_BEGINNING.get(first, []) + _BY_BEGINNING.get(f"{first}/*/{third}", [])
