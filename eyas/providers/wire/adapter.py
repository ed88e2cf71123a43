"""What an adapter provides."""

import re
from abc import ABC, abstractmethod
from typing import Any

import msgspec
from msgspec.structs import replace

from eyas.conversations.blocks import Image
from eyas.providers.failures import ProviderError
from eyas.providers.http.client import HttpClient
from eyas.providers.http.messages import HttpRequest
from eyas.providers.models import ModelFacts
from eyas.providers.registry import Endpoint
from eyas.providers.request import ModelRequest, PromptMessage
from eyas.providers.wire import prompt
from eyas.providers.wire.reader import Reader

MAX_PAGES = 100

_BAD_REPLAY = re.compile(r"signature|encrypted[_ ]content|redacted_thinking|of type 'reasoning'", re.IGNORECASE)
_NO_SUMMARIES = re.compile(r"verified to generate reasoning summaries")
_NO_TOOLS = re.compile(r"does not support tools")


class Adapter(ABC):
    reader_type: type[Reader]
    # What people paste along with an address, and the adapter adds itself.
    pasted_paths: tuple[str, ...] = ()

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.quirks = endpoint.provider.quirks
        self.base_url = endpoint.base_url
        for path in self.pasted_paths:
            self.base_url = self.base_url.removesuffix(path)

    @abstractmethod
    def request(self, request: ModelRequest) -> HttpRequest: ...

    @abstractmethod
    async def list_models(self, http: HttpClient) -> dict[str, ModelFacts]: ...

    def reader(self, model: str = "") -> Reader:
        return self.reader_type(self.quirks, model)

    async def prepared(self, http: HttpClient, request: ModelRequest) -> ModelRequest:
        """For a server that has to be asked something first."""
        return request

    async def amended(self, http: HttpClient, request: ModelRequest, refusal: ProviderError) -> ModelRequest:
        """The request without an extra that it was refused for. An equal one means that there is no remedy."""
        facts = request.facts
        if _BAD_REPLAY.search(refusal.detail):
            return prompt.without_replay(request)
        if _NO_SUMMARIES.search(refusal.detail) and facts.reasoning:
            facts = replace(facts, reasoning=replace(facts.reasoning, summary_on_request=False))
        elif _NO_TOOLS.search(refusal.detail) and not request.tools:
            facts = replace(facts, supports_tools=False)
        return replace(request, facts=facts)

    def takes(self, image: Image) -> bool:
        """One image that is refused would fail every later turn of its conversation."""
        return True

    def history(self, request: ModelRequest) -> list[PromptMessage]:
        return prompt.fit(request, prompt.SHORT_ID if self.quirks.short_call_ids else prompt.USUAL_ID, self.takes)

    def headers(self) -> dict[str, str]:
        return {"authorization": f"Bearer {self.endpoint.api_key}"} if self.endpoint.api_key else {}

    def get(self, path: str) -> HttpRequest:
        return HttpRequest(self.base_url + path, self.headers())

    def post(self, path: str, body: dict[str, Any]) -> HttpRequest:
        return HttpRequest(self.base_url + path, self.headers(), msgspec.json.encode(present(body) or {}))


def present(fields: dict[str, Any]) -> dict[str, Any] | None:
    """The fields that are not None, or None where there are none."""
    return {field: value for field, value in fields.items() if value is not None} or None


def endless_listing() -> ProviderError:
    """A part of the list would mark the other models as missing."""
    return ProviderError("other", "provider_error", f"The model list does not end within {MAX_PAGES} pages.")
