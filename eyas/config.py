"""The daemon's settings: `config/local.yaml`, overridden by the environment."""

import re
from collections.abc import Mapping
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct

from eyas.errors import StartError
from eyas.providers.models import Price

KeyPath = tuple[str, ...]
Positive = Annotated[int, Meta(gt=0)]
# Zero is for good.
Days = Annotated[int, Meta(ge=0, le=36_500)]
HostName = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_.:\[\]-]+$")]


# A sub-path that began like one of EYAS's own could not be told from it.
PublicUrl = Annotated[
    str,
    Meta(
        pattern=r"^https?://[A-Za-z0-9_.:\[\]-]+(?!/(api|assets|ws|mcp|metrics)(/|\Z))(/[A-Za-z0-9_~-][A-Za-z0-9_.~-]*)*/?\Z"
    ),
]


class Section(Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    pass


class Server(Section, frozen=True):
    host: HostName = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535)] = 3100
    public_hosts: tuple[HostName, ...] = ()
    public_url: PublicUrl | None = None
    trusted_proxies: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        urlsplit(self.public_url or "").port  # noqa: B018 - it raises ValueError, as the loop does
        for network in self.trusted_proxies:
            ip_network(network, strict=False)

    @property
    def base_path(self) -> str:
        """Such as `/eyas`, or empty."""
        return urlsplit(self.public_url or "").path.rstrip("/")


class Log(Section, frozen=True):
    level: Literal["debug", "info", "warning", "error"] = "info"


class Auth(Section, frozen=True):
    session_days: Annotated[int, Meta(gt=0, le=3650)] = 30


class Clis(Section, frozen=True):
    idle_timeout_ms: Positive = 600_000
    tool_timeout_ms: Positive = 1_200_000
    spare_memory_mb: Annotated[int, Meta(ge=0)] = 1024
    spare_idle_ms: Positive = 300_000


class Embedded(Section, frozen=True):
    source: str | None = None
    context_window: Annotated[int, Meta(ge=512)] = 4096
    unload_after_ms: Positive = 600_000


class Models(Section, frozen=True):
    cli: Clis = Clis()
    embedded: Embedded = Embedded()
    # By `provider/model`, or by a model's id alone.
    pricing: dict[str, Price] = {}


class Privacy(Section, frozen=True):
    loopback_is_local: bool = True


class Memory(Section, frozen=True):
    embedding_model: Annotated[str, Meta(min_length=1)] = "Xenova/all-MiniLM-L6-v2"
    unload_after_ms: Positive = 1_800_000


class Security(Section, frozen=True):
    cli_sandbox: Literal["auto", "required"] = "auto"
    foreign_memory_paths: tuple[str, ...] = ()


class Delegation(Section, frozen=True):
    """For all that one turn delegates, however deep."""

    max_depth: Annotated[int, Meta(ge=0, le=5)] = 3
    max_children: Positive = 100
    max_cost_usd: Annotated[float, Meta(gt=0)] = 25.0


class Storage(Section, frozen=True):
    # Zero is no limit.
    attachments_per_user_mb: Annotated[int, Meta(ge=0)] = 10_240


class Retention(Section, frozen=True):
    trace_days: Days = 90
    context_days: Days = 7
    audit_days: Days = 365
    approval_days: Days = 90
    run_days: Days = 180
    # What a routine wrote is the user's, so it goes only if they say so.
    routine_days: Days = 0
    crash_report_days: Days = 90
    file_copy_days: Days = 30
    database_copy_days: Days = 90


class Config(Section, frozen=True):
    server: Server = Server()
    log: Log = Log()
    auth: Auth = Auth()
    model: Models = Models()
    privacy: Privacy = Privacy()
    memory: Memory = Memory()
    security: Security = Security()
    delegation: Delegation = Delegation()
    storage: Storage = Storage()
    retention: Retention = Retention()


# Sections whose keys are names of the user's, in which a dot is only a dot.
FREE_KEYS: tuple[KeyPath, ...] = (("model", "pricing"),)
ENVIRONMENT = {
    "EYAS_HOST": "server.host",
    "EYAS_PORT": "server.port",
    "EYAS_PUBLIC_URL": "server.publicUrl",
    "EYAS_EMBEDDED_MODEL": "model.embedded.source",
    "EYAS_EMBEDDING_MODEL": "memory.embeddingModel",
}


def load_config(file: Path, environment: Mapping[str, str]) -> Config:
    values = _read(file) if file.exists() else {}
    variables = {key: name for name, key in ENVIRONMENT.items() if environment.get(name, "").strip()}
    values |= {(*key.split("."),): environment[name].strip() for key, name in variables.items()}
    # One key at a time, so that an error can name the whole of it.
    for path, value in values.items():
        try:
            msgspec.convert(_nest({path: value}), Config, strict=False)
        except msgspec.ValidationError as error:
            key = ".".join(path)
            where = f"{variables[key]} ({key})" if key in variables else f"{file}: {key}"
            raise StartError(f"{where}: {_problem(error, value)}") from None
    return msgspec.convert(_nest(values), Config, strict=False)


def _read(file: Path) -> dict[KeyPath, Any]:
    """Keys may be nested or written with dots, and a section may come twice. One with no value keeps its default."""
    import yaml

    from eyas.yaml_text import problem_in

    values: dict[KeyPath, Any] = {}

    # YAML reads 010 as 8 and 10:00 as 600, so a whole number is left as it was written.
    def collect(node: yaml.Node, path: KeyPath) -> None:
        if isinstance(node, yaml.MappingNode) and path[:-1] not in FREE_KEYS:
            for key, inner in node.value:
                name = str(key.value)
                collect(inner, (*path, *([name] if path in FREE_KEYS else name.split("."))))
        elif (
            value := node.value if node.tag.endswith(":int") else yaml.SafeLoader("").construct_document(node)
        ) is not None:
            if not path:
                raise StartError(f"{file}: expected lines of the form `key: value`")
            if values.setdefault(path, value) != value:
                raise StartError(f"{file}, line {node.start_mark.line + 1}: {'.'.join(path)} is set twice")

    try:
        if (document := yaml.compose(content := file.read_bytes(), yaml.SafeLoader)) is not None:
            collect(document, ())
    except yaml.MarkedYAMLError as error:
        raise StartError(f"{file}, {problem_in(content, error)}") from None
    except yaml.YAMLError:
        raise StartError(f"{file}: this is not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, ValueError, RecursionError) as error:
        raise StartError(f"{file}: {error}") from None
    except (LookupError, AttributeError, TypeError):
        raise StartError(f"{file}: a value does not fit the `!!` tag before it. Leave the tag out.") from None
    return values


def _nest(flat: dict[KeyPath, Any]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for (*sections, last), value in flat.items():
        level = nested
        for section in sections:
            level = level.setdefault(section, {})
        level[last] = value
    return nested


def _problem(error: msgspec.ValidationError, value: object) -> str:
    if "unknown field" in str(error) and not isinstance(value, dict):
        return "there is no such setting; see docs/configuration.md"
    if "^https?://" in str(error):
        return f"{value!r} is not an address like https://example.com/eyas, or its path is one of EYAS's own"
    return f"{value!r} is not valid. {re.sub(r' - at `.*', '', str(error))}"
