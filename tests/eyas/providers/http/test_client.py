"""The HTTP client against loopback servers: connections, TLS, proxies and cancellation."""

import contextlib
import os
import socket
import ssl

import pytest
import trio
import trustme

from eyas.providers.failures import ProviderError
from eyas.providers.http.client import HttpClient
from eyas.providers.http.messages import HttpRequest, read_up_to
from eyas.providers.http.transport import tls_context
from tests.fakes.provider import CUT, FakeProvider, Gate, Response

OK = b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok"
# A reserved name, which only the test's own proxy is ever asked for.
FAR = "provider.test"


@pytest.fixture(autouse=True)
def no_proxy_or_ca(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith(("_proxy", "_ca_bundle")):
            monkeypatch.delenv(name)
    tls_context.cache_clear()
    yield
    tls_context.cache_clear()


@pytest.fixture
def secure(tmp_path):
    """Makes a provider with a certificate for the given names. Its authority is in `secure.ca_file`."""
    authority = trustme.CA()
    with contextlib.ExitStack() as stack:

        def start(*names):
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            authority.issue_cert(*names).configure_cert(context)
            return stack.enter_context(FakeProvider(tls=context))

        start.ca_file = str(tmp_path / "ca.pem")
        authority.cert_pem.write_to_path(start.ca_file)
        yield start


async def fetch(http, url, body=b"{}"):
    async with http.open(HttpRequest(url, {"authorization": "Bearer made-up"}, body)) as response:
        return await read_up_to(response, 2**30)


async def failure(http, url):
    with pytest.raises(ProviderError) as raised:
        await fetch(http, url)
    return raised.value


async def serve(nursery, handle):
    """A raw server. Returns its address."""

    async def guarded(stream):
        with contextlib.suppress(trio.BrokenResourceError):
            await handle(stream)

    (listener,) = await trio.open_tcp_listeners(0, host="127.0.0.1")
    await nursery.start(trio.serve_listeners, guarded, [listener])
    return f"http://127.0.0.1:{listener.socket.getsockname()[1]}"


async def replying(nursery, *connections):
    """Each connection gets its list of replies, one for each request, and is then closed."""
    scripts = iter(connections)

    async def handle(stream):
        for reply in next(scripts):
            await stream.receive_some()
            await stream.send_all(reply)

    return await serve(nursery, handle)


async def tunnel(nursery, target):
    """A proxy that leads to the target, whatever it is asked for. Returns its address and what it was asked."""
    asked = []

    async def pump(source, sink, scope):
        with contextlib.suppress(trio.BrokenResourceError):
            async for data in source:
                await sink.send_all(data)
        scope.cancel()

    async def handle(client):
        asked.append(await client.receive_some())
        await client.send_all(b"HTTP/1.1 200 Connection established\r\n\r\n")
        server = await trio.open_tcp_stream("127.0.0.1", int(target.origin.rpartition(":")[2]))
        async with server, trio.open_nursery() as pumps:
            pumps.start_soon(pump, client, server, pumps.cancel_scope)
            pumps.start_soon(pump, server, client, pumps.cancel_scope)

    return await serve(nursery, handle), asked


async def cancel_at(gate, http, url):
    async with trio.open_nursery() as nursery:
        nursery.start_soon(fetch, http, url)
        await trio.to_thread.run_sync(gate.wait_until_reached)
        nursery.cancel_scope.cancel()


async def test_a_connection_is_reused_until_it_has_idled_too_long(provider):
    http = HttpClient()
    provider.script(Response([b"one"]), Response([b"no"], 500), Response([b"two"]), Response([b"three"]))
    assert await fetch(http, provider.url) == b"one"
    await failure(http, provider.url)
    assert await fetch(http, provider.url) == b"two"
    http.direct.close_idle(0)
    assert await fetch(http, provider.url) == b"three"
    first, *others = [request.connection for request in provider.requests]
    assert [connection == first for connection in others] == [True, True, False]


@pytest.mark.parametrize("first", [[OK], [OK, b""]], ids=["while idle", "as it is reused"])
async def test_a_connection_that_the_server_closed_is_replaced(nursery, first):
    http, url = HttpClient(), await replying(nursery, first, [OK])
    assert await fetch(http, url) == b"ok"
    assert await fetch(http, url) == b"ok"


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (b"", "connection_lost"),
        (OK[:-1], "connection_lost"),
        (b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\nxyz\r\n", "connection_lost"),
        (b"SSH-2.0-Something\r\n\r\n", "bad_response"),
    ],
)
async def test_a_broken_reply_is_a_network_error_and_is_not_sent_again(nursery, reply, code):
    error = await failure(HttpClient(), await replying(nursery, [reply], [OK]))
    assert (error.kind, error.code) == ("network", code)


