"""Claude Code's profile, and the checks of what it reports having loaded."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from eyas.clis import homes
from eyas.clis.claude_login import login_of
from eyas.clis.profile import SERVER, Failed, Plan, Profile, Setup, Site

BRIDGED = f"mcp__{SERVER}__"
PLAN_TOOL = "TodoWrite"
_OWN_TOOLS = {
    "read_file": "Read",
    "grep": "Grep",
    "glob": "Glob",
    "write_file": "Write",
    "edit_file": "Edit",
    "web_fetch": "WebFetch",
    "web_search": "WebSearch",
}
_BUILT_IN_PLUGINS = (
    *("agents-md", "telemetry", "cc-plugin-agents-md", "cc-plugin-telemetry", "cc-plugin-privacy"),
    *("cc-plugin-plugin-authoring", "cc-plugin-flag-gate", "cc-plugin-flag", "cc-plugin-verbs"),
)
_MET_PLUGINS = "built-in-plugins.txt"
_ARGUMENTS = (
    *("-p", "--input-format=stream-json", "--output-format=stream-json", "--verbose", "--include-partial-messages"),
    *("--setting-sources=", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"),
    *("--permission-mode=default", "--permission-prompt-tool=stdio", "--thinking-display=summarized"),
)
_SWITCHES = {
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_AUTOUPDATER": "1",
    "CLAUDE_AGENT_SDK_CLIENT_APP": "eyas",
    # Left to itself, it tries a refused key for three minutes.
    "CLAUDE_CODE_MAX_RETRIES": "2",
    # A longer result would go to a file in its HOME, which the gate lets nobody read.
    "MAX_MCP_OUTPUT_TOKENS": "100000",
    "ENABLE_TOOL_SEARCH": "false",
    # Together, these give it the one tool that states a whole plan.
    "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1",
    "CLAUDE_CODE_ENABLE_TASKS": "0",
}
# An organisation's policy still applies.
_MANAGED = (Path("/etc/claude-code"), Path("/Library/Application Support/ClaudeCode"))


class ClaudeCode(Profile):
    id = "claude-code"
    name = "Claude Code CLI"
    protocol = "claude"
    binary = "claude"
    override_variable = "EYAS_CLAUDE_CODE_BIN"
    package = "@anthropic-ai/claude-code"
    tested_versions = ("2.1.358", "2.1.281")
    native_tools = frozenset(_OWN_TOOLS)
    bridged_name = BRIDGED + "{}"
    limit_counts = "steps"

    def signed_in(self, site: Site) -> bool:
        return login_of(site) is not None

    def setup(self, site: Site, plan: Plan, run: Path) -> Setup:
        if (login := login_of(site)) is None:
            raise self.not_signed_in()
        settings = {
            # Without it, reads in the working folder never ask.
            "permissions": {"ask": ["*"]},
            "attribution": {"commit": "", "pr": ""},
            "includeGitInstructions": False,
            "enabledPlugins": dict.fromkeys(switched_off(site), False),
        }
        chosen = {"model": plan.model, "effort": None if plan.effort == "none" else plan.effort}
        return Setup(
            arguments=(
                *_ARGUMENTS,
                f"--tools={','.join(own_tools(plan))}",
                f"--settings={json.dumps(settings)}",
                *(f"--{name}={value}" for name, value in chosen.items() if value),
            ),
            environment={**login.environment, **_SWITCHES, "CLAUDE_CODE_TMPDIR": str(run / homes.TEMPORARY)},
            synced=login.synced,
            links=login.links,
            read_only=(*login.read_only, *_MANAGED),
        )

    def common_call(self, name: str, arguments: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
        def taken(*same: str, **renamed: str) -> dict[str, Any]:
            names = {**renamed, **{one: one for one in same}}
            return {ours: arguments[theirs] for ours, theirs in names.items() if theirs in arguments}

        match name:
            case "Read":
                return "read_file", taken("offset", "limit", path="file_path")
            case "Write":
                return "write_file", taken("content", path="file_path")
            case "Edit":
                everywhere = taken("replace_all") if arguments.get("replace_all") else {}
                return "edit_file", taken("old_string", "new_string", path="file_path") | everywhere
            case "Grep":
                return "grep", taken("pattern", "path", "glob", ignore_case="-i")
            case "Glob":
                return "glob", taken("pattern", "path")
            case "WebFetch":
                return "web_fetch", taken("url")
            case "WebSearch":
                return "web_search", taken("query")
        return None


PROFILE = ClaudeCode()


def own_tools(plan: Plan) -> list[str]:
    return [own for common, own in _OWN_TOOLS.items() if common in plan.native] + [PLAN_TOOL] * bool(plan.native)


def switched_off(site: Site) -> list[str]:
    met: list[str] = []
    with suppress(OSError):
        met = (site.home / _MET_PLUGINS).read_text().split()
    return sorted({*met, *(f"{name}@builtin" for name in _BUILT_IN_PLUGINS)})


def learn_plugins(site: Site, report: dict[str, Any]) -> bool:
    """Whether this version has built-in plugins that the next start will know to switch off."""
    known = switched_off(site)
    built_in = [str(plugin.get("source")) for plugin in report["plugins"] if plugin.get("path") == "builtin"]
    if new := [name for name in built_in if name.endswith("@builtin") and name not in known and len(name.split()) == 1]:
        (site.home / _MET_PLUGINS).write_text("\n".join([*known, *new]))
    return bool(new)


def failed_checks(report: dict[str, Any], plan: Plan, folder: Path) -> Iterator[Failed]:
    """Of the `init` report. One that lacks a field fails that check."""

    def others(field: str, expected: Iterable[str] = ()) -> str:
        if not isinstance(listed := report.get(field), list):
            return f"It does not report its {field}."
        names = {str(one.get("name") if isinstance(one, dict) else one) for one in listed}
        return ", ".join(sorted(names.difference(expected)))[:500]

    if report.get("permissionMode") != "default":
        yield Failed("approval_lock", f"Its permission mode is {report.get('permissionMode')}.")
    if report.get("cwd") != str(folder):
        yield Failed("working_folder", f"It works in {report.get('cwd')}.")
    if found := others("mcp_servers", [SERVER] if plan.bridged else []):
        yield Failed("mcp_servers", found)
    if found := others("plugins"):
        yield Failed("plugins", found)
    if report.get("skills") and (found := others("skills")):
        yield Failed("instructions", found)
    bridged = [name for name in report.get("tools") or () if plan.bridged and str(name).startswith(BRIDGED)]
    if found := others("tools", [*own_tools(plan), *bridged]):
        yield Failed("tools", found)
