"""The Agent Client Protocol's messages, made and read. Nothing that a CLI sends is taken to have its shape."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from msgspec import Struct

from eyas.conversations.blocks import Image, Text
from eyas.conversations.outcome import StopReason
from eyas.providers.failures import ProviderError, from_response, from_stream
from eyas.providers.reasoning import LADDER, Level, Reasoning, level_of

Json: TypeAlias = dict[str, Any]

VERSION = 1
AUTH_REQUIRED, NOT_FOUND, RATE_LIMITED, NO_SUCH_METHOD = -32000, -32002, -32003, -32601

_STOP_REASONS: dict[str, StopReason] = {"end_turn": "end_turn", "max_tokens": "max_tokens", "refusal": "declined"}
_STATUS_BY_CODE = {"provider.rate_limit": 429, "provider.auth_error": 401, "context.overflow": 413}


def at(value: object, *keys: str) -> Json:
    """The object under these keys, or an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def count(value: Json, key: str) -> int:
    return found if type(found := value.get(key)) is int and 0 <= found < 2**53 else 0


def text_of(content: object) -> str:
    """Of a tool call."""
    return "\n".join(text for item in objects(content) if isinstance(text := at(item, "content").get("text"), str))


def prompt_blocks(prompt: Sequence[Text | Image]) -> list[Json]:
    return [
        {"type": "text", "text": block.text}
        if isinstance(block, Text)
        else {"type": "image", "mimeType": block.media_type, "data": block.data}
        for block in prompt
    ]


def plan_entries(entries: object) -> list[tuple[str, str]]:
    return [
        (str(entry.get("content", "")), status if status in ("in_progress", "completed") else "pending")
        for entry in objects(entries)
        if (status := str(entry.get("status"))) != "cancelled"
    ]


def permission_outcome(options: object, *, allowed: bool) -> Json:
    """Once or not at all. Options are told by their kind, since the widest may come first."""
    kind = "allow_once" if allowed else "reject_once"
    chosen = next((option for option in objects(options) if option.get("kind") == kind), None)
    return {"outcome": "selected", "optionId": chosen.get("optionId")} if chosen else {"outcome": "cancelled"}


def reason(name: str, told: str) -> str:
    """It reaches the model as a user's message, so it has to read as a result, and must name no file to inline."""
    inert = re.sub(r"(?<![A-Za-z0-9])@(?=\S)|<(?=/?tool-result)", "\\g<0>\u2060", f"{name[:100]}: {told}")
    return f"EYAS, not the user, answers your call.\n<tool-result>{inert}</tool-result>"


class Option(Struct, frozen=True):
    """One of a session's settings."""

    id: str
    current: str
    # The name of each value.
    offered: dict[str, str]


def option(options: object, category: str) -> Option | None:
    for one in objects(options):
        if one.get("category") == category:
            values = [value for item in objects(one.get("options")) for value in objects(item.get("options")) or [item]]
            names = {str(value.get("value")): str(value.get("name") or value.get("value")) for value in values}
            return Option(str(one.get("id")), str(one.get("currentValue")), names)
    return None


def reasoning_of(values: Iterable[str], default: str | None) -> Reasoning:
    offered = {value: level_of(value) for value in values}
    return Reasoning(
        tuple(level for level in LADDER if level in offered.values()),
        offered.get(default or ""),
        "switch" if "on" in offered else "named",
    )


def effort_value(effort: Option, wanted: Level | None) -> str | None:
    """The value to set. With no wish it is the model's default, in place of what a change of model left behind."""
    levels = {level: value for value in effort.offered if (level := level_of(value))}
    if wanted and levels:
        return levels[min(levels, key=lambda one: (abs(LADDER.index(one) - LADDER.index(wanted)), LADDER.index(one)))]
    return next((value for value in ("default", effort.current, "on", "high") if value in effort.offered), None)


def stop_reason(result: Json, name: str) -> StopReason:
    said = str(result.get("stopReason"))
    if said not in _STOP_REASONS:
        raise ProviderError("incomplete", "cli_incomplete", f"{name} ended its answer early ({said[:100]}).")
    return _STOP_REASONS[said]


def failure(error: Json, name: str) -> ProviderError:
    """It is not tried again, since the CLI has had attempts of its own."""
    data = error.get("data")
    more = data if isinstance(data, str) else at(data).get("message") or at(data).get("details") or ""
    said = ": ".join(filter(None, (str(error.get("message", "")), str(more)))).removeprefix("Internal error: ")
    status = (
        {AUTH_REQUIRED: 401, RATE_LIMITED: 429}.get(code if isinstance(code := error.get("code"), int) else 0)
        or count(at(data), "http_status")
        or _STATUS_BY_CODE.get(str(at(data).get("code")))
        or (int(found[1] or found[2]) if (found := re.search(r"^([45]\d\d) |\(([45]\d\d)\)", said)) else 0)
    )
    known = from_response(status, {}, json.dumps(said).encode()) if status else from_stream(said)
    return ProviderError(known.kind, known.code, f"{name}: {said}")
