"""Gemini's generateContent protocol: its requests and its model list."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from msgspec import Struct

from eyas.conversations.blocks import Block, Image, Text, ToolCall, ToolResult
from eyas.providers.http.client import HttpClient
from eyas.providers.http.messages import HttpRequest
from eyas.providers.models import ModelFacts
from eyas.providers.reasoning import Reasoning
from eyas.providers.request import ModelRequest
from eyas.providers.wire import effort
from eyas.providers.wire.adapter import MAX_PAGES, Adapter, endless_listing, present
from eyas.providers.wire.gemini_reader import GeminiReader
from eyas.providers.wire.schemas import for_gemini

# Google's word for a call that this model did not sign.
UNSIGNED = "skip_thought_signature_validator"


class _Listed(Struct, rename="camel"):
    name: str
    display_name: str | None = None
    input_token_limit: int | None = None
    output_token_limit: int | None = None
    supported_generation_methods: list[str] | None = None
    thinking: bool | None = None

    @property
    def chats(self) -> bool:
        return self.supported_generation_methods is None or "generateContent" in self.supported_generation_methods

    def facts(self) -> ModelFacts:
        return ModelFacts(
            name=self.display_name,
            context_window=self.input_token_limit,
            max_output_tokens=self.output_token_limit,
            # That a model thinks does not say how it is told to.
            reasoning=Reasoning() if self.thinking is False else None,
        )


class _Page(Struct, rename="camel"):
    models: list[_Listed] | None = None
    next_page_token: str | None = None


class Gemini(Adapter):
    reader_type = GeminiReader
    pasted_paths = ("/v1beta", "/v1")

    def request(self, request: ModelRequest) -> HttpRequest:
        contents: list[dict[str, Any]] = []
        for message in self.history(request):
            if message.role == "assistant":
                contents.append(_model(message.blocks))
            else:
                contents.extend(_user(message.blocks))
        functions = [
            {"name": tool.name, "description": tool.description, "parametersJsonSchema": for_gemini(tool)}
            for tool in request.tools
        ]
        settings = {
            "maxOutputTokens": effort.output_limit(request),
            "temperature": effort.temperature(request),
            "thinkingConfig": _thinking(request),
        }
        body = {
            "systemInstruction": {"parts": [{"text": request.system}]} if request.system else None,
            "contents": contents,
            "tools": [{"functionDeclarations": functions}] if functions else None,
            "generationConfig": present(settings),
        }
        model = quote(request.model.removeprefix("models/"), safe="")
        return self.post(f"/v1beta/models/{model}:streamGenerateContent?alt=sse", body)

    async def list_models(self, http: HttpClient) -> dict[str, ModelFacts]:
        models: dict[str, ModelFacts] = {}
        token = ""
        for _ in range(MAX_PAGES):
            page = await http.json(self.get(f"/v1beta/models?pageSize=1000{token}"), _Page)
            models |= {row.name.removeprefix("models/"): row.facts() for row in page.models or () if row.chats}
            if not page.next_page_token:
                return models
            token = "&pageToken=" + quote(page.next_page_token, safe="")
        raise endless_listing()

    def headers(self) -> dict[str, str]:
        return {"x-goog-api-key": self.endpoint.api_key} if self.endpoint.api_key else {}

    def takes(self, image: Image) -> bool:
        return image.media_type != "image/gif"


def _thinking(request: ModelRequest) -> dict[str, Any] | None:
    if request.effort == "none":
        return {"thinkingBudget": 0}
    if request.effort is None:
        return {"includeThoughts": True} if effort.wants_summary(request) else None
    if effort.reasoning_of(request).control == "named":
        return {"includeThoughts": True, "thinkingLevel": request.effort.upper()}
    return {"includeThoughts": True, "thinkingBudget": effort.thinking_budget(request)}


def _user(blocks: list[Block]) -> Iterator[dict[str, Any]]:
    """The results of one step's calls go in one message, with nothing else in it."""
    results: list[dict[str, Any]] = []
    parts: list[dict[str, Any]] = []
    for block in blocks:
        if isinstance(block, Text):
            parts.append({"text": block.text})
        elif isinstance(block, Image):
            parts.append({"inlineData": {"mimeType": block.media_type, "data": block.data}})
        elif isinstance(block, ToolResult):
            response = {"output" if block.status == "succeeded" else "error": block.output}
            results.append({"functionResponse": {"id": block.call_id, "name": block.name, "response": response}})
    if results:
        yield {"role": "user", "parts": results}
    if parts:
        yield {"role": "user", "parts": parts}


def _model(blocks: list[Block]) -> dict[str, Any]:
    parts: list[dict[str, Any]] = []
    first = True
    for block in blocks:
        if isinstance(block, Text):
            parts.append({"text": block.text})
        elif isinstance(block, ToolCall):
            parts.append({"functionCall": {"id": block.id, "name": block.name, "args": block.input}})
            # Of parallel calls, only the first is signed.
            if block.replay or first:
                parts[-1]["thoughtSignature"] = block.replay or UNSIGNED
            first = False
    return {"role": "model", "parts": parts}
