"""Requests in OpenAI's Responses protocol. Nothing is stored there, so each carries the whole conversation."""

from collections.abc import Iterator
from typing import Any

import msgspec

from eyas.conversations.blocks import Block, Image, Text, Thinking, ToolCall, ToolResult
from eyas.providers.http.client import HttpClient
from eyas.providers.http.messages import HttpRequest
from eyas.providers.models import ModelFacts
from eyas.providers.request import ModelRequest
from eyas.providers.wire import effort
from eyas.providers.wire.adapter import Adapter, present
from eyas.providers.wire.openai_models import list_openai_models
from eyas.providers.wire.responses_reader import ResponsesReader

_LEAST_OUTPUT_LIMIT = 16


class Responses(Adapter):
    reader_type = ResponsesReader
    pasted_paths = ("/responses",)

    def request(self, request: ModelRequest) -> HttpRequest:
        items: list[dict[str, Any]] = []
        for message in self.history(request):
            items.extend((_assistant if message.role == "assistant" else _user)(message.blocks))
        # Strict mode takes only a subset of JSON Schema.
        tools = [
            {"type": "function", "name": t.name, "description": t.description, "parameters": t.schema, "strict": False}
            for t in request.tools
        ]
        limit = effort.output_limit(request)
        body = {
            "model": request.model,
            "instructions": request.system or None,
            "input": items,
            "stream": True,
            "store": False,
            "tools": tools or None,
            "max_output_tokens": limit and max(limit, _LEAST_OUTPUT_LIMIT),
            "temperature": effort.temperature(request, with_thinking=False),
            "reasoning": present(
                {"effort": request.effort, "summary": "auto" if effort.wants_summary(request) else None}
            ),
            "include": ["reasoning.encrypted_content"] if effort.thinks(request) else None,
        }
        return self.post("/responses", body)

    async def list_models(self, http: HttpClient) -> dict[str, ModelFacts]:
        return await list_openai_models(http, self.get("/models"), self.quirks)


def _user(blocks: list[Block]) -> Iterator[dict[str, Any]]:
    parts: list[dict[str, Any]] = []
    for block in blocks:
        if isinstance(block, Text):
            parts.append({"type": "input_text", "text": block.text})
        elif isinstance(block, Image):
            parts.append({"type": "input_image", "image_url": block.data_url, "detail": "auto"})
        elif isinstance(block, ToolResult):
            yield {"type": "function_call_output", "call_id": block.call_id, "output": block.output}
    if parts:
        yield {"role": "user", "content": parts}


def _assistant(blocks: list[Block]) -> Iterator[dict[str, Any]]:
    """A reasoning item is refused without the item that followed it, and that one's id without the reasoning."""
    text = "".join([block.text for block in blocks if isinstance(block, Text)])
    calls = [block for block in blocks if isinstance(block, ToolCall)]
    thoughts = [block.replay for block in blocks if isinstance(block, Thinking) and block.replay] if calls else []
    yield from thoughts
    if text and thoughts and (said := (calls[0].replay or {}).get("message")):
        content = [{"type": "output_text", "text": text, "annotations": []}]
        yield {"type": "message", "role": "assistant", "status": "completed", "content": content, **said}
    elif text:
        yield {"role": "assistant", "content": text}
    for call in calls:
        arguments = msgspec.json.encode(call.input).decode()
        item = {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments}
        if thoughts and (item_id := (call.replay or {}).get("id")):
            item["id"] = item_id
        yield item
