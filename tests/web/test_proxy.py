import re

import httpx2
import pytest

from eyas.config import Server, load_config
from eyas.errors import StartError
from eyas.security.hosts import client_behind
from tests.harness import OWNER, ROOT, Daemon


@pytest.mark.parametrize(
    "peer, forwarded, client",
    [
        ("192.0.2.9", "198.51.100.1", "192.0.2.9"),
        ("127.0.0.1", "", "127.0.0.1"),
        ("127.0.0.1", "unknown", "127.0.0.1"),
        ("127.0.0.1", "203.0.113.5, 198.51.100.1", "198.51.100.1"),
        ("127.0.0.1", "203.0.113.5, 2001:db8::1,10.1.2.3", "2001:db8::1"),
    ],
)
def test_only_a_configured_proxy_is_believed(peer, forwarded, client):
    assert client_behind(Server(trusted_proxies=("127.0.0.1", "10.0.0.0/8")), peer, forwarded) == client
    assert client_behind(Server(), peer, forwarded) == peer


@pytest.mark.parametrize(
    "line",
    [
        *(f"publicUrl: '{url}'" for url in ("a.example/eyas", "https://a.example/api", 'https://a.example/"><b>')),
        *("publicUrl: https://a.example/../x", "publicUrl: 'https://[a/x'", "trustedProxies: [nginx]"),
    ],
)
def test_a_wrong_proxy_setting_is_named(tmp_path, line):
    (tmp_path / "local.yaml").write_text(f"server.{line}")
    with pytest.raises(StartError, match=line.partition(":")[0]):
        load_config(tmp_path / "local.yaml", {})


def test_under_a_sub_path_every_address_given_out_has_it(tmp_path):
    config = "server: {publicUrl: 'https://eyas.example/team/ai/', trustedProxies: [127.0.0.1]}"
    headers = {"host": "eyas.example", "x-forwarded-for": "203.0.113.5, 198.51.100.1"}
    with (
        Daemon(tmp_path, config) as daemon,
        httpx2.Client(base_url=daemon.url, headers=headers, trust_env=False) as web,
    ):
        # The last is what arrives through a proxy that takes the sub-path off.
        for path in ("/team/ai", "/team/ai/conversations/1", "/conversations/1"):
            addresses = re.findall(r'(?:src|href)="([^"]+)"', web.get(path).text)
            assert addresses and all(address.startswith("/team/ai/assets/") for address in addresses)
        assert all(web.get(address).status_code == 200 for address in addresses)
        assert web.get("/team/ai/api/v1/nothing").json()["code"] == "not_found"

        login = web.post("/team/ai/api/v1/auth/login", json=OWNER)
        assert {"Secure", "HttpOnly", "Path=/team/ai"} <= set(login.headers["set-cookie"].split("; "))
        assert web.post("/team/ai/api/v1/auth/login", json=OWNER | {"password": "wrong"}).status_code == 401
        assert '"address":"198.51.100.1"' in daemon.log
        web.headers["authorization"] = f"Bearer {login.json()['token']}"
        assert web.get("/team/ai/api/v1/mcp/oauth/x/callback").headers["location"].startswith("/team/ai/mcp-settings?")
        assert "Path=/team/ai" in web.post("/team/ai/api/v1/auth/logout").headers["set-cookie"]
        assert web.get("/team/ai/", headers={"host": "other.example"}).status_code == 403


ESCAPES = re.compile(
    r"""<(?:a|img|iframe|form|link|script)\b[^>]*?\b(?:href|src|action)=\{?["`]/"""
    r"""|(?:fetch|assign|open|Worker|EventSource|import)\(\s*(?:["`]/|[A-Z_]+_URL)"""
    r"""|(?:href|src)(?::|\s=) (?:[A-Z_]+_URL)"""
    r"""|location\.pathname|history\.(?:push|replace)State|(?<!PREFIX = )["`]/api/v1"""
)


def test_the_pages_code_has_no_address_that_would_leave_a_sub_path():
    sources = [file for file in (ROOT / "web/ui/src").rglob("*.ts*") if file.name not in ("schema.ts", "router.ts")]
    sources = [file for file in sources if "i18n" not in file.parts]
    found = [(file.name, escape) for file in sources for escape in ESCAPES.findall(file.read_text())]
    assert sources and not found, f"{found}: use Link, navigate, api/http.ts, or outer() of api/base.ts"
