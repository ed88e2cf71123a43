"""OpenAI's Chat Completions protocol, which most servers imitate: its requests and its model list."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from eyas.conversations.blocks import Block, Image, Text, Thinking, ToolCall, ToolResult
from eyas.providers.http.client import HttpClient
from eyas.providers.http.messages import HttpRequest
from eyas.providers.models import ModelFacts
from eyas.providers.request import ModelRequest
from eyas.providers.wire.adapter import Adapter
from eyas.providers.wire.chat_reader import ChatReader

# The lists mix in models that cannot chat, and seldom say which.
_NOT_FOR_CHAT = re.compile(
    r"embed|rerank|whisper|moderation|dall-e|gpt-image|chatgpt-image|transcribe|realtime|\b(tts|sora)\b"
    r"|^(davinci|babbage)-",
    re.IGNORECASE,
)
_OTHER_TYPES = ("embedding", "embeddings", "image", "video", "audio", "moderation", "rerank", "transcribe")


class _Architecture(Struct):
    input_modalities: list[str] | None = None


class _TopProvider(Struct):
    max_completion_tokens: int | None = None


class _Listed(Struct):
    id: str
    name: str | None = None
    type: str | None = None
    # Each server has its own word for the window.
    context_length: int | None = None
    context_window: int | None = None
    max_context_length: int | None = None
    max_model_len: int | None = None
    architecture: _Architecture | str | None = None
    top_provider: _TopProvider | None = None
    supported_parameters: list[str] | None = None

    def facts(self) -> ModelFacts:
        inputs = self.architecture.input_modalities if isinstance(self.architecture, _Architecture) else None
        windows = (self.context_length, self.context_window, self.max_context_length, self.max_model_len)
        return ModelFacts(
            name=self.name,
            context_window=next(filter(None, windows), None),
            max_output_tokens=self.top_provider.max_completion_tokens if self.top_provider else None,
            supports_tools=None if self.supported_parameters is None else "tools" in self.supported_parameters,
            supports_images=None if inputs is None else "image" in inputs,
        )


class _Listing(Struct):
    data: list[_Listed] | None


class ChatCompletions(Adapter):
    def request(self, request: ModelRequest) -> HttpRequest:
        messages: list[dict[str, Any]] = [{"role": "system", "content": request.system}] if request.system else []
        for message in request.messages:
            if message.role == "assistant":
                messages.append(self._assistant(message.blocks))
            else:
                messages.extend(self._user(message.blocks))
        tools = [
            {
                "type": "function",
                "function": {"name": t.name, "description": t.description, "parameters": t.schema},
            }
            for t in request.tools
        ]
        body = {
            "model": request.model,
            "messages": messages,
            "stream": True,
            "stream_options": None if self.quirks.usage_unasked else {"include_usage": True},
            "tools": tools or None,
            self.quirks.max_tokens_field: request.max_tokens,
            "temperature": request.temperature,
            "stop": request.stop_sequences or None,
            **(self.quirks.extra_body or {}),
        }
        return self.post("/chat/completions", body)

    def reader(self) -> ChatReader:
        return ChatReader(self.quirks)

    async def list_models(self, http: HttpClient) -> dict[str, ModelFacts]:
        shape: Any = _Listing | list[_Listed]
        listing = await http.json(self.get("/models"), shape)
        rows: list[_Listed] = listing if isinstance(listing, list) else listing.data or []
        return {r.id: r.facts() for r in rows if r.type not in _OTHER_TYPES and not _NOT_FOR_CHAT.search(r.id)}

    def _user(self, blocks: list[Block]) -> Iterator[dict[str, Any]]:
        parts: list[dict[str, Any]] = []
        for block in blocks:
            if isinstance(block, Text):
                parts.append({"type": "text", "text": block.text})
            elif isinstance(block, Image):
                parts.append({"type": "image_url", "image_url": {"url": block.data_url}})
            elif isinstance(block, ToolResult):
                yield {"role": "tool", "tool_call_id": self.call_id(block.call_id), "content": block.output}
        # Many imitators take only a string.
        if any(part["type"] != "text" for part in parts):
            yield {"role": "user", "content": parts}
        elif parts:
            yield {"role": "user", "content": "\n\n".join(part["text"] for part in parts)}

    def _assistant(self, blocks: list[Block]) -> dict[str, Any]:
        text = "".join(block.text for block in blocks if isinstance(block, Text))
        message: dict[str, Any] = {"role": "assistant", "content": text or None}
        if calls := [self._call(block) for block in blocks if isinstance(block, ToolCall)]:
            message["tool_calls"] = calls
            thoughts = [block for block in blocks if isinstance(block, Thinking)]
            if self.quirks.reasoning_replay == "reasoning_content":
                # It must be there even where another model made the call, and Kimi refuses an empty one.
                message["reasoning_content"] = "".join(thought.text for thought in thoughts) or " "
            elif details := [detail for thought in thoughts for detail in thought.replay or ()]:
                message["reasoning_details"] = details
        return message

    def _call(self, call: ToolCall) -> dict[str, Any]:
        function = {"name": call.name, "arguments": msgspec.json.encode(call.input).decode()}
        extra = {} if call.replay is None else {"extra_content": call.replay}
        return {"id": self.call_id(call.id), "type": "function", "function": function, **extra}
