"""The one way out to providers."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, TypeVar
from urllib.request import getproxies_environment

import msgspec

from eyas import __version__
from eyas.addresses import is_loopback, origin
from eyas.providers import failures
from eyas.providers.http.direct import DirectClient
from eyas.providers.http.messages import HttpRequest, HttpResponse, read_up_to

if TYPE_CHECKING:
    from eyas.providers.http.proxied import ProxiedClient

T = TypeVar("T")

MAX_ERROR_BYTES = 64 * 2**10
MAX_JSON_BYTES = 64 * 2**20

_HEADERS = {
    "user-agent": f"eyas/{__version__}",
    "accept-encoding": "identity",
    "content-type": "application/json",
}


class HttpClient:
    def __init__(self) -> None:
        self.direct = DirectClient()
        self._has_proxy = bool(getproxies_environment().keys() & {"http", "https", "all"})
        self._proxied: ProxiedClient | None = None

    @asynccontextmanager
    async def open(self, request: HttpRequest) -> AsyncIterator[HttpResponse]:
        """Raises ProviderError for anything but a success. Redirects are not followed: they would leak the key."""
        request = HttpRequest(request.url, {**_HEADERS, **request.headers}, request.body)
        if self._has_proxy and not is_loopback(origin(request.url)[1]):
            async with self._through_proxy().open(request) as proxied:
                yield await _successful(proxied)
        else:
            response = await self.direct.send(request)
            try:
                yield await _successful(response)
            finally:
                self.direct.release(response)

    async def json(self, request: HttpRequest, shape: type[T]) -> T:
        async with self.open(request) as response:
            body = await read_up_to(response, MAX_JSON_BYTES)
        try:
            return msgspec.json.decode(body, type=shape, strict=False)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            detail = f"{error}. The answer began: {body[:300].decode(errors='replace')}"
            raise failures.ProviderError("other", "not_an_api", detail) from error

    def _through_proxy(self) -> "ProxiedClient":
        if self._proxied is None:
            from eyas.providers.http.proxied import ProxiedClient

            self._proxied = ProxiedClient()
        return self._proxied


async def _successful(response: HttpResponse) -> HttpResponse:
    if response.status >= 300:
        raise failures.from_response(response.status, response.headers, await read_up_to(response, MAX_ERROR_BYTES))
    return response
