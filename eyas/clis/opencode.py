"""OpenCode, on an API key: for a gateway that speaks Chat Completions, or else for OpenCode's own service."""

import json
import re
import secrets
from pathlib import Path
from typing import ClassVar

from eyas.clis import gateway_models, opencode_plugins
from eyas.clis.acp.profile import AcpProfile
from eyas.clis.acp.wire import Json, at, count
from eyas.clis.profile import SERVER, Failed, Plan, Setup, Site
from eyas.conversations.outcome import Usage
from eyas.providers.events import Event
from eyas.store import opencode_usage

PROVIDER = "opencode"
DATABASE = "session.db"
SETTINGS = ".config/opencode"
SYSTEM_SETTINGS = (Path("/etc/opencode"), Path("/Library/Application Support/opencode"))
_SWITCHED_OFF = (
    "PROJECT_CONFIG",
    "AUTOUPDATE",
    "MODELS_FETCH",
    "LSP_DOWNLOAD",
    "CLAUDE_CODE",
    "EXTERNAL_SKILLS",
    "DEFAULT_PLUGINS",
)
ENVIRONMENT = {
    **{f"OPENCODE_DISABLE_{name}": "1" for name in _SWITCHED_OFF},
    "OPENCODE_EXPERIMENTAL_DISABLE_FILEWATCHER": "1",
    "OPENCODE_DB": DATABASE,
    # It serves its whole API on a loopback port, which would be open to everyone on the host.
    "OPENCODE_SERVER_PASSWORD": secrets.token_urlsafe(24),
}
# Unless this package seems to be installed, every start downloads it. Only plugins would use it.
_PLUGIN_KIT = {
    f"{SETTINGS}/node_modules/.keep": "",
    f"{SETTINGS}/package-lock.json": json.dumps({"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}),
}


class OpenCode(AcpProfile):
    id = "opencode"
    name = "OpenCode"
    binary = "opencode"
    override_variable = "EYAS_OPENCODE_BIN"
    package = "opencode-ai"
    tested_versions = ("1.19.5",)
    # Unasked, its own read adds any AGENTS.md near the file, and its edit reads the file. Its fetch reaches loopback.
    native_tools = frozenset({"grep", "glob"})
    tools: ClassVar = {
        "grep": ("grep", {"pattern": "pattern", "path": "path", "include": "glob"}),
        "glob": ("glob", {"pattern": "pattern", "path": "path"}),
    }
    bridged_name = f"{SERVER}_{{}}"
    bookkeeping = frozenset({"todowrite"})
    asking_modes = frozenset({SERVER})
    asks_with_arguments = False
    steering = "session/prompt"

    def signed_in(self, site: Site) -> bool:
        return bool(site.api_key)

    def gateway(self, site: Site) -> str | None:
        return site.base_url

    def setup(self, site: Site, plan: Plan, run: Path) -> Setup:
        asking = self.granted(plan)
        asking += ["todowrite", "external_directory", self.bridged_name.format("*")] if plan.has_tools else []
        config = {
            # A tool that is denied is not offered.
            "permission": {"*": "deny", **dict.fromkeys(asking, "ask")},
            "experimental": {"continue_loop_on_deny": True, "mcp_timeout": 24 * 3600 * 1000},
            "tool_output": {"max_lines": 2**17, "max_bytes": 2**17},
            # Its summary would arrive as part of the answer, with nothing to tell them apart.
            "compaction": {"auto": False},
            "default_agent": SERVER,
            "agent": {
                # The first two are model calls of its own.
                **{name: {"disable": True} for name in ("title", "summary", "build", "plan")},
                SERVER: {"mode": "primary", "prompt": plan.system or "You are a helpful assistant."},
            },
            **model_settings(site, plan),
        }
        managed = settings_files(config)
        hidden = opencode_plugins.to_hide(plan)
        return Setup(arguments=("acp", "--pure"), environment=ENVIRONMENT, managed=managed, hidden=hidden)

    def unhidden(self, plan: Plan) -> list[Failed]:
        found = [path for folder in SYSTEM_SETTINGS for path in folder.glob("opencode.json*")]
        failed = [Failed("approval_lock", f"Settings come from {path}.") for path in found]
        return failed + opencode_plugins.loaded(plan)

    def model_value(self, site: Site, model: str) -> str:
        return f"{PROVIDER if site.base_url is None else SERVER}/{model}"

    def model_id(self, value: str) -> str:
        return value.partition("/")[2]

    def plan_in(self, name: str, arguments: Json) -> object:
        return arguments.get("todos") if name == "todowrite" else None

    def usage(self, result: Json, run: Path) -> list[Event]:
        """Its result has only the last model call's, so the sums come from the session's own record."""
        if totals := opencode_usage.totals(run / ".local" / "share" / "opencode" / DATABASE):
            fresh, written, thought, *cached = totals
        elif used := at(result, "usage"):
            names = ("input", "output", "thought", "cachedRead", "cachedWrite")
            fresh, written, thought, *cached = (count(used, f"{name}Tokens") for name in names)
        else:
            return []
        return [Usage(fresh, written + thought, cached[0], cached[1], thought)]


def settings_files(config: Json) -> dict[str, str]:
    always = {
        "$schema": "https://opencode.ai/config.json",
        "autoupdate": False,
        "share": "disabled",
        "snapshot": False,
        "formatter": False,
        "lsp": False,
    }
    # OpenCode would put a file or a variable in the place of `{file:…}` and `{env:…}`, before it parses.
    text = re.sub(r"\{(?=file:|env:)", r"\\u007b", json.dumps(always | config, indent=1))
    return {f"{SETTINGS}/opencode.json": text, **_PLUGIN_KIT}


def model_settings(site: Site, plan: Plan) -> Json:
    return {"enabled_providers": [PROVIDER if site.base_url is None else SERVER], **_provider(site, plan)}


def _provider(site: Site, plan: Plan) -> Json:
    if site.base_url is None:
        return {"provider": {PROVIDER: {"options": {"apiKey": site.api_key}}}}
    model, facts = gateway_models.chosen(site, site.base_url, plan.model, "default")
    row = {
        "limit": {
            "context": facts.context_window or gateway_models.WINDOW,
            "output": facts.max_output_tokens or 16_000,
        },
        "modalities": {"input": ["text", *["image"] * (facts.supports_images is not False)], "output": ["text"]},
        # It then offers three levels, and sends none unless one is chosen.
        "reasoning": True,
    }
    options = {"baseURL": site.base_url, "apiKey": site.api_key}
    gateway = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {model: row}}
    return {"model": f"{SERVER}/{model}", "provider": {SERVER: gateway}}


PROFILE = OpenCode()
