"""Writes docs/routes.md from the routes' declarations and docstrings: python -m scripts.api_reference"""

import inspect
import re
from pathlib import Path

import msgspec

from web.areas import all_areas
from web.routes import Route

PAGE = Path(__file__).parent.parent / "docs" / "routes.md"

_HEAD = """\
# Routes

Every route under `/api/v1`, with the [access](api.md#access) that it needs and the fields that it takes; `?` marks an
optional one. `GET /api/v1/openapi.json` has the types, and the answers.

`python -m scripts.api_reference` writes this page from the code.
"""


def reference() -> str:
    lines = [_HEAD]
    for name, area in sorted(all_areas().items()):
        lines += [f"## `{name}`", "", "| Route | Access | Does | Takes |", "|---|---|---|---|"]
        lines += [*map(_row, area.routes), ""]
    return "\n".join(lines)


def _row(route: Route) -> str:
    path = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", route.path)
    if not (does := " ".join((inspect.getdoc(route.handler) or "").split()).replace("|", r"\|")):
        raise ValueError(f"{route.method} {path} has no docstring")
    takes = [f"{place}: {fields}" for place in ("query", "body") if (fields := _fields(route.hints.get(place)))]
    takes += ["multipart: `file`"] if "upload" in route.hints else []
    return f"| `{route.method} {path}` | {route.access} | {does} | {'; '.join(takes)} |"


def _fields(shape: object) -> str:
    if not (isinstance(shape, type) and issubclass(shape, msgspec.Struct)):
        return "JSON" if shape else ""
    return ", ".join(f"`{one.encode_name}{'' if one.required else '?'}`" for one in msgspec.structs.fields(shape))


if __name__ == "__main__":
    PAGE.write_text(reference())
