"""The servers that can be added in one step. `catalog.yaml` is read on first use."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal, TypeAlias

import msgspec

from eyas.errors import invalid, not_found
from eyas.mcp.memory_stores import Blocked
from eyas.record import Record
from eyas.text import unquoted

DATA = Path(__file__).with_name("catalog.yaml")

Category: TypeAlias = Literal[
    "files", "web", "browser", "devtools", "docs", "data", "productivity", "utility", "memory"
]
# `ready` needs nothing, `keys` an account or a value, and `manual` a program that the user installs first.
Setup: TypeAlias = Literal["ready", "keys", "manual", "unavailable"]
Transport: TypeAlias = Literal["stdio", "http"]

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Translated(Record, frozen=True, forbid_unknown_fields=True):
    en: str
    de: str
    fr: str


class Key(Record, frozen=True, forbid_unknown_fields=True):
    """A value from the user. It fills `{name}` in the arguments, or is the bearer key, or else is a variable."""

    name: str
    label: Translated
    kind: Literal["secret", "bearer", "path", "text"] = "secret"
    required: bool = True
    # Where to get it.
    url: str | None = None


class Started(Record, frozen=True):
    on: str
    tools: int


class Entry(Record, frozen=True, kw_only=True, forbid_unknown_fields=True):
    id: str
    name: str
    maker: str
    category: Category
    setup: Setup
    description: Translated
    guide: Translated
    homepage: str
    license: str
    license_kind: Literal["permissive", "copyleft", "proprietary", "unknown"] = "permissive"
    transport: Transport = "stdio"
    command: str | None = None
    args: tuple[str, ...] = ()
    env: dict[str, str] = msgspec.field(default_factory=dict)
    url: str | None = None
    oauth: bool = False
    keys: tuple[Key, ...] = ()
    # The daemon's variable that names the command, where it is not on the PATH.
    command_variable: str | None = None
    # The npm package from which the user installs the command.
    package: str | None = None
    memory_store: bool = False
    # When it last listed its tools for `scripts/mcp_catalog.py`. None: it never has.
    started: Started | None = None


class Settings(Record, frozen=True):
    """What `POST /mcp/servers` takes."""

    name: str
    transport: Transport
    command: str | None
    args: tuple[str, ...]
    env: dict[str, str]
    url: str | None
    api_key: str | None


@cache
def entries() -> tuple[Entry, ...]:
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return msgspec.convert(yaml.load(DATA.read_bytes(), loader), tuple[Entry, ...])


def entry(entry_id: str) -> Entry:
    if found := next((one for one in entries() if one.id == entry_id), None):
        return found
    raise not_found("catalog_entry")


def settings_for(chosen: Entry, values: Mapping[str, str], environment: Mapping[str, str] | None = None) -> Settings:
    """`values` are by key name, and `environment` is the daemon's. The result has yet to pass `blocked_reason`."""
    if chosen.memory_store:
        raise Blocked("package", chosen.name, "command").refusal()
    if unknown := sorted(values.keys() - {key.name for key in chosen.keys}):
        raise invalid(unknown[0][:100], f"{chosen.name} takes no such value.")
    environment = environment or {}
    given = {key.name: value for key in chosen.keys if (value := _checked(key, values.get(key.name, ""), environment))}
    bearer = next((key.name for key in chosen.keys if key.kind == "bearer"), None)
    in_args = {name for argument in chosen.args for name in _PLACEHOLDER.findall(argument)}
    return Settings(
        name=chosen.id,
        transport=chosen.transport,
        command=environment.get(chosen.command_variable or "") or chosen.command,
        args=tuple(_PLACEHOLDER.sub(lambda found: given[found[1]], argument) for argument in chosen.args),
        env=chosen.env | {name: value for name, value in given.items() if name not in in_args and name != bearer},
        url=chosen.url,
        api_key=given.get(bearer or ""),
    )


def _checked(key: Key, value: str, environment: Mapping[str, str]) -> str:
    value = unquoted(value)
    if not value and key.required:
        raise invalid(key.name, "This value is needed.")
    if not value.isprintable():
        raise invalid(key.name, "This must be one line of text.")
    if value and key.kind == "path":
        if value == "~" or value.startswith("~/"):
            value = f"{environment.get('HOME') or Path.home()}{value[1:]}"
        if not value.startswith("/"):
            raise invalid(key.name, "Give the whole path, starting with / or ~/.")
    return value
