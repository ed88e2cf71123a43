"""What a reasoning level means for a request's other settings, in any protocol."""

from eyas.providers.reasoning import Level, Reasoning
from eyas.providers.request import ModelRequest

# Where a number must be named and the model's own limit is unknown. Current models all reach it.
ASSUMED_OUTPUT_LIMIT = 8192
ROOM_FOR_THE_ANSWER = 4096

# For each level: the output limit that it needs, and its share of the largest thinking budget.
_NEEDS: dict[Level, tuple[int, float]] = {
    "minimal": (4096, 1 / 32),
    "low": (8192, 1 / 8),
    "medium": (16384, 1 / 4),
    "high": (32768, 1 / 2),
    "xhigh": (65536, 3 / 4),
    "max": (65536, 1),
}
_UNKNOWN = Reasoning()


def reasoning_of(request: ModelRequest) -> Reasoning:
    return request.facts.reasoning or _UNKNOWN


def thinks(request: ModelRequest) -> bool:
    """Whether the model is known to reason on this request."""
    reasoning = reasoning_of(request)
    if level := request.effort or reasoning.default:
        return level != "none"
    return bool(reasoning.levels) and "none" not in reasoning.levels


def wants_summary(request: ModelRequest) -> bool:
    reasoning = reasoning_of(request)
    return reasoning.summary_on_request and (request.effort or reasoning.default) != "none"


def temperature(request: ModelRequest, *, with_thinking: bool = True) -> float | None:
    refused = request.facts.supports_temperature is False or (not with_thinking and thinks(request))
    return None if refused else request.temperature


def thinking_budget(request: ModelRequest, least: int = 1) -> int:
    """Reasoning counts as output, so even the highest level leaves a quarter of the limit to the answer."""
    if request.effort is None or request.effort == "none":
        return 0
    most = (request.facts.max_output_tokens or ASSUMED_OUTPUT_LIMIT) * 3 // 4
    if bounds := reasoning_of(request).budget:
        least, most = max(least, bounds[0]), min(most, bounds[1])
    return max(least, int(most * _NEEDS[request.effort][1]))


def output_limit(request: ModelRequest) -> int | None:
    """The limit asked for, raised to what an explicit level needs, and never above the model's own."""
    asked, limit = request.max_tokens, request.facts.max_output_tokens
    if asked is None:
        return None
    if request.effort is not None and request.effort != "none":
        needed, reasoning = _NEEDS[request.effort][0], reasoning_of(request)
        if reasoning.control == "budget" or reasoning.budget:
            needed = max(needed, thinking_budget(request) + ROOM_FOR_THE_ANSWER)
        asked = max(asked, min(needed, limit or ASSUMED_OUTPUT_LIMIT))
    return min(asked, limit or asked)
