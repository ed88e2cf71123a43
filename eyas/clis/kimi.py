"""Kimi Code CLI, from version 2 on."""

import json
import tomllib
from collections.abc import Hashable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from eyas.clis import gateway_models, sign_in_files, toml
from eyas.clis.acp.wire import Json, at, count, text_of
from eyas.clis.profile import SERVER, Failed, Plan, Setup, Site
from eyas.clis.sign_in import DeviceProfile
from eyas.conversations.outcome import Notice, Usage
from eyas.providers.catalog import price_of
from eyas.providers.events import Event
from eyas.providers.models import ModelFacts, Price

FOLDER = ".kimi-code"
SERVICE, SERVICE_MODEL = "https://api.kimi.com/coding/v1", "kimi-for-coding"
# For a model that the API does not list by that name.
PRICED_AS = "kimi-k2.7-code"
SETTINGS = {
    "default_permission_mode": "manual",
    "telemetry": False,
    "merge_all_available_skills": False,
    "builtin_product_skills": False,
    "cloud_instructions": False,
    # Without this rule, reads do not ask, and neither do writes in a git repository.
    "permission": {"rules": [{"decision": "ask", "pattern": "*"}]},
    "loop_control": {"max_attempts_per_step": 3},
}
ENVIRONMENT = {
    "KIMI_DISABLE_TELEMETRY": "1",
    "KIMI_CODE_NO_AUTO_UPDATE": "1",
    "KIMI_DISABLE_CRON": "1",
    # The turn has its own limit for a tool.
    "KIMI_MCP_TOOL_TIMEOUT_MS": str(24 * 3600 * 1000),
    # It would start a login shell.
    "SHELL": "/usr/bin/false",
}
# All that is taken over from the settings that its login writes.
_FROM_LOGIN = ("default_model", "providers", "models", "thinking")
_OWN_WORDS = ("Compacting conversation context", "Compaction ", "Model request failed; retrying")
_EDIT = {name: name for name in ("path", "old_string", "new_string", "replace_all")}


