"""Requests that may have to pass a proxy go through httpx2, which knows the proxy variables."""

import ssl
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
        try:
            self._client = httpx2.AsyncClient(
                verify=tls_context(),
                timeout=httpx2.Timeout(None, connect=CONNECT_TIMEOUT),
                limits=httpx2.Limits(max_connections=None),
            )
        except (ValueError, ImportError, httpx2.InvalidURL):
            # The error would quote the address, with its login.
            detail = "HTTPS_PROXY, HTTP_PROXY or ALL_PROXY names a proxy that cannot be used. Give an http(s) address."
            raise network_error("bad_proxy", detail, passing=False) from None

    @asynccontextmanager
    async def open(self, request: HttpRequest) -> AsyncIterator[HttpResponse]:
        answered = False
        try:
            async with self._client.stream(
                request.method, request.url, headers=request.headers, content=request.body
            ) as response:
                answered = True
                yield _Response(response)
        except httpx2.RequestError as error:
            if untrusted := _certificate_error(error):
                raise network_error("tls_failed", f"No secure connection: {untrusted}", passing=False) from error
            code = "connection_lost" if answered else "unreachable"
            raise network_error(code, f"{type(error).__name__}: {error}") from error


def _certificate_error(error: BaseException | None) -> BaseException | None:
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error