@pytest.mark.parametrize("reply", [b"HTTP/1.0 200 OK\r\n\r\nok", b"HTTP/1.1 100 Continue\r\n\r\n" + OK])
async def test_older_forms_of_reply(nursery, reply):
    assert await fetch(HttpClient(), await replying(nursery, [reply])) == b"ok"


async def test_a_redirect_is_not_followed(provider):
    provider.script(Response([], 307, {"location": f"{provider.origin}/elsewhere"}))
    assert "/elsewhere" in (await failure(HttpClient(), provider.url)).detail
    assert len(provider.requests) == 1


async def test_cancelling_closes_the_connection(provider):
    http = HttpClient()
    provider.script(Response([b"begun", gate := Gate()]), Response([b"fresh"]))
    await cancel_at(gate, http, provider.url)
    gate.wait_for_hang_up()
    assert await fetch(http, provider.url) == b"fresh"


async def test_cancelling_before_the_reply_closes_the_connection(nursery):
    scope, closed = trio.CancelScope(), trio.Event()

    async def handle(stream):
        async for _ in stream:
            scope.cancel()
        closed.set()

    url = await serve(nursery, handle)
    with scope:
        await fetch(HttpClient(), url)
    with trio.fail_after(10):
        await closed.wait()
    assert scope.cancelled_caught


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
async def test_tls_with_a_trusted_authority(secure, monkeypatch, variable):
    monkeypatch.setenv(variable, secure.ca_file)
    http, server, large = HttpClient(), secure("127.0.0.1"), os.urandom(2**20)
    server.script(Response([large]), Response([b"a", b"b"]), Response([b"a", CUT]))
    assert await fetch(http, server.url, b'"%b"' % (b"x" * 2**20)) == large
    assert await fetch(http, server.url) == b"ab"
    assert (await failure(http, server.url)).code == "connection_lost"
    assert len({request.connection for request in server.requests}) == 1


@pytest.mark.parametrize(("name", "trusted"), [("127.0.0.1", False), (FAR, True)], ids=["unknown", "other name"])
async def test_tls_that_cannot_be_trusted_sends_nothing(secure, monkeypatch, name, trusted):
    if trusted:
        monkeypatch.setenv("SSL_CERT_FILE", secure.ca_file)
    server = secure(name)
    error = await failure(HttpClient(), server.url)
    assert (error.code, error.passing, server.requests) == ("tls_failed", False, [])


async def test_plain_http_goes_through_the_proxy_but_loopback_never(provider, monkeypatch):
    with FakeProvider() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.origin)
        http = HttpClient()
        proxy.script(Response([b"by ", b"proxy"]), Response([b"no"], 401))
        provider.script(Response([b"direct"]))
        assert await fetch(http, f"http://{FAR}/v1") == b"by proxy"
        assert (await failure(http, f"http://{FAR}/v1")).kind == "auth"
        assert await fetch(http, provider.url) == b"direct"
        assert [request.path for request in proxy.requests] == [f"http://{FAR}/v1"] * 2


async def test_https_is_tunnelled_and_cancelling_closes_the_tunnel(nursery, secure, monkeypatch):
    server = secure(FAR)
    proxy, asked = await tunnel(nursery, server)
    monkeypatch.setenv("https_proxy", proxy)
    monkeypatch.setenv("SSL_CERT_FILE", secure.ca_file)
    http = HttpClient()
    server.script(Response([b"secret"]), Response([b"begun", gate := Gate()]), Response([b"begun", CUT]))
    assert await fetch(http, f"https://{FAR}/v1") == b"secret"
    assert asked[0].startswith(f"CONNECT {FAR}:443 ".encode()) and b"made-up" not in asked[0]
    await cancel_at(gate, http, f"https://{FAR}/v1")
    await trio.to_thread.run_sync(gate.wait_for_hang_up)
    assert (await failure(http, f"https://{FAR}/v1")).code == "connection_lost"


async def test_an_untrusted_server_behind_the_proxy(nursery, secure, monkeypatch):
    server = secure(FAR)
    monkeypatch.setenv("HTTPS_PROXY", (await tunnel(nursery, server))[0])
    error = await failure(HttpClient(), f"https://{FAR}/v1")
    assert (error.code, error.passing, server.requests) == ("tls_failed", False, [])


@pytest.mark.parametrize(("scheme", "code"), [("http", "unreachable"), ("gopher", "bad_proxy")])
async def test_a_proxy_that_cannot_be_used(monkeypatch, scheme, code):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://name:password@127.0.0.1:{deaf.getsockname()[1]}")
        error = await failure(HttpClient(), f"https://{FAR}/v1")
    assert (error.kind, error.code) == ("network", code) and "password" not in error.detail
