"""Requests in Anthropic's Messages protocol."""

from typing import Any

from msgspec.structs import replace

from eyas.conversations.blocks import Block, Image, Text, Thinking, ToolCall, ToolResult
from eyas.providers.http.client import HttpClient
from eyas.providers.http.messages import HttpRequest
from eyas.providers.models import ModelFacts
from eyas.providers.request import ModelRequest, PromptMessage
from eyas.providers.wire import effort
from eyas.providers.wire.adapter import Adapter
from eyas.providers.wire.anthropic_models import LEAST_BUDGET, list_anthropic_models
from eyas.providers.wire.anthropic_reader import AnthropicReader
from eyas.providers.wire.openai_models import list_openai_models
from eyas.providers.wire.schemas import for_anthropic

MAX_IMAGE_CHARACTERS = 5 * 2**20
_CACHED = {"type": "ephemeral"}


class AnthropicMessages(Adapter):
    reader_type = AnthropicReader
    pasted_paths = ("/v1/messages", "/v1")

    def request(self, request: ModelRequest) -> HttpRequest:
        history = self.history(request)
        messages = [{"role": message.role, "content": self._content(message.blocks)} for message in history]
        system: Any = request.system if request.system.strip() else None
        if self.quirks.prompt_caching:
            system = system and [{"type": "text", "text": system, "cache_control": _CACHED}]
            _mark_for_caching(messages)
        max_tokens = _max_tokens(request)
        body = {
            "model": request.model,
            "system": system,
            "messages": messages,
            "max_tokens": max_tokens,
            "stream": True,
            "temperature": effort.temperature(request, with_thinking=False),
            # Unlike the others it says when one ended the answer, so it can have those that it takes.
            "stop_sequences": [stop for stop in request.stop_sequences if stop.strip()] or None,
            **_tools(request, history),
            **_reasoning(request, messages, max_tokens),
        }
        return self.post("/v1/messages", body)

    async def list_models(self, http: HttpClient) -> dict[str, ModelFacts]:
        if self.quirks.openai_models_path and self.base_url.endswith("/anthropic"):
            url = self.base_url.removesuffix("/anthropic") + self.quirks.openai_models_path
            return await list_openai_models(http, HttpRequest(url, super().headers()), self.quirks)
        return await list_anthropic_models(http, self)

    def headers(self) -> dict[str, str]:
        headers = {"anthropic-version": "2023-06-01"}
        if self.endpoint.api_key:
            headers["x-api-key"] = self.endpoint.api_key
        return headers | super().headers() if self.quirks.key_as_bearer_too else headers

    def takes(self, image: Image) -> bool:
        return len(image.data) <= MAX_IMAGE_CHARACTERS

    def _content(self, blocks: list[Block]) -> list[dict[str, Any]]:
        content: list[dict[str, Any]] = []
        has_calls = False
        for block in blocks:
            if isinstance(block, Text):
                content.append({"type": "text", "text": block.text})
            elif isinstance(block, ToolCall):
                has_calls = True
                content.append({"type": "tool_use", "id": block.id, "name": block.name, "input": block.input})
            elif isinstance(block, ToolResult):
                output, failed = block.output if block.output.strip() else "(no output)", block.status != "succeeded"
                content.append(
                    {"type": "tool_result", "tool_use_id": block.call_id, "content": output, "is_error": failed}
                )
            elif isinstance(block, Image):
                source = {"type": "base64", "media_type": block.media_type, "data": block.data}
                content.append({"type": "image", "source": source})
            elif isinstance(block, Thinking) and block.replay:
                content.append(block.replay if "data" in block.replay else {**block.replay, "thinking": block.text})
        if has_calls and self.quirks.reasoning_replay == "reasoning_content" and not _opens_with_thinking(content):
            thought = "".join(block.text for block in blocks if isinstance(block, Thinking))
            content.insert(0, {"type": "thinking", "thinking": thought or " ", "signature": ""})
        return content


def _max_tokens(request: ModelRequest) -> int:
    """It is mandatory. Some servers count it against the window, so by default it takes half of that at most."""
    facts = request.facts
    default = facts.max_output_tokens or effort.ASSUMED_OUTPUT_LIMIT
    if facts.context_window:
        default = min(default, facts.context_window // 2)
    return effort.output_limit(replace(request, max_tokens=request.max_tokens or default)) or default


def _tools(request: ModelRequest, history: list[PromptMessage]) -> dict[str, Any]:
    if request.tools:
        return {
            "tools": [
                {"name": t.name, "description": t.description, "input_schema": for_anthropic(t)} for t in request.tools
            ]
        }
    # Tool blocks can be refused where no tool is defined. So those that were used are named, and forbidden.
    if used := {block.name for message in history for block in message.blocks if type(block) is ToolCall}:
        tools = [
            {"name": name, "description": "Not available now.", "input_schema": {"type": "object", "properties": {}}}
            for name in sorted(used)
        ]
        return {"tools": tools, "tool_choice": {"type": "none"}}
    return {}


def _reasoning(request: ModelRequest, messages: list[dict[str, Any]], max_tokens: int) -> dict[str, Any]:
    reasoning = effort.reasoning_of(request)
    display = {"display": "summarized"} if reasoning.summary_on_request else {}
    if request.effort is None:
        asks = display and reasoning.control == "adaptive" and effort.thinks(request)
        return {"thinking": {"type": "adaptive", **display}} if asks else {}
    if request.effort == "none":
        return {"thinking": {"type": "disabled"}}
    named = reasoning.control in ("named", "adaptive")
    fields: dict[str, Any] = {"output_config": {"effort": request.effort}} if named else {}
    if reasoning.control == "adaptive":
        fields["thinking"] = {"type": "adaptive", **display}
    elif (reasoning.budget or not named) and _may_start_thinking(messages):
        budget = effort.thinking_budget(request, LEAST_BUDGET)
        if budget < max_tokens:
            fields["thinking"] = {"type": "enabled", "budget_tokens": budget, **display}
    return fields


def _may_start_thinking(messages: list[dict[str, Any]]) -> bool:
    """A tool loop that began without signed thinking, as on another model, has to end without it."""
    at = len(messages) - 1
    while at > 0 and _only_answers_calls(messages[at]["content"]):
        at -= 2
    return at + 1 >= len(messages) or _opens_with_thinking(messages[at + 1]["content"])


def _only_answers_calls(content: list[dict[str, Any]]) -> bool:
    """The images of results follow them."""
    return {block["type"] for block in content} in ({"tool_result"}, {"tool_result", "image"})


def _opens_with_thinking(content: list[dict[str, Any]]) -> bool:
    return any(block["type"] in ("thinking", "redacted_thinking") for block in content[:1])


def _mark_for_caching(messages: list[dict[str, Any]]) -> None:
    """The end, for the next tool step. And all before the user's latest words, for the next turn."""
    spoken = (
        at
        for at in range(len(messages) - 1, -1, -1)
        if messages[at]["role"] == "user" and any(block["type"] != "tool_result" for block in messages[at]["content"])
    )
    for at in {len(messages) - 1, next(spoken, 0) - 1} - {-1}:
        if markable := [block for block in messages[at]["content"] if "thinking" not in block["type"]]:
            markable[-1]["cache_control"] = _CACHED
