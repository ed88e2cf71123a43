"""What an adapter provides."""

import hashlib
import re
from abc import ABC, abstractmethod
from typing import Any

import msgspec

from eyas.providers.http.client import HttpClient
from eyas.providers.http.messages import HttpRequest
from eyas.providers.models import ModelFacts
from eyas.providers.registry import Endpoint
from eyas.providers.request import ModelRequest
from eyas.providers.wire.reader import Reader

_USUAL_ID = re.compile(r"[A-Za-z0-9_-]{1,40}")
_SHORT_ID = re.compile(r"[A-Za-z0-9]{9}")


class Adapter(ABC):
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.quirks = endpoint.provider.quirks

    @abstractmethod
    def request(self, request: ModelRequest) -> HttpRequest: ...

    @abstractmethod
    def reader(self) -> Reader: ...

    @abstractmethod
    async def list_models(self, http: HttpClient) -> dict[str, ModelFacts]: ...

    def headers(self) -> dict[str, str]:
        return {"authorization": f"Bearer {self.endpoint.api_key}"} if self.endpoint.api_key else {}

    def get(self, path: str) -> HttpRequest:
        return HttpRequest(self.endpoint.base_url + path, self.headers())

    def post(self, path: str, body: dict[str, Any]) -> HttpRequest:
        """Fields that are None are left out."""
        present = {field: value for field, value in body.items() if value is not None}
        return HttpRequest(self.endpoint.base_url + path, self.headers(), msgspec.json.encode(present))

    def call_id(self, stored: str) -> str:
        """Another provider's id may be illegal here. The stand-in is the same in every request."""
        if (_SHORT_ID if self.quirks.short_call_ids else _USUAL_ID).fullmatch(stored):
            return stored
        return hashlib.sha256(stored.encode()).hexdigest()[:9]
