"""A server's question to the user: its schema as a form's fields, and the check of an answer."""

from typing import Any, Literal, TypeAlias

import msgspec

from eyas.errors import invalid
from eyas.record import Record

Value: TypeAlias = str | int | float | bool | list[str]
FieldKind: TypeAlias = Literal["text", "number", "integer", "boolean", "choice", "choices"]

_KINDS: dict[str, FieldKind] = {"number": "number", "integer": "integer", "boolean": "boolean", "array": "choices"}
_TYPES = {"number": (int, float), "integer": (int,), "boolean": (bool,), "choices": (list,)}


class McpOption(Record, frozen=True):
    value: str
    label: str


class McpField(Record, frozen=True, kw_only=True):
    name: str
    label: str
    description: str | None
    kind: FieldKind
    required: bool
    default: Value | None
    options: list[McpOption]
    # `email`, `uri`, `date` or `date-time`.
    format: str | None
    # Of a number, of a text's length, or of how many are chosen.
    minimum: float | None
    maximum: float | None


class McpQuestion(Record, frozen=True):
    id: str
    call_id: str
    server: str
    message: str
    fields: list[McpField]


class McpAnswer(Record, frozen=True):
    action: Literal["accept", "decline", "cancel"]
    content: dict[str, Value | None] = msgspec.field(default_factory=dict)


def fields_of(schema: dict[str, Any]) -> list[McpField]:
    required = schema.get("required") or ()
    return [_field(name, shape, name in required) for name, shape in (schema.get("properties") or {}).items()]


def checked(answer: McpAnswer, fields: list[McpField]) -> McpAnswer:
    """A field that was left out takes its default. Raises a Refusal that names the field."""
    if answer.action != "accept":
        return McpAnswer(answer.action)
    content: dict[str, Value | None] = {}
    for field in fields:
        value = field.default if answer.content.get(field.name) is None else answer.content[field.name]
        if value is not None:
            content[field.name] = _fitting(value, field)
        elif field.required:
            raise invalid(f"content.{field.name}", "This needs an answer.")
    return McpAnswer("accept", content)


def _fitting(value: Value, field: McpField) -> Value:
    place = f"content.{field.name}"
    value = int(value) if field.kind == "integer" and isinstance(value, float) and value.is_integer() else value
    if type(value) not in _TYPES.get(field.kind, (str,)):
        raise invalid(place, f"Expected a value of the kind {field.kind}.")
    offered = [option.value for option in field.options]
    if offered and any(one not in offered for one in (value if isinstance(value, list) else [value])):
        raise invalid(place, "Choose among the options.")
    size = len(value) if isinstance(value, str | list) else value
    if (field.minimum is not None and size < field.minimum) or (field.maximum is not None and size > field.maximum):
        raise invalid(place, "This is outside its limits.")
    return value


def _field(name: str, shape: dict[str, Any], required: bool) -> McpField:
    def limit(*keys: str) -> float | None:
        return next((shape[key] for key in keys if isinstance(shape.get(key), int | float)), None)

    # Servers on version 1 of the Python SDK write an optional field as its type or null.
    match shape.get("anyOf"):
        case [dict(inner), {"type": "null"}]:
            shape = inner | {key: value for key, value in shape.items() if key != "anyOf"}
    options = _options(shape.get("items") or shape)
    return McpField(
        name=name,
        label=shape.get("title") or name,
        description=shape.get("description"),
        kind=_KINDS.get(str(shape.get("type")), "choice" if options else "text"),
        required=required,
        default=shape.get("default"),
        options=options,
        format=shape.get("format"),
        minimum=limit("minimum", "minLength", "minItems"),
        maximum=limit("maximum", "maxLength", "maxItems"),
    )


def _options(shape: dict[str, Any]) -> list[McpOption]:
    if titled := shape.get("oneOf") or shape.get("anyOf"):
        return [McpOption(one["const"], one.get("title") or one["const"]) for one in titled if "const" in one]
    values = [value for value in shape.get("enum") or () if isinstance(value, str)]
    labels = dict(zip(values, shape.get("enumNames") or (), strict=False))
    return [McpOption(value, labels.get(value, value)) for value in values]
