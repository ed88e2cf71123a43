"""How a server is configured, and what a change to that may be."""

import json
import re
import shlex
from collections.abc import Mapping
from typing import Annotated, Literal, TypeAlias
from urllib.parse import urlsplit

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from eyas.errors import Refusal, invalid, not_found
from eyas.mcp.names import slug
from eyas.record import Record, given
from eyas.text import one_line

McpTransport: TypeAlias = Literal["stdio", "http", "sse"]
Line = Annotated[str, Meta(max_length=16_384)]

_VARIABLE = re.compile(r"[^=\0\s]+")
_HEADER = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_HEADER_VALUE = re.compile(r"[ -~]*")


class McpOAuthClient(Record, frozen=True, forbid_unknown_fields=True):
    """For an authorisation server that registers no clients by itself."""

    client_id: Line | None = None
    client_secret: Line | None = None
    client_metadata_url: Line | None = None


class Server(Record, frozen=True):
    id: str
    name: str = ""
    transport: McpTransport = "stdio"
    enabled: bool = True
    command: str | None = None
    args: tuple[str, ...] = ()
    env: dict[str, str] = msgspec.field(default_factory=dict)
    cwd: str | None = None
    # By the server's own names for them.
    disabled_tools: tuple[str, ...] = ()
    url: str | None = None
    api_key: str | None = None
    headers: dict[str, str] = msgspec.field(default_factory=dict)
    oauth_client: McpOAuthClient | None = None
    catalog_id: str | None = None
    # It stands in `config/mcp.yaml`, and is changed there.
    in_file: bool = False

    @property
    def has_key(self) -> bool:
        return bool(self.api_key) or "authorization" in map(str.lower, self.headers)

    @property
    def identity(self) -> str:
        """What people allowed its tools holds only while this stays the same."""
        return json.dumps((self.id, self.name, self.command, self.args, self.cwd, _origin(self.url)))


class McpServerFields(Record, frozen=True):
    name: Annotated[str, Meta(max_length=100)] | UnsetType = UNSET
    transport: McpTransport | UnsetType = UNSET
    enabled: bool | UnsetType = UNSET
    command: Line | UnsetType | None = UNSET
    # One line is split as a shell would split it.
    args: tuple[Line, ...] | Line | UnsetType | None = UNSET
    # Here and in `headers`, a null keeps the stored value, and a name that is left out is removed.
    env: dict[str, Line | None] | UnsetType | None = UNSET
    cwd: Line | UnsetType | None = UNSET
    disabled_tools: tuple[Line, ...] | UnsetType = UNSET
    url: Line | UnsetType | None = UNSET
    api_key: Line | UnsetType | None = UNSET
    headers: dict[str, Line | None] | UnsetType | None = UNSET
    oauth_client: McpOAuthClient | UnsetType | None = UNSET


class Servers(Struct, frozen=True):
    by_id: Mapping[str, Server]
    # What is wrong with `config/mcp.yaml`.
    file_problems: tuple[str, ...] = ()

    def get(self, server_id: str) -> Server:
        if server_id not in self.by_id:
            raise not_found("mcp_server")
        return self.by_id[server_id]

    def changeable(self, server_id: str) -> Server:
        if (server := self.get(server_id)).in_file:
            raise Refusal(409, "mcp_server_in_file", "This server is set in config/mcp.yaml. Change it there.")
        return server

    def with_server(self, server: Server) -> "Servers":
        own = slug(server.name).lower()
        if any(other.id != server.id and slug(other.name).lower() == own for other in self.by_id.values()):
            raise Refusal(409, "mcp_name_taken", f"There is a server named {server.name} already.", field="name")
        return replace(self, by_id={**self.by_id, server.id: server})

    def without(self, server_id: str) -> "Servers":
        self.changeable(server_id)
        return replace(self, by_id={key: server for key, server in self.by_id.items() if key != server_id})


