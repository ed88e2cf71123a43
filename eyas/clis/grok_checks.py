"""Judges what `grok inspect --json` reports, before a session starts."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from eyas.clis.acp.wire import Json, at, objects
from eyas.clis.profile import SERVER, Check, Failed, Plan

_LISTS: dict[str, Check] = {
    "hooks": "hooks",
    "plugins": "plugins",
    "lspServers": "plugins",
    "skills": "instructions",
    "projectInstructions": "instructions",
}


def project_settings(plan: Plan) -> Iterator[Path]:
    """A project's server that is named like the bridge would take its place, even untrusted."""
    for folder in plan.folders[:1]:
        for parent in (folder, *folder.parents):
            if any(parent.is_relative_to(root) for root in plan.folders):
                yield from (path for name in (".grok", ".mcp.json") if (path := parent / name).exists())


def of_files(run: Path, managed: Mapping[str, str]) -> list[Failed]:
    def is_as_written(name: str) -> bool:
        try:
            return (run / name).read_bytes() == managed[name].encode()
        except OSError:
            return False

    return [Failed("approval_lock", f"{name} has been changed.") for name in managed if not is_as_written(name)]


def of_report(status: int, output: bytes, run: Path) -> list[Failed]:
    try:
        report = json.loads(output)
    except (ValueError, RecursionError):
        report = None
    if status != 0 or not at(report, "permissions"):
        return [Failed("check_failed", f"`grok inspect --json` gave no report (exit status {status}).")]
    return [*_of_approval(report, f"{run}/.grok/"), *_of_additions(report)]


def _of_approval(report: Json, ours: str) -> Iterator[Failed]:
    permissions = at(report, "permissions")
    locks = objects(permissions.get("enforced"))
    if not any(lock.get("setting") == "alwaysApprove" and lock.get("enabled") is False for lock in locks):
        yield Failed("approval_lock", "Always-approve is not locked.")
    sources = [str(source) for source in found] if isinstance(found := permissions.get("sources"), list) else []
    if not any(source.startswith(f"{ours}config.toml") for source in sources):
        yield Failed("approval_lock", "The rule that makes every tool ask is not loaded.")
    for source in sources:
        if not source.startswith(f"{ours}config.toml"):
            yield Failed("approval_lock", f"Permission rules come from {source}.")
    for layer in objects(at(report, "configSources").get("layers")):
        path, note = str(layer.get("path")), layer.get("note")
        if layer.get("role") == "project":
            if report.get("projectTrusted") is not False:
                yield Failed("trusted_folder", f"{path} applies.")
        elif note != "empty" and (note or path not in (f"{ours}config.toml", f"{ours}requirements.toml")):
            yield Failed("approval_lock", f"Settings come from {path}{f' ({note})' if note else ''}.")


def _of_additions(report: Json) -> Iterator[Failed]:
    for server in objects(report.get("mcpServers")):
        if not server.get("disabledReason") or server.get("name") == SERVER:
            yield Failed("mcp_servers", f"The server {_named(server)} is configured.")
    for key, check in _LISTS.items():
        for item in objects(report.get(key)):
            if item.get("disabled") is not True and not _is_built_in(item):
                yield Failed(check, f"{_named(item)} would be loaded.")
    for agent in objects(report.get("agents")):
        if not _is_built_in(agent) and at(agent, "source").get("type") != "project":
            yield Failed("instructions", f"The agent {_named(agent)} would be loaded.")
    for cell in objects(at(report, "externalCompat").get("cells")):
        if cell.get("enabled") is not False:
            yield Failed("imports", f"It imports the {cell.get('surface')} of {cell.get('vendor')}.")


def _is_built_in(item: Json) -> bool:
    return at(item, "source").get("type") == "builtin"


def _named(item: Json) -> str:
    return str(item.get("name") or item.get("path") or at(item, "source").get("path") or item.get("target"))[:300]
