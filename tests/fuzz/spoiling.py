"""Values that a schema allows, or nearly, and that code forgets."""

TEXTS = (
    *("", " \n", "\0", "a\0b", "\ud83d", "\uffff\U0010ffff", "İß\u202e\u0301", "²٣", "a\r\nb: c", "x" * 300, "é" * 190),
    *(".", "..", "../a", "~nobody-by-this-name", "/a/" + "b" * 300, "%s{0}%", "\"'\\", "a OR (* NEAR", "[", "_"),
    *("http://[", "9" * 30, "9" * 4400, "-1", "nan", "0001-01-01", "9999-12-31"),
)
NUMBERS = (0, -1, 2**31, 2**63, -(2**63) - 1, 10**400, 1e308, 5e-324)


def _deep(depth):
    return [_deep(depth - 1)] if depth else []


def _in_place_of(value):
    match value:
        case bool():
            return [not value, None]
        case str():
            return [*TEXTS, f"{value}\0", f" {value.upper()} ", None]
        case int() | float():
            return [*NUMBERS, None]
        case list():
            return [[], value * 2, _deep(400), None]
    return [{}, {"": "", "a\0=": "a", "é\n": "a"}, None]


def places(value, path=()):
    """The path to every part of a JSON value."""
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, part in inner:
        yield (*path, key)
        yield from places(part, (*path, key))


def spoilers(value, path):
    for key in path:
        value = value[key]
    return _in_place_of(value)


def with_part(value, path, part):
    if not path:
        return part
    changed = value.copy()
    changed[path[0]] = with_part(value[path[0]], path[1:], part)
    return changed


def bounds(value, schema, schemas, path=()):
    """For each part that its schema bounds: its path, the most that is allowed, and one more."""
    while "$ref" in schema or "anyOf" in schema:
        schema = schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema["anyOf"][0]
    if most := schema.get("maximum"):
        yield path, most, most + 1
    elif value and isinstance(value, str | list) and (most := schema.get("maxLength") or schema.get("maxItems")):
        yield path, value[:1] * most, value[:1] * (most + 1)
    if isinstance(value, dict):
        for name, part in value.items():
            yield from bounds(part, schema.get("properties", {}).get(name, {}), schemas, (*path, name))
    elif value and isinstance(value, list):
        yield from bounds(value[0], schema.get("items", {}), schemas, (*path, 0))
