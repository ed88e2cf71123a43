"""Grok CLI."""

from pathlib import Path
from typing import Any, ClassVar

from eyas.clis import grok_checks, sign_in_files, toml
from eyas.clis.acp.wire import Json, at, count, objects, reasoning_of
from eyas.clis.profile import SERVER, Failed, Plan, Setup, Site
from eyas.clis.sign_in import DeviceProfile
from eyas.conversations.outcome import Cost, Notice, Usage
from eyas.providers.events import Event
from eyas.providers.models import ModelFacts

TICKS_PER_DOLLAR = 10**10
_MCP_TOOLS = ("search_tool", "use_tool")
_IMPORTS = dict.fromkeys(("agents", "hooks", "mcps", "rules", "skills", "sessions"), False)
_FEATURES_OFF = (
    "telemetry",
    "session_search",
    "turn_summary",
    "title_refresh",
    "session_recap",
    "backend_tools",
    "feedback",
    "auto_wake",
    "codebase_indexing",
    "managed_config",
    "campaigns",
)
CONFIG = {
    "ui": {"permission_mode": "ask", "remember_tool_approvals": False},
    # Without this rule, reads and searches do not ask.
    "permission": {"ask": ["*"]},
    "features": {**dict.fromkeys(_FEATURES_OFF, False), "web_fetch": True},
    "compat": {"claude": _IMPORTS, "cursor": _IMPORTS, "codex": {"sessions": False}},
    "session": {"load_envrc": False},
    "marketplace": {"default_skills_installs_purged": True},
    # The call that titles a session has no switch, so it goes to a model with no address.
    "models": {"session_summary": "nowhere"},
    "model": {"nowhere": {"model": "nowhere", "base_url": "nowhere:", "api_key": "none", "hidden": True}},
}
REQUIREMENTS = {
    # Without this, Grok deletes the file when it starts.
    "fail_closed": True,
    "allow_managed_mcp_servers_only": True,
    "enable_all_project_mcp_servers": False,
    "allow_managed_hooks_only": True,
    "allowed_mcp_servers": [{"server_name": SERVER}],
    "ui": {"disable_bypass_permissions_mode": True},
    "cli": {"auto_update": False, "use_leader": False},
    "memory": {"enabled": False},
    "memory_v2": {"enabled": False},
    "features": {"telemetry": False, "session_search": False},
    "telemetry": {"trace_upload": False},
    "managed_mcps": {"enabled": False},
    "sandbox": {"auto_allow_bash": False},
}
MANAGED = {
    ".grok/config.toml": toml.dumps(CONFIG),
    ".grok/requirements.toml": toml.dumps(REQUIREMENTS),
    ".grok/trusted_folders.toml": "",
}
_EDIT = {"file_path": "path", "old_string": "old_string", "new_string": "new_string", "replace_all": "replace_all"}


