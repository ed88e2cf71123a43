"""Describes the API from its routes. The page's types are made from this description too."""

import inspect
import re
from typing import Any

import msgspec

from eyas import __version__
from eyas.conversations.frames import TypedFrame
from eyas.record import Record
from web.areas import all_areas
from web.routes import PREFIX, SESSION_COOKIE, Route
from web.socket_messages import Command, Item

_PATH_PART = re.compile(r"<(?:\w+:)?(\w+)>")
_REFERENCE = "#/components/schemas/{name}"
_UPLOAD = {
    "type": "object",
    "properties": {"file": {"type": "string", "format": "binary"}},
    "required": ["file"],
}


class ErrorBody(Record, frozen=True):
    """Further fields depend on the code."""

    error: str
    code: str
    message: str


def describe() -> dict[str, Any]:
    routes = [(name, route) for name, area in all_areas().items() for route in area.routes]
    streamed = {"TypedFrame": TypedFrame, "SocketCommand": Command, "SocketItem": Item}
    shapes = [ErrorBody, *streamed.values()]
    for _, route in routes:
        shapes += [s for s in (route.hints.get("body"), route.answers) if s is not None and not isinstance(s, str)]
    references, components = msgspec.json.schema_components(shapes, ref_template=_REFERENCE)
    schemas = dict(zip(shapes, references, strict=True))
    paths: dict[str, dict[str, Any]] = {}
    for tag, route in routes:
        path = PREFIX + _PATH_PART.sub(r"{\1}", route.path)
        paths.setdefault(path, {})[route.method.lower()] = _operation(tag, route, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "EYAS", "version": __version__},
        "paths": paths,
        "security": [{"bearer": []}, {"cookie": []}],
        "components": {
            "schemas": components | {name: schemas[shape] for name, shape in streamed.items()},
            "securitySchemes": {
                "bearer": {"type": "http", "scheme": "bearer"},
                "cookie": {"type": "apiKey", "in": "cookie", "name": SESSION_COOKIE},
            },
        },
    }


def _operation(tag: str, route: Route, schemas: dict[Any, Any]) -> dict[str, Any]:
    def content(shape: object) -> dict[str, Any]:
        if isinstance(shape, str):
            return {shape: {"schema": {"type": "string"}}}
        return {"application/json": {"schema": schemas[shape]}}

    parameters = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in _PATH_PART.findall(route.path)
    ]
    for field in msgspec.structs.fields(route.hints["query"]) if "query" in route.hints else ():
        parameters.append({"name": field.encode_name, "in": "query", "schema": msgspec.json.schema(field.type)})
    operation = {
        "operationId": route.handler.__name__,
        "tags": [tag],
        "description": inspect.getdoc(route.handler) or "",
        "x-access": route.access,
        "parameters": parameters,
        "responses": {
            str(route.status): {"description": "Success", "content": content(route.answers)},
            "default": {"description": "An error", "content": content(ErrorBody)},
        },
    }
    if "body" in route.hints:
        operation["requestBody"] = {"required": True, "content": content(route.hints["body"])}
    if "upload" in route.hints:
        operation["requestBody"] = {"required": True, "content": {"multipart/form-data": {"schema": _UPLOAD}}}
    return operation | ({"security": []} if route.access == "public" else {})
