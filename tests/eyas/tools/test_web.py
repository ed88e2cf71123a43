"""The web tools against a loopback server, to which a made-up resolver leads every name."""

import gzip
import json
import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trio
import trustme

from eyas.tools.tool import MAX_OUTPUT_BYTES, Output, SearchEndpoint, ToolDenied, ToolError
from eyas.tools.web import addresses as web_addresses
from eyas.tools.web import client as web_client
from eyas.tools.web.fetch import web_fetch
from eyas.tools.web.search import web_search
from tests.eyas.isolation.host import host_fixture  # noqa: F401


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        status, headers, body = self.server.answers.pop(0)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        with suppress(OSError):
            for data in [body] if isinstance(body, bytes) else body:
                self.wfile.write(data)

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.answers, self.lookups, self.unknown = [], [], [], set()
        self.url = f"http://site.example:{self.server_port}"
        self.direct_url = f"http://127.0.0.1:{self.server_port}"

    def answer(self, body=b"", status=200, **headers):
        self.answers.append((status, {"content_type": "text/plain", **headers}, body))

    async def getaddrinfo(self, host, port, *_):
        self.lookups.append(host.decode())
        if host.decode() in self.unknown:
            raise socket.gaierror
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", port or 0))]


@contextmanager
def serving(tls=None):
    with Site() as site:
        if tls:
            site.socket = tls.wrap_socket(site.socket, server_side=True)
        threading.Thread(target=site.serve_forever, args=(0.005,), daemon=True).start()
        trio.socket.set_custom_hostname_resolver(site)
        try:
            yield site
        finally:
            site.shutdown()


@pytest.fixture
async def private_site(host):
    with serving() as site:
        yield site


@pytest.fixture
def site(private_site, monkeypatch):
    monkeypatch.setattr(web_addresses, "is_public", lambda address: address == "127.0.0.1")
    return private_site


@pytest.mark.parametrize("proxied", [False, True])
async def test_a_name_that_leads_to_a_private_address_is_not_connected_to(host, private_site, proxied):
    if proxied:
        host.set(HTTP_PROXY=private_site.direct_url)
    for url in (private_site.url, private_site.direct_url):
        with pytest.raises(ToolDenied) as denial:
            await host.call(web_fetch, url=url)
        assert denial.value.code == "private_address"
    assert private_site.requests == []


async def test_html_is_read_as_text_from_the_address_that_was_checked(host, site):
    page = (
        "<title>Café</title><script>x()</script><nav>Menu</nav><h1>Top</h1><p>A <a href=b>link</a><pre>a_b\n  c</pre>"
    )
    site.answer(gzip.compress(page.encode("cp1252")), content_type="text/html; charset=cp1252", content_encoding="gzip")
    output = await host.call(web_fetch, url=f"{site.url}/docs/a b?q=1#part")
    assert output == Output(f"Café\n\n# Top\n\nA [link]({site.url}/docs/b)\n\n```\na_b\n  c\n```")
    ((path, headers),) = site.requests
    assert (path, f"http://{headers['host']}", site.lookups) == ("/docs/a%20b?q=1", site.url, ["site.example"])


async def test_the_certificate_is_checked_against_the_name(host, site, monkeypatch):
    authority, server, client = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("site.example").configure_cert(server)
    authority.configure_trust(client)
    monkeypatch.setattr(web_client, "tls_context", lambda: client)
    with serving(server) as secure:
        secure.answer(b"hello")
        assert await host.call(web_fetch, url=f"https://site.example:{secure.server_port}") == Output("hello")
        with pytest.raises(ToolError, match="certificate"):
            await host.call(web_fetch, url=f"https://other.example:{secure.server_port}")


async def test_redirects_are_followed_on_the_same_host_only(host, site):
    elsewhere = f"http://other.example:{site.server_port}/c"
    site.answer(status=301, location="/b")
    site.answer(status=302, location=elsewhere)
    assert elsewhere in (await host.call(web_fetch, url=f"{site.url}/a")).text
    assert [path for path, _ in site.requests] == ["/a", "/b"]
    site.answer(status=302, location=f"http://localhost:{site.server_port}")
    with pytest.raises(ToolDenied):
        await host.call(web_fetch, url=site.url)
    for _ in range(6):
        site.answer(status=307, location="/")
    with pytest.raises(ToolError, match="more than 5 times"):
        await host.call(web_fetch, url=site.url)