class Grok(DeviceProfile):
    id = "grok-cli"
    name = "Grok CLI"
    binary = "grok"
    override_variable = "EYAS_GROK_BIN"
    package = "@xai-official/grok"
    tested_versions = ("1.0.41",)
    # Its web search never asks.
    native_tools = frozenset({"read_file", "write_file", "edit_file", "grep", "glob", "web_fetch"})
    tools: ClassVar = {
        "read_file": ("read_file", {"target_file": "path"}),
        "write": ("write_file", {"file_path": "path", "content": "content"}),
        "search_replace": ("edit_file", _EDIT),
        "grep": ("grep", {"pattern": "pattern", "path": "path", "glob": "glob", "-i": "ignore_case"}),
        "list_dir": ("glob", {"target_directory": "path"}),
        "web_fetch": ("web_fetch", {"url": "url"}),
    }
    bridged_name = f"{SERVER}__{{}}"
    bridged_advice = " Find them with search_tool, and call one through use_tool: `tool_name` and `tool_input`."
    bookkeeping = frozenset({"search_tool", "todo_write"})
    needs_ripgrep = False
    inspection = ("inspect", "--json")
    announces_tools = True
    # Otherwise a prompt is cut near 100 KB.
    prompt_meta: ClassVar = {"verbatim": True}
    sign_in_folder = ".grok"
    takes_api_key = True

    def has_device_sign_in(self, site: Site) -> bool:
        return (site.home / ".grok" / "auth.json").is_file() and sign_in_files.is_for(site)

    def setup(self, site: Site, plan: Plan, run: Path) -> Setup:
        # Processes that share the file refresh its token once between them.
        shared = (site.home / ".grok",) if self.has_device_sign_in(site) else ()
        login = {"GROK_AUTH_PATH": str(shared[0] / "auth.json")} if shared else {"XAI_API_KEY": site.api_key or ""}
        return Setup(
            arguments=("agent", "--no-leader", "stdio"),
            environment=_environment(site) | login,
            managed=MANAGED,
            shared=shared,
            hidden=tuple(grok_checks.project_settings(plan)),
        )

    def login(self, site: Site) -> Setup:
        return Setup(arguments=("login", "--device-auth"), environment=_environment(site), managed=MANAGED)

    def credentials(self, run: Path) -> dict[str, bytes]:
        return {"auth.json": (run / ".grok" / "auth.json").read_bytes()}

    def inspected(self, status: int, report: bytes, run: Path) -> list[Failed]:
        return grok_checks.of_report(status, report, run) + grok_checks.of_files(run, MANAGED)

    def session_meta(self, plan: Plan) -> Json:
        offered = self._offered(plan)
        # An empty list would mean every tool.
        withheld = [name for name in ("todo_write", *_MCP_TOOLS) if name not in offered]
        tools = ["todo_write", *self.granted(plan)]
        return {
            # A change of model later on would drop the system prompt.
            **({"modelId": plan.model} if plan.model else {}),
            "systemPromptOverride": plan.system or "You are a helpful assistant.",
            # A prompt then waits for the bridge.
            "startupHints": {"nonInteractive": True},
            "agentProfile": {"name": SERVER, "description": "EYAS", "tools": tools, "disallowedTools": withheld},
        }

    def foreign_tools(self, update: Json, plan: Plan) -> list[str] | None:
        if not isinstance(names := at(update, "_meta").get("tools"), list):
            return None
        return [name for name in map(str, names) if name not in self._offered(plan) and not self.is_bridged(name, {})]

    def _offered(self, plan: Plan) -> list[str]:
        return [*self.granted(plan), *["todo_write"] * plan.has_tools, *(_MCP_TOOLS if plan.bridged else ())]

    def common_call(self, name: str, arguments: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
        call = super().common_call(name, arguments)
        return ("glob", {"pattern": "*", **call[1]}) if call and name == "list_dir" else call

    def is_bridged(self, name: str, arguments: Json) -> bool:
        return super().is_bridged(str(arguments.get("tool_name")) if name == "use_tool" else name, arguments)

    def tool_name(self, call: Json) -> str:
        return str(at(call, "_meta", "x.ai/tool").get("name") or super().tool_name(call))

    def output(self, call: Json) -> str:
        raw = at(call, "rawOutput")
        if isinstance(found := raw.get("stdout"), list) and all(
            type(byte) is int and 0 <= byte < 256 for byte in found
        ):
            return bytes(found).decode(errors="replace")
        told = at(raw, "Content").get("content") or at(raw, "EditsApplied").get("tool_output_for_prompt")
        return super().output(call) or str(told or "")

    def known_models(self, site: Site, session: Json) -> dict[str, ModelFacts]:
        known = {}
        for model in objects(at(session, "models").get("availableModels")):
            efforts = objects(at(model, "_meta").get("reasoningEfforts"))
            default = next((str(effort.get("id")) for effort in efforts if effort.get("default")), None)
            known[str(model.get("modelId"))] = ModelFacts(
                context_window=count(at(model, "_meta"), "totalContextTokens") or None,
                # It passes images on, although it says that it takes none.
                supports_images=True,
                reasoning=reasoning_of((str(effort.get("id")) for effort in efforts), default),
            )
        return known

    def events_in(self, params: Json, so_far: Json) -> tuple[list[Event], Notice | None]:
        update = at(params, "update")
        match update.get("sessionUpdate"):
            case "auto_compact_completed":
                return [], {"code": "cli_compacted"}
            case "response_completed" if used := at(update, "usage"):
                # So that an answer that is stopped still has its usage.
                names = ("input", "output", "cache_read_input", "cache_creation_input", "reasoning")
                so_far["usage"] = Usage(*(count(used, f"{name}_tokens") for name in names)).plus(so_far.get("usage"))
                return [so_far["usage"]], None
        return [], None

    def usage(self, result: Json, run: Path) -> list[Event]:
        if not (used := at(result, "_meta", "usage")):
            return []
        read, written = count(used, "cachedReadTokens"), count(used, "cacheCreationTokens")
        fresh = max(count(used, "inputTokens") - read - written, 0)
        usage = Usage(fresh, count(used, "outputTokens"), read, written, count(used, "reasoningTokens"))
        ticks = count(used, "costUsdTicks")
        return [usage, Cost(ticks / TICKS_PER_DOLLAR, "reported")] if ticks else [usage]


def _environment(site: Site) -> dict[str, str]:
    chosen = {
        "GROK_MANAGED_CONFIG": "0",
        "GROK_MAX_RETRIES": "3",
        "GROK_TURN_TRANSIENT_RETRY": "0",
        # It would move the rest of a longer result to a file that no tool may read.
        "GROK_MAX_MCP_OUTPUT_BYTES": str(2**17),
        "GROK_XAI_API_BASE_URL": site.base_url,
        "GROK_CLI_CHAT_PROXY_BASE_URL": site.base_url,
        "GROK_OAUTH2_ISSUER": site.host_environment.get("EYAS_GROK_OAUTH_ISSUER"),
        "GROK_OAUTH2_CLIENT_ID": site.host_environment.get("EYAS_GROK_OAUTH_CLIENT_ID"),
    }
    return {name: value for name, value in chosen.items() if value}


PROFILE = Grok()
