"""The daemon's settings: `config/local.yaml`, overridden by the environment."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from eyas.errors import StartError

Positive = Annotated[int, Meta(gt=0)]
HostName = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_.:\[\]-]+$")]


class Section(Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    pass


class Server(Section, frozen=True):
    host: HostName = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535)] = 3100
    public_hosts: tuple[HostName, ...] = ()


class Log(Section, frozen=True):
    level: Literal["debug", "info", "warning", "error"] = "info"


class Auth(Section, frozen=True):
    session_days: Annotated[int, Meta(gt=0, le=3650)] = 30


class Timeouts(Section, frozen=True):
    idle_timeout_ms: Positive = 600_000
    tool_timeout_ms: Positive = 1_200_000


class Embedded(Section, frozen=True):
    source: str | None = None
    context_window: Annotated[int, Meta(ge=512)] = 4096
    unload_after_ms: Positive = 600_000


class Models(Section, frozen=True):
    cli: Timeouts = Timeouts()
    embedded: Embedded = Embedded()


class Config(Section, frozen=True):
    server: Server = Server()
    log: Log = Log()
    auth: Auth = Auth()
    model: Models = Models()


ENVIRONMENT = {
    "EYAS_HOST": "server.host",
    "EYAS_PORT": "server.port",
    "EYAS_EMBEDDED_MODEL": "model.embedded.source",
}


def load_config(file: Path, environment: Mapping[str, str]) -> Config:
    values = _flatten(_read(file))
    variables = {key: name for name, key in ENVIRONMENT.items() if environment.get(name, "").strip()}
    values |= {key: environment[name].strip() for key, name in variables.items()}
    # One key at a time, so that an error can name the whole of it.
    for key, value in values.items():
        try:
            msgspec.convert(_nest({key: value}), Config, strict=False)
        except msgspec.ValidationError as error:
            where = f"{variables[key]} ({key})" if key in variables else f"{file}: {key}"
            raise StartError(f"{where}: {_problem(error, value)}") from None
    return msgspec.convert(_nest(values), Config, strict=False)


def _read(file: Path) -> dict[Any, Any]:
    if not file.exists():
        return {}
    import yaml

    try:
        document = yaml.safe_load(file.read_bytes())
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise StartError(f"{file}, line {line}: {error.problem}") from None
    except yaml.YAMLError:
        raise StartError(f"{file}: this is not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, ValueError) as error:
        raise StartError(f"{file}: {error}") from None
    if not isinstance(document, dict | None):
        raise StartError(f"{file}: expected lines of the form `key: value`")
    return document or {}


def _flatten(document: dict[Any, Any], prefix: str = "") -> dict[str, Any]:
    """Keys may be nested, or written with dots. One with no value keeps its default."""
    flat: dict[str, Any] = {}
    for key, value in document.items():
        if isinstance(value, dict):
            flat |= _flatten(value, f"{prefix}{key}.")
        elif value is not None:
            flat[f"{prefix}{key}"] = value
    return flat


def _nest(flat: dict[str, Any]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for key, value in flat.items():
        *sections, last = key.split(".")
        level = nested
        for section in sections:
            level = level.setdefault(section, {})
        level[last] = value
    return nested


def _problem(error: msgspec.ValidationError, value: object) -> str:
    if "unknown field" in str(error):
        return "there is no such setting; see docs/configuration.md"
    return f"{value!r} is not valid. {re.sub(r' - at `.*', '', str(error))}"
