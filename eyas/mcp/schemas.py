"""Mends a server's input schema into one that providers take. The server still checks each call by its own."""

import re
import warnings
from typing import Any
from urllib.parse import unquote

MOST_NODES = 2000
DEEPEST = 32
_TYPES = ("object", "array", "string", "number", "integer", "boolean", "null")
_TYPE_WORDS = {"int": "integer", "float": "number", "bool": "boolean", "str": "string", "list": "array"}
_NUMBERS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
_COUNTS = ("minLength", "maxLength", "minItems", "maxItems")
_CHOICES = ("anyOf", "oneOf")


class Hopeless(Exception):
    pass


def mended(schema: Any) -> dict[str, Any]:
    """An object with no choice at its top, no reference, items in each array, and only known keywords."""
    if not isinstance(schema, dict | None):
        raise Hopeless("Its input schema is no object.")
    top = _Mender(schema or {}).node(schema or {}, ("#",), 0)
    for keyword in _CHOICES:
        if branches := top.pop(keyword, None):
            needed_by_all = [
                n for n in branches[0].get("required", ()) if all(n in b.get("required", ()) for b in branches)
            ]
            properties = _either(branches) | top.get("properties", {})
            top |= {"properties": properties, "required": [*top.get("required", ()), *needed_by_all]}
    kind = top.get("type", "object")
    if "object" not in ([kind] if isinstance(kind, str) else kind):
        raise Hopeless(f"Its input is of the type {kind}, and arguments are always an object.")
    kept: dict[str, Any] = {key: top[key] for key in ("description", "required", "additionalProperties") if key in top}
    return _with_known_required({"type": "object", "properties": top.get("properties", {}), **kept})


class _Mender:
    def __init__(self, root: dict[str, Any]) -> None:
        self._root, self._nodes = root, 0

    def node(self, schema: Any, open_references: tuple[str, ...], depth: int) -> dict[str, Any]:
        self._nodes += 1
        if self._nodes > MOST_NODES or depth > DEEPEST:
            raise Hopeless("Its input schema is too large or too deep.")
        if not isinstance(schema, dict):
            return {"type": schema} if schema in _TYPES else {}

        def inner(part: Any) -> dict[str, Any]:
            return self.node(part, open_references, depth + 1)

        node = _keywords(schema)
        if isinstance(properties := schema.get("properties"), dict):
            node["properties"] = {name: inner(part) for name, part in properties.items() if part is not False}
        if isinstance(required := schema.get("required"), list):
            node["required"] = [name for name in required if isinstance(name, str)]
        if isinstance(more := schema.get("additionalProperties"), bool | dict) and "patternProperties" not in schema:
            node["additionalProperties"] = inner(more) if isinstance(more, dict) else more
        if isinstance(items := schema.get("prefixItems") or schema.get("items"), dict | list) and items:
            node["items"] = inner(items if isinstance(items, dict) else {"anyOf": items})
        for keyword in _CHOICES:
            if isinstance(branches := schema.get(keyword), list) and branches:
                node[keyword] = [inner(branch) for branch in branches]
        for part in schema["allOf"] if isinstance(schema.get("allOf"), list) else ():
            node = _both(inner(part), node)
        if isinstance(reference := schema.get("$ref"), str):
            # A recursive shape is spelt out once.
            target = {"type": "object"} if reference in open_references else self._resolve(reference)
            node = _both(self.node(target, (*open_references, reference), depth + 1), node)
        return _completed(node, is_top=depth == 0)

    def _resolve(self, reference: str) -> Any:
        """Nothing is fetched."""
        target: Any = self._root
        try:
            if not reference.startswith("#/"):
                raise LookupError
            for step in unquote(reference[2:]).split("/"):
                target = target[int(step) if isinstance(target, list) else step.replace("~1", "/").replace("~0", "~")]
        except (LookupError, TypeError, ValueError):
            raise Hopeless(f"Its input schema refers to {reference[:100]}, which is not in it.") from None
        return target


def _keywords(schema: dict[str, Any]) -> dict[str, Any]:
    """Those that hold no schema, where their values are of the right kind."""
    node: dict[str, Any] = {}
    written = schema["type"] if isinstance(schema.get("type"), list) else [schema.get("type")]
    words = [_TYPE_WORDS.get(word.lower(), word.lower()) for word in written if isinstance(word, str)]
    if types := [word for word in dict.fromkeys(words) if word in _TYPES]:
        node["type"] = types[0] if len(types) == 1 else types
    node |= {key: schema[key] for key in ("description", "format") if isinstance(schema.get(key), str)}
    node |= {key: schema[key] for key in _NUMBERS if type(schema.get(key)) in (int, float)}
    node |= {key: schema[key] for key in _COUNTS if type(schema.get(key)) is int and schema[key] >= 0}
    if "const" in schema or (isinstance(schema.get("enum"), list) and schema["enum"]):
        node["enum"] = [schema["const"]] if "const" in schema else schema["enum"]
    if schema.get("default") is not None:
        node["default"] = schema["default"]
    if isinstance(pattern := schema.get("pattern"), str) and _compiles(pattern):
        node["pattern"] = pattern
    return node


def _compiles(pattern: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return len(pattern) <= 1000 and bool(re.compile(pattern))
    except (re.error, RecursionError, OverflowError):
        return False


def _completed(node: dict[str, Any], *, is_top: bool) -> dict[str, Any]:
    if "type" not in node and ("properties" in node or "items" in node):
        node["type"] = "object" if "properties" in node else "array"
    kinds = node.get("type", ())
    if "array" not in kinds:
        node.pop("items", None)
    else:
        node.setdefault("items", {})
    if "object" not in kinds:
        node.pop("properties", None)
    return node if is_top else _with_known_required(node)


def _with_known_required(node: dict[str, Any]) -> dict[str, Any]:
    known = [name for name in dict.fromkeys(node.pop("required", ())) if name in node.get("properties", ())]
    return node | {"required": known} if known else node


def _both(one: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
    node = one | other
    if "properties" in node:
        node["properties"] = one.get("properties", {}) | other.get("properties", {})
        node["required"] = [*one.get("required", ()), *other.get("required", ())]
    return node


def _either(branches: list[dict[str, Any]]) -> dict[str, Any]:
    shapes: dict[str, list[dict[str, Any]]] = {}
    for branch in branches:
        for name, shape in branch.get("properties", {}).items():
            if shape not in shapes.setdefault(name, []):
                shapes[name].append(shape)
    return {name: found[0] if len(found) == 1 else {"anyOf": found} for name, found in shapes.items()}


def without_stray_nulls(arguments: dict[str, Any], schema: dict[str, Any]) -> dict[str, Any]:
    """Models send null for what they mean to leave out. Where the schema takes one, it may mean something."""

    def takes_null(shape: dict[str, Any]) -> bool:
        return "null" in shape.get("type", ()) or any(takes_null(b) for key in _CHOICES for b in shape.get(key, ()))

    known = schema["properties"]
    return {name: value for name, value in arguments.items() if value is not None or takes_null(known.get(name, {}))}
