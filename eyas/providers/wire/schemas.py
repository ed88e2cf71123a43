"""What single providers cannot take in a schema that somebody else wrote. It has been mended for all of them before."""

import re
from collections.abc import Callable
from typing import Any, TypeAlias

import msgspec

from eyas.providers.request import ToolDefinition

Schema: TypeAlias = dict[str, Any]

_ANTHROPIC_PROPERTY = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_NOT_FOR_GEMINI = ("exclusiveMinimum", "exclusiveMaximum", "multipleOf", "pattern", "format", "default")


class ForeignTool(ToolDefinition, frozen=True):
    """EYAS's own definitions suit every provider as they are."""


def for_anthropic(tool: ToolDefinition) -> Schema:
    """It refuses a property named like `$filter`, which is described in words instead."""
    schema = tool.schema
    if not isinstance(tool, ForeignTool):
        return schema
    odd = {name: shape for name, shape in schema["properties"].items() if not _ANTHROPIC_PROPERTY.fullmatch(name)}
    if not odd:
        return schema
    return {
        "type": "object",
        "description": f"{schema.get('description', '')} It also takes: {msgspec.json.encode(odd).decode()}".strip(),
        "properties": {name: shape for name, shape in schema["properties"].items() if name not in odd},
        "required": [name for name in schema.get("required", ()) if name not in odd],
    }


def for_gemini(tool: ToolDefinition) -> Schema:
    def change(node: Schema) -> Schema:
        node = _in_words(_one_type(node), _NOT_FOR_GEMINI)
        return node if all(isinstance(value, str) for value in node.get("enum", ())) else _in_words(node, ("enum",))

    return _each(tool.schema, change) if isinstance(tool, ForeignTool) else tool.schema


def for_ollama(tool: ToolDefinition) -> Schema:
    """Its templates show a model one type and a description for each property."""
    return _each(tool.schema, _one_type) if isinstance(tool, ForeignTool) else tool.schema


def _each(node: Schema, change: Callable[[Schema], Schema]) -> Schema:
    node = dict(node)
    if "properties" in node:
        node["properties"] = {name: _each(shape, change) for name, shape in node["properties"].items()}
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            node[key] = _each(node[key], change)
    if branches := [*node.pop("anyOf", ()), *node.pop("oneOf", ())]:
        node["anyOf"] = [_each(branch, change) for branch in branches]
    return change(node)


def _one_type(node: Schema) -> Schema:
    if isinstance(kinds := node.get("type"), list):
        kinds = [kind for kind in kinds if kind != "null"]
        if len(kinds) == 1:
            return node | {"type": kinds[0]}
        shape = {key: node.pop(key) for key in ("type", "items", "properties", "required") if key in node}
        own = {"array": ("items",), "object": ("properties", "required")}
        return node | {"anyOf": [{"type": k} | {p: shape[p] for p in own.get(k, ()) if p in shape} for k in kinds]}
    branches = [branch for branch in node.get("anyOf", ()) if branch.get("type") != "null"]
    rest = {key: value for key, value in node.items() if key != "anyOf"}
    return branches[0] | rest if len(branches) == 1 else rest | {"anyOf": branches} if branches else rest


def _in_words(node: Schema, keywords: tuple[str, ...]) -> Schema:
    if not (said := [f"{key}: {msgspec.json.encode(node.pop(key)).decode()}" for key in keywords if key in node]):
        return node
    return node | {"description": f"{node.get('description', '')} ({', '.join(said)})".strip()}