async def test_a_proxy_is_used_unless_the_host_is_exempt(host, site):
    host.set(http_proxy=f"http://me:word@127.0.0.1:{site.server_port}", no_proxy="site.example")
    site.unknown = {"far.example"}
    for url in ("http://far.example/a", f"{site.url}/b"):
        site.answer(b"hello")
        assert await host.call(web_fetch, url=url) == Output("hello")
    seen = [(path, "proxy-authorization" in headers) for path, headers in site.requests]
    assert seen == [("http://far.example/a", True), ("/b", False)]


async def test_an_endless_page_and_a_bomb_are_cut(host, site):
    site.answer(iter(lambda: "猫".encode() * 10_000, None))
    site.answer(gzip.compress(b"a" * 2**25, 1), content_encoding="gzip")
    for _ in range(2):
        text = (await host.call(web_fetch, url=site.url)).text
        assert 60_000 < len(text.encode()) <= MAX_OUTPUT_BYTES and text.endswith("This is its beginning.]")


async def test_deep_nesting_is_still_read(host, site):
    site.answer(b"<div>" * 1500 + b"bottom", content_type="text/html; charset=unknown")
    assert await host.call(web_fetch, url=site.url) == Output("bottom")


async def test_a_server_that_never_answers(host, site, monkeypatch):
    monkeypatch.setattr("eyas.tools.web.fetch.TIMEOUT", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(ToolError, match="within"):
        await host.call(web_fetch, url=f"http://site.example:{silent.getsockname()[1]}")


async def test_failures_are_told(host, site):
    site.answer(b"Gone", status=410)
    assert await host.call(web_fetch, url=site.url) == Output("HTTP 410\n\nGone", failed=True)
    site.answer(b"\x89PNG\0", content_type="image/png")
    site.answer(b"nonsense", content_encoding="gzip")
    site.answer(b"", content_encoding="gzip, gzip")
    site.answer(b"half", content_length="100")
    for complaint in ("not text but image/png", "failed", "not asked for", "failed"):
        with pytest.raises(ToolError, match=complaint):
            await host.call(web_fetch, url=site.url)
    site.unknown = {"site.example"}
    with pytest.raises(ToolError, match="could not be resolved"):
        await host.call(web_fetch, url=site.url)


async def test_searxng_on_loopback(host, private_site):
    host.web_search = SearchEndpoint("searxng", f"{private_site.direct_url}/")
    results = [{"url": f"https://{n}.example", "title": f"T{n}", "content": None if n else "A\n b"} for n in range(30)]
    private_site.answer(json.dumps({"results": results}).encode())
    text = (await host.call(web_search, query="a&b c")).text
    assert text.startswith("1. T0\nhttps://0.example\nA b\n\n2. T1\n") and text.endswith("10. T9\nhttps://9.example")
    assert private_site.requests[0][0] == "/search?q=a%26b+c&format=json"


async def test_brave(host, private_site):
    host.web_search = SearchEndpoint("brave", f"{private_site.direct_url}/res/v1/web/search", "made-up")
    result = {"url": "https://a.example", "title": "A &amp; B", "description": "<strong>Trio</strong>"}
    private_site.answer(json.dumps({"web": {"results": [result]}}).encode())
    private_site.answer(b'{"type": "search"}')
    assert await host.call(web_search, query="trio") == Output("1. A & B\nhttps://a.example\nTrio")
    assert await host.call(web_search, query="trio") == Output("No results.")
    path, headers = private_site.requests[0]
    assert path.startswith("/res/v1/web/search?q=trio&") and headers["x-subscription-token"] == "made-up"


async def test_a_search_that_fails_names_the_remedy(host, private_site):
    with pytest.raises(ToolError, match="No search service"):
        await host.call(web_search, query="a")
    host.web_search = SearchEndpoint("searxng", private_site.direct_url)
    for status, remedy in ((403, "search.formats"), (429, "later"), (302, "address and key"), (200, "its address")):
        private_site.answer(b"<html>", status, location="/")
        with pytest.raises(ToolError, match=remedy):
            await host.call(web_search, query="a")
