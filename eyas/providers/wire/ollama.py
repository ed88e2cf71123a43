"""Requests in Ollama's native protocol, the only one of its routes on which the window can be set."""

from collections.abc import Iterator
from typing import Any

from eyas.conversations.blocks import Block, Image, Text, Thinking, ToolCall, ToolResult
from eyas.providers.failures import ProviderError
from eyas.providers.http.client import HttpClient
from eyas.providers.http.messages import HttpRequest
from eyas.providers.models import ModelFacts
from eyas.providers.request import ModelRequest
from eyas.providers.wire import effort, ollama_window
from eyas.providers.wire.adapter import Adapter, present
from eyas.providers.wire.chat import function_tool
from eyas.providers.wire.ollama_models import list_ollama_models
from eyas.providers.wire.ollama_reader import OllamaReader
from eyas.providers.wire.schemas import for_ollama


class Ollama(Adapter):
    reader_type = OllamaReader
    pasted_paths = ("/api/chat", "/api", "/v1")

    def request(self, request: ModelRequest) -> HttpRequest:
        messages: list[dict[str, Any]] = [{"role": "system", "content": request.system}] if request.system else []
        for message in self.history(request):
            if message.role == "assistant":
                messages.append(_assistant(message.blocks))
            else:
                messages.extend(_user(message.blocks))
        options = {
            "num_ctx": request.window,
            "num_predict": effort.output_limit(request),
            "temperature": effort.temperature(request),
        }
        body = {
            "model": request.model,
            "messages": messages,
            "stream": True,
            "tools": [function_tool(tool, for_ollama(tool)) for tool in request.tools] or None,
            "think": _think(request),
            "options": present(options),
            # Or it drops what does not fit, before and while it answers, and says nothing.
            "truncate": False,
            "shift": False,
        }
        return self.post("/api/chat", body)

    async def list_models(self, http: HttpClient) -> dict[str, ModelFacts]:
        return await list_ollama_models(http, self)

    async def prepared(self, http: HttpClient, request: ModelRequest) -> ModelRequest:
        return await ollama_window.fitted(http, self, request)

    async def amended(self, http: HttpClient, request: ModelRequest, refusal: ProviderError) -> ModelRequest:
        return await ollama_window.widened(http, self, request) if refusal.code == "context_overflow" else request

    def takes(self, image: Image) -> bool:
        return image.media_type != "image/gif"


def _think(request: ModelRequest) -> bool | str | None:
    if request.effort is None:
        return None
    if request.effort == "none":
        return False
    return request.effort if effort.reasoning_of(request).control == "named" else True


def _user(blocks: list[Block]) -> Iterator[dict[str, Any]]:
    texts, images = [], []
    for block in blocks:
        if isinstance(block, Text):
            texts.append(block.text)
        elif isinstance(block, Image):
            images.append(block.data)
        elif isinstance(block, ToolResult):
            yield {"role": "tool", "tool_name": block.name, "tool_call_id": block.call_id, "content": block.output}
    if images:
        yield {"role": "user", "content": "\n\n".join(texts), "images": images}
    elif texts:
        yield {"role": "user", "content": "\n\n".join(texts)}


def _assistant(blocks: list[Block]) -> dict[str, Any]:
    text = "".join([block.text for block in blocks if isinstance(block, Text)])
    message: dict[str, Any] = {"role": "assistant", "content": text}
    if calls := [block for block in blocks if isinstance(block, ToolCall)]:
        message["tool_calls"] = [{"id": c.id, "function": {"name": c.name, "arguments": c.input}} for c in calls]
        if thought := "".join(block.text for block in blocks if isinstance(block, Thinking)):
            message["thinking"] = thought
    return message
