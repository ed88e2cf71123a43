"""The request and response that both ways of sending share."""

from collections.abc import Mapping
from typing import Protocol

from msgspec import Struct

from eyas.providers.failures import ProviderError


class HttpRequest(Struct, frozen=True):
    url: str
    headers: Mapping[str, str]
    # JSON, which makes it a POST.
    body: bytes | None = None

    @property
    def method(self) -> str:
        return "GET" if self.body is None else "POST"


class HttpResponse(Protocol):
    status: int
    # Names in lower case.
    headers: Mapping[str, str]

    async def read(self) -> bytes:
        """All of the body that has arrived, and nothing only at its end."""


def network_error(code: str, detail: str, *, passing: bool = True) -> ProviderError:
    return ProviderError("network", code, detail, passing=passing)


async def read_up_to(response: HttpResponse, limit: int) -> bytes:
    body = bytearray()
    while len(body) < limit and (data := await response.read()):
        body += data
    return bytes(body)