class Kimi(DeviceProfile):
    id = "kimi-cli"
    name = "Kimi Code CLI"
    binary = "kimi"
    override_variable = "EYAS_KIMI_BIN"
    package = "@moonshot-ai/kimi-code"
    tested_versions = ("2.11.1",)
    # Its own fetch reaches loopback, where the gate could not follow a redirect.
    native_tools = frozenset({"read_file", "write_file", "edit_file", "grep", "glob"})
    tools: ClassVar = {
        "Read": ("read_file", {"path": "path"}),
        "Write": ("write_file", {"path": "path", "content": "content"}),
        "Edit": ("edit_file", _EDIT),
        "Grep": ("grep", {"pattern": "pattern", "path": "path", "glob": "glob", "-i": "ignore_case"}),
        "Glob": ("glob", {"pattern": "pattern", "path": "path"}),
    }
    bridged_name = f"mcp__{SERVER}__{{}}"
    bookkeeping = frozenset({"TodoList"})
    # One setting that it does not accept would silently void the rule that makes tools ask.
    inspection = ("doctor", "config")
    steering = "_session/steering"
    records_usage = True
    sign_in_folder = FOLDER

    def has_device_sign_in(self, site: Site) -> bool:
        has_token = any((site.home / FOLDER / "credentials").glob("*.json"))
        return has_token and "providers" in _of_login(site) and sign_in_files.is_for(site)

    def gateway(self, site: Site) -> str | None:
        return None if self.has_device_sign_in(site) else site.base_url or SERVICE

    def setup(self, site: Site, plan: Plan, run: Path) -> Setup:
        links = {}
        if url := self.gateway(site):
            models = _of_gateway(site, url, plan)
        else:
            models = _of_login(site)
            # The second holds the lock under which a token is refreshed.
            links = {f"{FOLDER}/{name}": site.home / FOLDER / name for name in ("credentials", "oauth")}
            (site.home / FOLDER / "oauth").mkdir(0o700, exist_ok=True)
        # An empty list would mean every tool.
        tools = [*self.granted(plan), *["TodoList"] * plan.has_tools, self.bridged_name.format("*")]
        # The file is a template, whose variables would bring in a project's instructions and skills.
        system = plan.system.replace("${", "$\u2060{").strip() or "You are a helpful assistant."
        return Setup(
            arguments=("acp",),
            environment=_environment(site),
            managed={
                f"{FOLDER}/config.toml": toml.dumps({**models, **SETTINGS, "tools": {"enabled": tools}}),
                f"{FOLDER}/SYSTEM.md": system,
            },
            links=links,
            shared=tuple(links.values()),
            hidden=tuple(path for path in _project_agents(plan) if any(map(path.is_relative_to, plan.folders))),
        )

    def login(self, site: Site) -> Setup:
        files = {f"{FOLDER}/config.toml": "telemetry = false\n"}
        return Setup(arguments=("login",), environment=_environment(site), files=files)

    def credentials(self, run: Path) -> dict[str, bytes]:
        files = [*(run / FOLDER / "credentials").glob("*.json"), run / FOLDER / "config.toml"]
        return {str(path.relative_to(run / FOLDER)): path.read_bytes() for path in files}

    def inspected(self, status: int, report: bytes, run: Path) -> list[Failed]:
        return [Failed("approval_lock", "`kimi doctor config` does not accept EYAS's settings.")] if status else []

    def inspection_key(self, site: Site, run: Path) -> Hashable:
        """The inspection costs as much as a second start."""
        return site.binary, hash((run / FOLDER / "config.toml").read_bytes())

    def unhidden(self, plan: Plan) -> list[Failed]:
        agents = [path for path in _project_agents(plan) if any(path.rglob("*.md"))]
        return [Failed("instructions", f"An agent in {path} could replace the system prompt.") for path in agents]

    def common_call(self, name: str, arguments: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
        """No call of EYAS's appends, and an approved one would run as a write of the whole file."""
        return None if name == "Write" and arguments.get("mode") == "append" else super().common_call(name, arguments)

    def arguments(self, call: Json) -> Json | None:
        """Before it has permission, it only streams them as the call's text."""
        if found := super().arguments(call):
            return found
        if (text := text_of(call.get("content")).rstrip()).endswith("}"):
            with suppress(ValueError, RecursionError):
                return at(json.loads(text))
        return None

    def known_models(self, site: Site, session: Json) -> dict[str, ModelFacts]:
        return {
            alias: ModelFacts(
                context_window=count(at(model), "max_context_size") or None,
                supports_images="image_in" in at(model).get("capabilities", ()),
            )
            for alias, model in at(_of_login(site), "models").items()
        }

    def price(self, site: Site, model: str) -> Price | None:
        """What the same model costs on Kimi's API. What a gateway charges is not known."""
        return None if site.base_url else price_of("kimi", model.rpartition("/")[2]) or price_of("kimi", PRICED_AS)

    def own_words(self, chunk: Json) -> Notice | None:
        text = str(at(chunk, "content").get("text")).lstrip()
        if "messageId" in chunk or not text.startswith(_OWN_WORDS):
            return None
        return {"code": "cli_compacted"} if text.startswith("Compaction completed") else {}

    def usage(self, result: Json, run: Path) -> list[Event]:
        total = None
        names = ("inputOther", "output", "inputCacheRead", "inputCacheCreation")
        for path in (run / FOLDER / "sessions").glob("*/*/agents/*/wire.jsonl"):
            with suppress(OSError, ValueError), path.open("rb") as lines:
                for line in lines:
                    if line.startswith(b'{"type":"usage.record"'):
                        used = at(json.loads(line), "usage")
                        total = Usage(*(count(used, name) for name in names)).plus(total)
        return [total] if total else []


def _environment(site: Site) -> dict[str, str]:
    chosen = {
        "KIMI_CODE_BASE_URL": site.base_url,
        "KIMI_CODE_OAUTH_HOST": site.host_environment.get("EYAS_KIMI_OAUTH_HOST"),
    }
    return ENVIRONMENT | {name: value for name, value in chosen.items() if value}


def _of_login(site: Site) -> Json:
    try:
        written = tomllib.loads((site.home / FOLDER / "config.toml").read_text())
    except (OSError, ValueError):
        return {}
    return {key: written[key] for key in _FROM_LOGIN if key in written}


def _of_gateway(site: Site, url: str, plan: Plan) -> Json:
    model, facts = gateway_models.chosen(site, url, plan.model, SERVICE_MODEL)
    able = ["tool_use", "thinking", *["image_in"] * (facts.supports_images is not False)]
    row = {"model": model, "max_context_size": facts.context_window or gateway_models.WINDOW, "capabilities": able}
    return {
        "default_model": model,
        "providers": {"gateway": {"type": "kimi", "base_url": url, "api_key": site.api_key or ""}},
        "models": {model: {"provider": "gateway", **row}},
    }


def _project_agents(plan: Plan) -> Iterator[Path]:
    """Kimi reads them at the top of the repository, trusted or not. In the sandbox that may be a lower folder."""
    for folder in plan.folders[:1]:
        above = (folder, *folder.parents)
        top = next((parent for parent in above if (parent / ".git").exists()), folder)
        for parent in dict.fromkeys((folder, top)):
            yield from (path for name in (FOLDER, ".agents") if (path := parent / name / "agents").exists())


PROFILE = Kimi()
