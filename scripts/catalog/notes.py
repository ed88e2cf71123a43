"""What the EYAS 0.8 provider notes say of effort levels and temperature. It wins over models.dev."""

from msgspec.structs import replace

from eyas.providers.reasoning import LADDER, Level, Reasoning

NAME = "EYAS 0.8 provider notes"
DATE = "2027-01-02"


def _span(lowest: Level, highest: Level, *without: Level) -> tuple[Level, ...]:
    """Only a ladder that starts at minimal has that level."""
    levels = LADDER[LADDER.index(lowest) : LADDER.index(highest) + 1]
    return tuple(level for level in levels if level not in without and (level != "minimal" or level == lowest))


def _each(groups: dict[str, Reasoning], prefix: str = "") -> dict[str, Reasoning]:
    return {prefix + model_id: reasoning for ids, reasoning in groups.items() for model_id in ids.split()}


def _hiding(lowest: Level, default: Level | None = None) -> Reasoning:
    return Reasoning(_span(lowest, "max"), default, "adaptive", summary_on_request=True)


_CLAUDE_4_6 = _span("none", "max", "xhigh")
_ANTHROPIC = {
    "claude-fable-5 claude-fable-5-1": _hiding("low"),
    "claude-opus-5-5": _hiding("low", "medium"),
    "claude-opus-5 claude-sonnet-5": _hiding("none"),
    # The notes name this default for 4.8 only. Without it, asking 4.7 for a summary would switch its thinking on.
    "claude-opus-4-8 claude-opus-4-7": _hiding("none", "none"),
    "claude-opus-4-6 claude-sonnet-4-6": Reasoning(_CLAUDE_4_6, control="adaptive"),
}
_OPENAI = {
    "gpt-6-astra": Reasoning(_span("low", "max")),
    "gpt-5.6 gpt-5.6-sol gpt-5.6-terra gpt-5.6-luna": Reasoning(_span("none", "max"), "medium"),
    "gpt-5.5": Reasoning(_span("none", "xhigh"), "medium"),
    "gpt-5.4 gpt-5.4-mini gpt-5.4-nano gpt-5.2": Reasoning(_span("none", "xhigh"), "none"),
    "gpt-5.1": Reasoning(_span("none", "high"), "none"),
    "gpt-5 gpt-5-mini gpt-5-nano": Reasoning(_span("minimal", "high"), "medium"),
    "gpt-5-pro": Reasoning(("high",), "high"),
    "o1 o3 o3-mini o4-mini": Reasoning(_span("low", "high"), "medium"),
    "gpt-5.2-pro": Reasoning(_span("medium", "xhigh")),
    "gpt-5.4-pro": Reasoning(_span("medium", "xhigh"), "medium"),
    "gpt-5.5-pro": Reasoning(_span("medium", "xhigh"), "high"),
    "gpt-5.2-codex gpt-5.3-codex": Reasoning(_span("low", "xhigh")),
}
_GEMINI = {
    "gemini-3.8-flash gemini-3.7-flash gemini-3.1-pro-preview": _span("low", "high"),
    "gemini-3.6-flash gemini-3.5-flash gemini-3-flash-preview": _span("minimal", "high"),
    "gemini-3.5-flash-lite gemini-3.1-flash-lite": _span("minimal", "high"),
}

REASONING = {
    "anthropic": _each(_ANTHROPIC),
    "openai": _each({ids: replace(row, summary_on_request=True) for ids, row in _OPENAI.items()}),
    "gemini": _each({ids: Reasoning(levels, summary_on_request=True) for ids, levels in _GEMINI.items()}),
    "openrouter": {
        **_each({"claude-opus-4.6 claude-sonnet-4.6": Reasoning(_CLAUDE_4_6)}, "anthropic/"),
        **_each(_OPENAI, "openai/"),
        **_each({ids: Reasoning(levels) for ids, levels in _GEMINI.items()}, "google/"),
    },
    "kimi": _each(
        {
            "kimi-k3": Reasoning(("low", "high", "max"), "max"),
            "kimi-k2.6": Reasoning(("none", "high"), control="switch"),
            "kimi-k2.7-code kimi-k2.7-code-highspeed": Reasoning(),
        }
    ),
    "xai": _each({"grok-3-mini grok-3-mini-fast": Reasoning(("low", "high"))}),
    "ollama": _each({"gpt-oss gpt-oss:20b gpt-oss:120b": Reasoning(_span("low", "high"), "medium")}),
}

# Their reasoning models get no temperature, although some take one while they do not reason.
NO_TEMPERATURE = ("openai", "kimi")

# The default comes first: a capable model in the middle of the provider's price range.
BUILT_IN = {
    "anthropic": "claude-sonnet-5 claude-fable-5-1 claude-fable-5 claude-opus-5-5 claude-opus-5 claude-opus-4-8"
    " claude-sonnet-4-6 claude-haiku-4-5",
    "openai": "gpt-5.4 gpt-5.6 gpt-5.5 gpt-5-mini o3-mini gpt-4o gpt-4o-mini",
    "openrouter": "anthropic/claude-sonnet-4.6 anthropic/claude-opus-4.6 openai/gpt-5.5 google/gemini-3.1-pro-preview"
    " openai/gpt-4o",
    "gemini": "gemini-3.8-flash gemini-3.7-flash gemini-3.6-flash gemini-3.5-flash gemini-3.5-flash-lite"
    " gemini-3.1-flash-lite gemini-3.1-pro-preview gemini-3-flash-preview",
    "kimi": "kimi-k2.6 kimi-k3 kimi-k2.7-code",
    "xai": "grok-4.7 grok-4.3",
    "mistral": "mistral-medium-latest mistral-large-latest mistral-small-latest",
    "groq": "openai/gpt-oss-120b openai/gpt-oss-20b",
    "deepseek": "deepseek-v4-pro deepseek-flash",
    "cerebras": "gpt-oss-120b qwen-3.8-27b",
    "zai": "glm-5.3 glm-5.3-flash",
    "minimax": "MiniMax-M3 MiniMax-M3.1-Flash",
    "synthetic": "hf:zai-org/GLM-5.3 hf:zai-org/GLM-5.3-Flash hf:moonshotai/Kimi-K3 hf:openai/gpt-oss-120b",
    "xiaomi": "mimo-v2.6-pro mimo-v2.6-flash",
}