def split_arguments(line: str, field: str = "args") -> tuple[str, ...]:
    try:
        return tuple(shlex.split(line.replace("\\\n", " ")))
    except ValueError:
        raise invalid(field, "A quotation mark is not closed, or a backslash ends the line.") from None


def split_command(command: str) -> tuple[str, ...]:
    """People put the whole line there. A path with a space in it begins like a path and has no option."""
    is_line = command.startswith(('"', "'")) or (" " in command and ("/" not in command.split()[0] or " -" in command))
    return split_arguments(command, "command") if is_line else (command,)


def edited(server: Server, fields: McpServerFields) -> Server:
    changes = given(fields)
    for name in changes.keys() & {"command", "cwd", "url", "api_key"}:
        changes[name] = (changes[name] or "").strip() or None
    if server.url and _origin(changes.get("url", server.url)) != _origin(server.url):
        # What was meant for one host is not sent to another.
        server = replace(server, api_key=None, headers={}, oauth_client=None)
    if "args" in changes:
        changes["args"] = split_arguments(fields.args) if isinstance(fields.args, str) else fields.args or ()
    for name in changes.keys() & {"env", "headers"}:
        kept, sent = getattr(server, name), changes[name] or {}
        changes[name] = {k: kept[k] if v is None else v for k, v in sent.items() if v is not None or k in kept}
    if not server.name and "transport" not in changes and changes.get("url") and not changes.get("command"):
        changes["transport"] = "sse" if ends_in_sse(changes["url"]) else "http"
    server = replace(server, **changes)
    if not (name := one_line(server.name)):
        raise invalid("name", "A server needs a name.")
    server = replace(server, name=name)
    return _as_local(server) if server.transport == "stdio" else _as_remote(server)


def ends_in_sse(url: str) -> bool:
    return url.partition("?")[0].rstrip("/").endswith("/sse")


def _as_local(server: Server) -> Server:
    if not (command := server.command):
        raise invalid("command", "Name the program to run.")
    command, *first = split_command(command)
    server = replace(server, command=command, args=(*first, *server.args))
    if "\0" in (server.cwd or ""):
        raise invalid("cwd", "It holds a NUL character.")
    if not command or "\0" in "".join((command, *server.args, *server.env.values())):
        raise invalid("command", "The command is empty, or it, an argument or a variable holds a NUL character.")
    if wrong := [name for name in server.env if not _VARIABLE.fullmatch(name)]:
        raise invalid("env", f"{wrong[0][:100]!r} cannot be a variable's name.")
    return replace(server, url=None, api_key=None, headers={}, oauth_client=None)


def _as_remote(server: Server) -> Server:
    if _origin(server.url) is None:
        raise invalid("url", "Give an address that begins with http:// or https://.")
    key = server.api_key and re.sub(r"(?i)^bearer\s+", "", server.api_key)
    if key and not _HEADER_VALUE.fullmatch(key):
        raise invalid("apiKey", "A key has only printable ASCII characters.")
    headers = {name: value.strip() for name, value in server.headers.items()}
    if wrong := [n for n, value in headers.items() if not (_HEADER.fullmatch(n) and _HEADER_VALUE.fullmatch(value))]:
        raise invalid("headers", f"{wrong[0][:100]!r} is no header's name, or its value is not printable ASCII.")
    return replace(server, command=None, args=(), env={}, cwd=None, api_key=key, headers=headers)


def _origin(url: str | None) -> tuple[str, str, int | None] | None:
    try:
        parts = urlsplit(url or "")
        is_web = parts.scheme in ("http", "https") and not re.search(r"\s", url or "")
        return (parts.scheme, parts.hostname, parts.port) if is_web and parts.hostname else None
    except ValueError:
        return None


def callback_path(part: str) -> str:
    """Each authorisation server gets an address of its own, so that none can answer for another."""
    return f"/api/v1/mcp/oauth/{part}/callback"
