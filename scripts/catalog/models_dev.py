"""Reads models.dev's data (MIT): its `api.json`, or the copy that its makers build into the OpenCode executable."""

import json
import re
from pathlib import Path
from typing import Any

from eyas.providers.catalog.table import Entry, Rate
from eyas.providers.reasoning import LADDER, Level, Reasoning

_START = re.compile(rb'\{"?[\w.-]+"?:\{id:"[\w.-]+",env:\[')
_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`|![01]|[\w$.+-]+|.""", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:u\{(\w+)\}|u(\w{4})|x(\w\w)|(.))", re.DOTALL)
# Any level can be turned into a number of tokens.
_BUDGET_LEVELS: tuple[Level, ...] = ("low", "medium", "high", "xhigh", "max")


def read(path: Path) -> dict[str, Any]:
    """The executable is only read, never run."""
    data = path.read_bytes()
    if path.suffix != ".json":
        start = _START.search(data)
        if start is None:
            raise SystemExit(f"{path} holds no models.dev data.")
        data = _as_json(data[start.start() :].decode(errors="replace")).encode()
    providers: dict[str, Any] = json.loads(data)
    return providers


def _as_json(source: str) -> str:
    """The minified JavaScript object at the start of `source`."""
    parts, depth = [], 0
    for match in _TOKEN.finditer(source):
        token = match[0]
        if token[0] in "\"'`":
            token = json.dumps(_ESCAPE.sub(_unescaped, token[1:-1]))
        elif token[0] == "!":
            token = "true" if token == "!0" else "false"
        elif source[match.end()] == ":":
            token = json.dumps(token)
        elif token[0] in "-.0123456789":
            token = repr(float(token)).removesuffix(".0")
        parts.append(token)
        depth += (token == "{") - (token == "}")
        if depth == 0:
            break
    return "".join(parts)


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2] or escape[3]
    return chr(int(code, 16)) if code else {"n": "\n", "t": "\t"}.get(escape[4], escape[4])


def chats(model: dict[str, Any]) -> bool:
    modalities = model["modalities"]
    other = re.search(r"embed|whisper|rerank|transcribe|\bbge-", model["id"].lower())
    return "text" in modalities["input"] and modalities["output"] == ["text"] and not other


def entry(model: dict[str, Any], provider_id: str) -> Entry:
    limit = model["limit"]
    return Entry(
        "m",
        name=model["name"].strip(),
        # Where the prompt has a limit of its own, a prompt sized for the whole window would be refused.
        context_window=min(filter(None, (limit.get("input"), limit["context"])), default=None),
        max_output_tokens=limit["output"] or None,
        supports_tools=model.get("tool_call"),
        supports_images="image" in model["modalities"]["input"],
        supports_temperature=model.get("temperature"),
        rates=_rates(model),
        reasoning=_reasoning(model, provider_id),
    )


def _rates(model: dict[str, Any]) -> tuple[Rate, ...]:
    cost = model.get("cost", {})
    # A zero also stands for a trial, a subscription or a router, so only a model that is named free is taken as such.
    if "input" not in cost or not ((cost["input"] > 0 and cost["output"] > 0) or model["id"].endswith(":free")):
        return ()
    tiers = sorted(cost.get("tiers", ()), key=lambda tier: tier["tier"]["size"])
    return tuple(
        Rate(
            tier["input"],
            tier["output"],
            tier.get("cache_read") or None,
            tier.get("cache_write") or None,
            above=tier.get("tier", {}).get("size"),
        )
        for tier in (cost, *tiers)
    )


def _reasoning(model: dict[str, Any], provider_id: str) -> Reasoning | None:
    """Only for the providers whose way of taking a level is known."""
    if provider_id not in ("anthropic", "openai", "gemini", "kimi") or model["id"].startswith("gemma"):
        return None
    options = {option["type"]: option for option in model.get("reasoning_options", ())}
    anthropic, toggle = provider_id == "anthropic", "toggle" in options
    if budget := options.get("budget_tokens"):
        off: tuple[Level, ...] = ("none",) if toggle or anthropic else ()
        # One that can be off but takes no budget of zero is left off until a level is chosen.
        default: Level | None = "none" if off and budget["min"] > 0 else None
        # Anthropic's budget must stay below the output limit.
        span = budget["min"], budget.get("max", model["limit"]["output"] - 1)
        return Reasoning(off + _BUDGET_LEVELS, default, "budget", span, summary_on_request=not anthropic)
    if effort := options.get("effort"):
        levels = tuple(level for level in LADDER if level in effort["values"] or (level == "none" and toggle))
        # Asking Anthropic for a summary switches thinking on, so only a model that always thinks is asked.
        summary = not toggle if anthropic else provider_id != "kimi"
        return Reasoning(levels, control="adaptive" if anthropic else "named", summary_on_request=summary)
    return None
