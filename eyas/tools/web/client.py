"""One bounded GET. Imported on first use, as httpx2 is heavy."""

import socket
import zlib
from collections.abc import Mapping
from contextlib import aclosing
from urllib.parse import urlsplit
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

import httpx2
import trio
from msgspec import Struct

from eyas import __version__
from eyas.addresses import is_loopback
from eyas.providers.http.transport import tls_context
from eyas.tools.tool import ToolError
from eyas.tools.web import addresses as web_addresses

MAX_BODY_BYTES = 2 * 2**20
CONNECT_TIMEOUT = 5.0

_HEADERS = {"user-agent": f"eyas/{__version__}", "accept-encoding": "gzip"}


class Page(Struct, frozen=True):
    status: int
    headers: Mapping[str, str]
    charset: str | None
    body: bytes
    cut: bool


async def get_public(url: str, headers: Mapping[str, str]) -> Page:
    """The name is resolved once, and the connection goes to an address that was checked."""
    host, parts = web_addresses.check_url(url), urlsplit(url)
    target = _parse(parts._replace(netloc=f"[{host}]" if ":" in host else host).geturl()).copy_with(port=parts.port)
    proxy, addresses = _proxy_for(target), await _resolve(host)
    if not all(map(web_addresses.is_public, addresses)):
        raise web_addresses.private_address(host)
    if proxy:
        # A proxy filters by name, and is often the only one that can resolve it.
        return await _get([target], host, headers, proxy)
    if not addresses:
        raise ToolError(f"The name {host} could not be resolved. Check its spelling.")
    pinned = [target.copy_with(host=address) for address in addresses]
    return await _get(pinned, host, {**headers, "host": target.netloc.decode()}, None)


async def get_trusted(url: str, headers: Mapping[str, str]) -> Page:
    """For an address that an admin set, which may be a private one."""
    target = _parse(url)
    return await _get([target], target.raw_host.decode(), headers, _proxy_for(target))


def _parse(url: str) -> httpx2.URL:
    try:
        return httpx2.URL(url)
    except (httpx2.InvalidURL, UnicodeError):
        raise ToolError("The address is not valid.") from None


def _proxy_for(url: httpx2.URL) -> str | None:
    proxies = getproxies_environment()
    if is_loopback(url.raw_host.decode()) or proxy_bypass_environment(url.netloc.decode(), proxies):
        return None
    proxy = proxies.get(url.scheme) or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


async def _resolve(host: str) -> list[str]:
    try:
        found = await trio.socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError:
        return []
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


async def _get(candidates: list[httpx2.URL], host: str, headers: Mapping[str, str], proxy: str | None) -> Page:
    try:
        transport = httpx2.AsyncHTTPTransport(verify=await trio.to_thread.run_sync(tls_context), proxy=proxy)
    except (ValueError, ImportError, httpx2.InvalidURL):
        # The error would quote the address, with its login.
        raise ToolError("The server's proxy variables name a proxy that cannot be used.") from None
    extensions = {"sni_hostname": host, "timeout": {"connect": CONNECT_TIMEOUT}}
    problem = ""
    async with transport:
        for url in candidates:
            request = httpx2.Request("GET", url, headers={**_HEADERS, **headers}, extensions=extensions)
            try:
                async with aclosing(await transport.handle_async_request(request)) as response:
                    body = b"" if 300 <= response.status_code < 400 else await _read(response)
                    cut = len(body) > MAX_BODY_BYTES
                    charset = response.charset_encoding
                    return Page(response.status_code, response.headers, charset, body[:MAX_BODY_BYTES], cut)
            except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
                problem = _reason(error)
            except httpx2.LocalProtocolError:
                # The error would quote the header, which may be a key.
                raise ToolError(f"The request to {host} has a character that HTTP does not allow.") from None
            except (httpx2.RequestError, zlib.error, OSError) as error:
                raise ToolError(f"The request to {host} failed: {_reason(error)}") from error
    raise ToolError(f"Cannot connect to {host}: {problem}")


def _reason(error: BaseException) -> str:
    """Trio wraps a refused certificate in errors that say nothing."""
    cause = error
    while not str(cause) and (inner := cause.__cause__ or cause.__context__):
        cause = inner
    return str(cause)[:200] or type(error).__name__


async def _read(response: httpx2.Response) -> bytes:
    """Stops just past the limit, before and after unpacking, so a small download cannot become a large one."""
    encoding = response.headers.get("content-encoding", "").strip().lower()
    if encoding not in ("", "identity", "gzip", "x-gzip", "deflate"):
        raise ToolError(f"The answer is compressed as {encoding[:40]}, which was not asked for.")
    body = bytearray()
    async for data in response.aiter_raw():
        body += data
        if len(body) > MAX_BODY_BYTES:
            break
    if encoding in ("", "identity"):
        return bytes(body)
    return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(body, MAX_BODY_BYTES + 1)
