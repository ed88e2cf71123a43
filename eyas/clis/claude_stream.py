"""Claude Code's stream protocol: the lines that EYAS writes, and what those that it reads mean."""

from typing import Any

import msgspec

from eyas.clis.claude import PROFILE
from eyas.conversations.blocks import Image, Text, Thinking
from eyas.conversations.outcome import Cost, ErrorKind, StopReason, Usage
from eyas.providers import failures
from eyas.providers.catalog import price_of
from eyas.providers.events import Event
from eyas.providers.failures import ProviderError
from eyas.providers.models import ModelFacts
from eyas.providers.reasoning import LADDER, Reasoning
from eyas.providers.registry import default_model_id

# It lists no window, and compacts by itself when its real one fills.
WINDOW, LARGE_WINDOW = 200_000, 1_000_000
_COUNTS = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_STOP_REASONS: dict[object, StopReason] = {"max_tokens": "max_tokens", "refusal": "declined"}


def user_message(blocks: list[Text | Image], *, asks: bool = True) -> dict[str, Any]:
    content = [
        {"type": "text", "text": block.text}
        if isinstance(block, Text)
        else {"type": "image", "source": {"type": "base64", "media_type": block.media_type, "data": block.data}}
        for block in blocks
    ]
    # `client_composed` keeps it from reading `@path` and from running a slash command.
    line = {"type": "user", "client_composed": True, "parent_tool_use_id": None}
    return {**line, "message": {"role": "user", "content": content}, **({} if asks else {"shouldQuery": False})}


def models_in(listed: list[dict[str, Any]]) -> dict[str, ModelFacts]:
    models = {}
    for row in listed:
        value, runs = str(row["value"]), str(row.get("resolvedModel") or row["value"])
        offered = [*(row.get("supportedEffortLevels") or ()), *["none"] * bool(row.get("supportsThinkingOff"))]
        models[default_model_id(PROFILE.id) if value == "default" else value] = ModelFacts(
            name=f"{PROFILE.name} ({'Default' if value == 'default' else row.get('displayName') or value})",
            context_window=LARGE_WINDOW if "[1m]" in value else WINDOW,
            supports_tools=True,
            supports_images=True,
            reasoning=Reasoning(tuple(level for level in LADDER if level in offered)),
            price=price_of("anthropic", runs.removesuffix("[1m]")),
            runs=runs,
        )
    return models


class Reader:
    """Of one answer, with all its round trips."""

    def __init__(self) -> None:
        self._before: Usage | None = None
        self._counts: dict[str, int] = {}
        # Some of the round trip in hand has been shown, and it has not ended.
        self.is_midway = False
        self._streamed: set[object] = set()

    def streamed(self, event: dict[str, Any]) -> list[Event]:
        match event:
            case {"type": "content_block_delta", "delta": {"type": "text_delta", "text": str(text)}} if text:
                self.is_midway = True
                return [Text(text)]
            case {"type": "content_block_delta", "delta": {"type": "thinking_delta", "thinking": str(text)}} if text:
                return [Thinking(text)]
            case {"type": "message_start", "message": dict(message)}:
                self._before, self._counts = self._total() if self._counts else self._before, {}
                self._streamed.add(message.get("id"))
                return self._counted(message.get("usage"))
            case {"type": "message_delta"}:
                self.is_midway = False
                return self._counted(event.get("usage"))
        return []

    def whole(self, message: dict[str, Any]) -> list[Event]:
        """It repeats what was streamed, unless it fell back on a call without a stream. `<synthetic>` is an error."""
        if message.get("id") in self._streamed or message.get("model") == "<synthetic>":
            return []
        return [Text(block["text"]) for block in message["content"] if block.get("type") == "text"]

    def _counted(self, usage: object) -> list[Event]:
        self._counts |= _counts_in(usage)
        return [self._total()] if self._counts else []

    def _total(self) -> Usage:
        return _usage(self._counts).plus(self._before)


def totals(result: dict[str, Any]) -> list[Event]:
    """An answer that was interrupted may report zeros, and then the stream's own counts stand."""
    counts, usd = _counts_in(result.get("usage")), result.get("total_cost_usd")
    usage: list[Event] = [_usage(counts)] if any(counts.values()) else []
    return [*usage, Cost(float(usd), "reported")] if usd and isinstance(usd, int | float) else usage


def window(result: dict[str, Any]) -> int | None:
    """None where several models with different windows took part."""
    used = result.get("modelUsage")
    models = [one for one in used.values() if isinstance(one, dict)] if isinstance(used, dict) else []
    windows = {size for one in models if type(size := one.get("contextWindow")) is int and 0 < size < 10**9}
    return windows.pop() if len(windows) == 1 else None


def ending(result: dict[str, Any]) -> StopReason:
    """Raises ProviderError, which never says to try again: Claude Code has done that."""
    if result.get("stop_reason") in _STOP_REASONS:
        return _STOP_REASONS[result["stop_reason"]]
    if not result.get("is_error") and result.get("subtype") == "success":
        return "end_turn"
    said = str(result.get("result") or "; ".join(map(str, result.get("errors") or [result.get("subtype")])))
    status = result.get("api_error_status")
    if status == 401 or (not status and "/login" in said):
        raise PROFILE.not_signed_in()
    error = failures.from_response(status, {}, said.encode()) if isinstance(status, int) else failures.from_stream(said)
    raise ProviderError(error.kind, error.code, f"{PROFILE.name}: {said}")


def failed_start(error: ProviderError) -> ProviderError:
    """A version that lacks one of EYAS's options ends at once. No option is left out for it: most keep it isolated."""
    if error.code != "cli_exited" or "unknown option" not in error.detail:
        return error
    remedy = f"Update it to {PROFILE.tested_versions[-1]} or newer."
    return ProviderError("other", "cli_too_old", f"{error.detail}\n{remedy}")


def kind_of(status: object) -> ErrorKind:
    return failures.from_response(status, {}, b"").kind if isinstance(status, int) else "network"


def tool_results(message: dict[str, Any]) -> list[tuple[str, str, bool]]:
    """Each one's call id, its text, and whether it failed."""
    blocks = message["content"] if isinstance(message["content"], list) else []
    results = [block for block in blocks if block.get("type") == "tool_result"]
    return [(str(one["tool_use_id"]), _text(one.get("content")), bool(one.get("is_error"))) for one in results]


def _text(content: object) -> str:
    if isinstance(content, list):
        return "\n".join(str(part.get("text") or f"[{part.get('type')}]") for part in content)
    return content if isinstance(content, str) else msgspec.json.encode(content).decode() if content else ""


def _counts_in(usage: object) -> dict[str, int]:
    return {name: usage[name] for name in _COUNTS if type(usage.get(name)) is int} if isinstance(usage, dict) else {}


def _usage(counts: dict[str, int]) -> Usage:
    return Usage(*(counts.get(name, 0) for name in _COUNTS))
