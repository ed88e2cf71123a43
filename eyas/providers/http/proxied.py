"""Requests that may have to pass a proxy go through httpx2, which knows the proxy variables."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

import httpx2

from eyas.providers.http.direct import CONNECT_TIMEOUT
from eyas.providers.http.messages import HttpRequest, HttpResponse, network_error
from eyas.providers.http.transport import tls_context


class _Response:
    def __init__(self, response: httpx2.Response) -> None:
        self.status = response.status_code
        self.headers: Mapping[str, str] = response.headers
        self.pieces = response.aiter_bytes()

    async def read(self) -> bytes:
        return await anext(self.pieces, b"")


class ProxiedClient:
    def __init__(self) -> None:
        self._client = httpx2.AsyncClient(
            verify=tls_context(),
            timeout=httpx2.Timeout(None, connect=CONNECT_TIMEOUT),
            limits=httpx2.Limits(max_connections=None),
        )

    @asynccontextmanager
    async def open(self, request: HttpRequest) -> AsyncIterator[HttpResponse]:
        try:
            async with self._client.stream(
                request.method, request.url, headers=request.headers, content=request.body
            ) as response:
                yield _Response(response)
        except httpx2.RequestError as error:
            raise network_error("unreachable", f"{type(error).__name__}: {error}") from error
