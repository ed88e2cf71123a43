"""Requests in OpenAI's Chat Completions protocol, which most servers imitate."""

from collections.abc import Iterator
from typing import Any

import msgspec

from eyas.conversations.blocks import Block, Image, Text, Thinking, ToolCall, ToolResult
from eyas.providers.http.client import HttpClient
from eyas.providers.http.messages import HttpRequest
from eyas.providers.models import ModelFacts
from eyas.providers.request import ModelRequest, ToolDefinition
from eyas.providers.wire import effort, lm_studio_models
from eyas.providers.wire.adapter import Adapter
from eyas.providers.wire.chat_reader import ChatReader
from eyas.providers.wire.openai_models import list_openai_models


class ChatCompletions(Adapter):
    reader_type = ChatReader

    def request(self, request: ModelRequest) -> HttpRequest:
        messages: list[dict[str, Any]] = [{"role": "system", "content": request.system}] if request.system else []
        for message in self.history(request):
            if message.role == "assistant":
                messages.append(self._assistant(message.blocks))
            else:
                messages.extend(self._user(message.blocks))
        body = {
            "model": request.model,
            "messages": messages,
            "stream": True,
            "stream_options": None if self.quirks.usage_unasked else {"include_usage": True},
            "tools": [function_tool(tool, tool.schema) for tool in request.tools] or None,
            "max_tokens": effort.output_limit(request),
            "temperature": effort.temperature(request),
            **self._reasoning(request),
        }
        return self.post("/chat/completions", body)

    async def list_models(self, http: HttpClient) -> dict[str, ModelFacts]:
        if self.quirks.is_lm_studio:
            request = HttpRequest(self.base_url.removesuffix("/v1") + lm_studio_models.PATH, self.headers())
            if listed := await lm_studio_models.list_lm_studio_models(http, request):
                return listed
        return await list_openai_models(http, self.get("/models"), self.quirks)

    def _reasoning(self, request: ModelRequest) -> dict[str, Any]:
        if request.effort is None:
            return {}
        if self.quirks.effort_field == "reasoning":
            return {"reasoning": {"effort": request.effort}}
        if effort.reasoning_of(request).control == "switch":
            return {"thinking": {"type": "disabled" if request.effort == "none" else "enabled"}}
        return {"reasoning_effort": request.effort}

    def _user(self, blocks: list[Block]) -> Iterator[dict[str, Any]]:
        parts: list[dict[str, Any]] = []
        has_results = has_images = False
        for block in blocks:
            if isinstance(block, Text):
                parts.append({"type": "text", "text": block.text})
            elif isinstance(block, Image):
                has_images = True
                parts.append({"type": "image_url", "image_url": {"url": block.data_url}})
            elif isinstance(block, ToolResult):
                has_results = True
                yield {"role": "tool", "tool_call_id": block.call_id, "content": block.output}
        if parts:
            if has_results and self.quirks.assistant_follows_results:
                yield {"role": "assistant", "content": "Noted."}
            # Many imitators take only a string.
            yield {"role": "user", "content": parts if has_images else "\n\n".join([part["text"] for part in parts])}

    def _assistant(self, blocks: list[Block]) -> dict[str, Any]:
        text = "".join([block.text for block in blocks if isinstance(block, Text)])
        message: dict[str, Any] = {"role": "assistant", "content": text or None}
        if calls := [_call(block) for block in blocks if isinstance(block, ToolCall)]:
            message["tool_calls"] = calls
            thoughts = [block for block in blocks if isinstance(block, Thinking)]
            if self.quirks.reasoning_replay == "reasoning_content":
                # It must be there even where another model made the call, and Kimi refuses an empty one.
                message["reasoning_content"] = "".join(thought.text for thought in thoughts) or " "
            elif details := [detail for thought in thoughts for detail in thought.replay or ()]:
                message["reasoning_details"] = details
        return message


def function_tool(tool: ToolDefinition, schema: dict[str, Any]) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": schema}
    return {"type": "function", "function": function}


def _call(call: ToolCall) -> dict[str, Any]:
    function = {"name": call.name, "arguments": msgspec.json.encode(call.input).decode()}
    extra = {} if call.replay is None else {"extra_content": call.replay}
    return {"id": call.id, "type": "function", "function": function, **extra}
