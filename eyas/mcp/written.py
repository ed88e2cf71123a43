"""Servers as people write them down: a block pasted from a vendor's page, or `config/mcp.yaml`."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from eyas.errors import Refusal, invalid
from eyas.json_text import map_strings
from eyas.mcp.names import slug
from eyas.mcp.servers import McpServerFields, Server, edited, split_arguments, split_command

_SECTIONS = ("mcpServers", "servers", "mcp", "mcp_servers", "context_servers")
_SYNONYMS = {"type": "transport", "serverUrl": "url", "httpUrl": "url", "environment": "env", "api_key": "apiKey"}
_SYNONYMS |= dict.fromkeys(("disabled_tools", "excludeTools"), "disabledTools")
_TRANSPORTS = {"streamablehttp": "http", "remote": "http", "local": "stdio"}
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_KEYS = {field.encode_name for field in msgspec.structs.fields(McpServerFields)}
# Other programs' own settings, without which a server does no more than it was meant to.
_IGNORED = {
    *("description", "title", "icon", "version", "gallery", "source", "note", "comment"),
    *("autoApprove", "alwaysAllow", "trust", "timeout", "startup_timeout_sec", "tool_timeout_sec"),
}
# The last branch is a default that was cut at a space.
_PLACEHOLDER = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^{}]*))?\}|\$\{[^{}]*\}|\$\{\w+:-")
_STRING = r'("(?:\\.|[^"\\])*")'


def pasted(text: str, home: str) -> list[Server]:
    """Takes comments, trailing commas and a block without its outer braces, as vendors publish them."""
    text = re.sub(r"(?m)^\s*```\w*\s*$", "", text.removeprefix("\ufeff")).replace("\xa0", " ")
    text = re.sub(_STRING + r"|//[^\n]*|/\*.*?\*/", lambda found: found[1] or "", text, flags=re.DOTALL).strip()
    text = f"{{{text}}}" if text.startswith('"') else text
    try:
        document = msgspec.json.decode(re.sub(_STRING + r"|,(?=\s*[}\]])", lambda found: found[1] or "", text))
    except (msgspec.DecodeError, RecursionError) as error:
        raise invalid("text", f"This is not JSON ({str(error)[:200]}).") from None
    if not (entries := _entries(document)):
        raise invalid("text", "There is no server in it. Paste a block that begins with mcpServers.")
    servers = []
    for name, entry in entries:
        try:
            servers.append(_server(name, entry, {"HOME": home}, "Write its value in its place."))
        except Refusal as refusal:
            raise invalid("text", f"{name[:100]}: {refusal.message}") from None
    return servers


def from_file(file: Path, environment: Mapping[str, str]) -> tuple[list[Server], list[str]]:
    """The servers, and what is wrong. One bad entry costs only itself."""
    if not file.exists():
        return [], []
    import yaml

    from eyas.yaml_text import problem_in

    try:
        node = yaml.compose(content := file.read_bytes(), yaml.SafeLoader)
        entries = _entries(None if node is None else _plain(node))
    except yaml.MarkedYAMLError as error:
        return [], [problem_in(content, error)]
    except yaml.YAMLError:
        return [], ["This is not UTF-8 text. Save it as UTF-8."]
    except (Refusal, OSError, ValueError, RecursionError) as error:
        return [], [str(error)]
    servers, problems = [], []
    for name, entry in entries:
        try:
            server = _server(name, entry, environment, "This variable is not set in the daemon's environment.")
            servers.append(msgspec.structs.replace(server, id=f"file-{slug(server.name)}", in_file=True))
        except Refusal as refusal:
            problems.append(f"{name}: {refusal.message}")
    return servers, problems


def _plain(node: Any) -> Any:
    """A value stays as it was written: YAML would read 010 as 8, 1.10 as 1.1 and `no` as false."""
    if node.id == "scalar":
        return None if node.tag.endswith(":null") and node.value != "~" else node.value
    if node.id == "sequence":
        return [_plain(inner) for inner in node.value]
    own: dict[str, Any] = {}
    merged: dict[str, Any] = {}
    for key, inner in node.value:
        name, value = str(key.value), _plain(inner)
        if name == "<<" and isinstance(value, dict):
            merged |= value
        elif own.setdefault(name, value) != value:
            raise ValueError(f"line {key.start_mark.line + 1}: {name} is set twice")
    return merged | own


def _filled_in(value: Any, variables: Mapping[str, str], if_unset: str) -> Any:
    def variable(found: re.Match[str]) -> str:
        known, default = variables.get("HOME" if found[1] == "userHome" else found[1]), found[2]
        if (text := known if default is None else known or default) is None:
            raise invalid(found[0][:100], if_unset)
        return text

    return map_strings(value, lambda text: _PLACEHOLDER.sub(variable, text))


def _entries(document: Any) -> list[tuple[str, Any]]:
    if isinstance(document, dict):
        if _is_entry(document):
            return _entries([document])
        if sections := [document[name] for name in _SECTIONS if name in document and not _is_entry(document[name])]:
            return [entry for section in sections for entry in _entries(section)]
        return list(document.items())
    if isinstance(document, list):
        return [(str(entry.get("name") or "") if isinstance(entry, dict) else "", entry) for entry in document]
    if document in (None, "~"):
        return []
    raise invalid("servers", "Expected a list of servers, or servers by name.")


def _is_entry(value: Any) -> bool:
    return isinstance(value, dict) and any(isinstance(value.get(key), str | list) for key in ("command", "url"))


def _server(name: str, entry: Any, variables: Mapping[str, str], if_unset: str) -> Server:
    if not isinstance(entry, dict):
        raise invalid("command", "Expected a command or a url.")
    values: dict[str, Any] = {
        _SYNONYMS.get(str(key), str(key)): value
        for key, value in entry.items()
        if value not in (None, [], {}) and key not in _IGNORED and (value != "~" or key == "cwd")
    }
    if values.get("tools") == ["*"]:
        del values["tools"]
    values = _filled_in(values | _in_words(values), variables, if_unset) | {"name": name}
    if isinstance(transport := values.get("transport"), str):
        bare = re.sub(r"[\W_]", "", transport.lower())
        values["transport"] = _TRANSPORTS.get(bare, bare)
    if isinstance(values.get("args"), list):
        values["args"] = [_text(argument) for argument in values["args"]]
    for key in ("env", "headers"):
        if isinstance(values.get(key), dict):
            values[key] = {variable: _text(value) for variable, value in values[key].items()}
    for key in [key for key in ("enabled", "disabled") if key in values]:
        if (truth := _TRUTH.get(str(values.pop(key)).strip().lower())) is None:
            raise invalid(key, "Write true or false.")
        values["enabled"] = truth == (key == "enabled")
    if unknown := sorted(values.keys() - _KEYS):
        raise invalid(unknown[0][:100], "There is no such setting; see docs/mcp.md.")
    try:
        return edited(Server(""), msgspec.convert(values, McpServerFields))
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$.")
        raise invalid(place.rstrip("`") or "server", problem) from None


def _in_words(values: Mapping[str, Any]) -> dict[str, Any]:
    """Before variables are filled in, so that a value with a space in it stays one argument."""
    command, args = values.get("command"), values.get("args", [])
    command = list(split_command(command.strip())) if isinstance(command, str) else command
    args = list(split_arguments(args)) if isinstance(args, str) else args
    if isinstance(command, list) and isinstance(args, list):
        return {"command": command[0], "args": command[1:] + args}
    return {}


def _text(value: Any) -> Any:
    return msgspec.json.encode(value).decode() if isinstance(value, int | float) else "" if value is None else value
