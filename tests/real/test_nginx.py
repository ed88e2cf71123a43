"""Debian's nginx, with the example in `deploy/`: only its addresses and its certificate are replaced."""

import os
import re
import socket
import subprocess
from contextlib import contextmanager

import pytest
import trustme
from playwright.sync_api import expect

from tests.e2e.browser import answer_texts, button, chromium, composer, send
from tests.e2e.test_mcp import begin_adding
from tests.fakes.mcp_server import Remote
from tests.fakes.provider import Gate
from tests.harness import OWNER, ROOT, Api, Daemon, eventually
from tests.real.debian import unpacked

pytestmark = [pytest.mark.real, pytest.mark.timeout(300)]


@contextmanager
def nginx(folder, listener, upstream):
    trustme.CA().issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "tls.pem")
    example = (ROOT / "deploy" / "nginx.conf").read_text()
    example = example.replace("listen 443", f"listen 127.0.0.1:{listener.getsockname()[1]}")
    example = re.sub(r"/etc/ssl/\S+pem", f"{folder}/tls.pem", example.replace("127.0.0.1:3100", upstream))
    temporary = [f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")]
    http = "\n".join(["access_log access.log;", *temporary, example])
    # Its workers have to write in a folder that is this user's alone.
    user = "user root;" if os.getuid() == 0 else ""
    (folder / "nginx.conf").write_text(f"daemon off; {user} pid pid; events {{}} http {{ {http} }}")
    command = [unpacked("nginx") / "usr/sbin/nginx", "-p", folder, "-c", "nginx.conf", "-e", "error.log"]
    # It takes over the socket as it does in an upgrade, so nothing else can get the port in between.
    with subprocess.Popen(command, env={"NGINX": f"{listener.fileno()};"}, pass_fds=[listener.fileno()]) as process:
        try:
            yield
        finally:
            process.terminate()


@pytest.fixture
def proxied(tmp_path):
    """A daemon with no owner yet, its public address, and what it printed."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        outer = f"https://127.0.0.1:{listener.getsockname()[1]}/eyas"
        config = f"server: {{publicUrl: '{outer}', trustedProxies: [127.0.0.1]}}"
        daemon = Daemon(tmp_path, config, EYAS_SETUP_USERNAME=None, EYAS_SETUP_PASSWORD=None)
        with daemon, nginx(tmp_path, listener, daemon.url.removeprefix("http://")):
            yield daemon, outer


def test_a_browser_sets_up_and_chats_through_nginx_under_a_sub_path(proxied, provider, tmp_path):
    daemon, outer = proxied
    with chromium() as browser, browser.new_context(locale="en-US", ignore_https_errors=True) as profile:
        page = profile.new_page()
        page.goto(re.search(rf"{outer}/setup#token=\S+", daemon.greeting)[0])
        page.get_by_label("Username").fill(OWNER["username"])
        for field in page.locator("input[type=password]").all():
            field.fill(OWNER["password"])
        page.keyboard.press("Enter")
        (cookie,) = eventually(profile.cookies)
        assert (cookie["path"], cookie["secure"]) == ("/eyas", True)
        daemon.api.use(provider)

        page.goto(outer)
        provider.say(
            "One.", gate := Gate(), "\n\n```python\nimport os\n```\n\n```mermaid\ngraph LR; a-->b\n```\n\n$$x^2$$"
        )
        notes = {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"words " * 10}
        page.locator("input[type=file]").set_input_files(notes)
        expect(button(page, "Send")).to_be_enabled()
        send(page, "Count")
        expect(answer_texts(page)).to_have_text(["One."])
        gate.open()
        expect(page.locator(".hljs-keyword")).to_have_text("import")
        expect(page.locator("img[src^='data:image/svg+xml']")).to_be_visible()
        expect(page.locator("math")).to_be_attached()
        expect(page).to_have_url(re.compile(rf"{outer}/conversations/\w+"))
        page.reload()
        with page.expect_download() as download:
            page.get_by_role("link", name="notes.txt").first.click()
        assert download.value.path().read_bytes() == notes["buffer"]
        links = page.eval_on_selector_all("a[href^='/']", "links => links.map((link) => link.href)")
        assert len(links) > 5 and all(link.startswith(f"{outer}/") for link in links)

        page.goto(f"{outer}/mcp-settings")
        with Remote(oauth=True) as guarded:
            button(begin_adding(page, "Remote", Name="guarded", URL=guarded.url), "Add").click()
            button(page, "Connect with OAuth").click()
            expect(page.get_by_text("Signed in to guarded.")).to_be_visible()
        expect(page).to_have_url(f"{outer}/mcp-settings")
        page.goto(outer)
        expect(composer(page)).to_be_visible()

    with Api(outer, daemon.token) as api:
        provider.say("At once", gate := Gate())
        turn = api.start_turn(conversation := api.new_conversation())
        turn.until_text("At once")
        gate.open()
        assert turn.finish().meta["outcome"] == "completed"
        api.ok("POST", f"/conversations/{conversation}/attachments", files={"file": ("a.txt", os.urandom(2**20).hex())})

    asked = re.findall(r'"[A-Z]+ (\S+) HTTP/1.1" (\d+)', (tmp_path / "access.log").read_text())
    assert ("/eyas/ws", "101") in asked
    assert not [(path, status) for path, status in asked if not path.startswith("/eyas") or status == "404"]
