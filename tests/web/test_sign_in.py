import sys

import psutil
import pytest

from tests.fakes import acp_cli
from tests.harness import FAKE_KEY, Daemon, eventually

GROK = "/model/providers/grok-cli"
ROUTE = f"{GROK}/sign-in"
LINK = "https://accounts.example/device?user_code=ABCD-1234"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("sign-in")) as daemon:
        yield daemon
    assert '"request_failed"' not in daemon.log and "ABCD-1234" not in daemon.log, daemon.log


@pytest.fixture
def log_in(running):
    """Starts a login that prints that, and ends with that status or never. Gives the session once it shows either."""

    def log_in(said, status=None):
        acp_cli.install(running.folder / "bin", "grok", login=(said, status))
        assert running.api.post(ROUTE, json={"method": "device"}).status_code == 202

        def shown():
            session = running.api.ok("GET", ROUTE)["session"]
            has_spoken = session["verificationUrl"] or session["rawPrompt"]
            return (has_spoken if status is None else session["state"] != "pending") and session

        return eventually(shown)

    yield log_in
    assert running.api.ok("DELETE", ROUTE)["signedIn"] is False
    assert psutil.Process(running.process.pid).children(recursive=True) == []


def test_only_admins_see_the_link_and_the_code_and_can_cancel(running, log_in):
    session = log_in(f"\x1b[1mOpen this:\x1b[0m\n  {LINK}")
    user = running.add_user("ursula", "user")

    assert (session["verificationUrl"], session["userCode"]) == (LINK, "ABCD-1234")
    assert running.api.ok("POST", ROUTE, {"method": "device"})["session"] == session
    assert user.ok("GET", ROUTE)["session"] == session | {"verificationUrl": None, "userCode": None}
    assert user.delete(ROUTE).status_code == user.post(ROUTE, json={"method": "device"}).status_code == 403
    cancelled = running.api.ok("DELETE", f"{ROUTE}?target=session")["session"]
    assert (cancelled["state"], cancelled["userCode"]) == ("cancelled", None)


def test_text_without_a_link_is_shown_as_it_is_and_the_job_can_be_killed(running, log_in):
    assert log_in("Ask your administrator.")["rawPrompt"] == "Ask your administrator."
    [path] = [path for path in running.api.actors() if "sign-in/grok-cli" in path]

    running.api.ok("POST", "/admin/actors/kill", {"path": path})

    assert eventually(lambda: running.api.ok("GET", ROUTE)["session"]["state"] == "cancelled")


@pytest.mark.parametrize(("said", "state"), [("Error: Device code expired.", "expired"), ("Error: Denied.", "failed")])
def test_a_login_that_fails_leaves_no_credential(running, log_in, said, state):
    session = log_in(f"{LINK}\n{said}", 1)

    assert (session["state"], session["error"]) == (state, said)
    assert list(running.home.rglob("auth.json")) == []


def test_a_device_sign_in_is_private_and_does_not_follow_a_new_address(running, log_in):
    assert log_in(LINK, 0)["state"] == "succeeded"
    assert running.api.ok("GET", ROUTE)["method"] == "device"
    assert (running.home / "data/cli-homes/grok-cli/.grok/auth.json").stat().st_mode & 0o077 == 0

    running.api.ok("PATCH", GROK, {"baseUrl": "http://127.0.0.1:9/v1"})
    assert running.api.ok("GET", ROUTE)["signedIn"] is False
    running.api.ok("PATCH", GROK, {"baseUrl": None})
    assert running.api.ok("GET", ROUTE)["signedIn"] is True


def test_only_grok_takes_a_key_and_signing_out_removes_it(running):
    api, body = running.api, {"method": "apiKey", "apiKey": FAKE_KEY}

    stored = api.post(ROUTE, json=body)

    assert (stored.status_code, stored.json()["method"], FAKE_KEY in stored.text) == (200, "apiKey", False)
    assert [secret["name"] for secret in api.ok("GET", "/secrets")["secrets"]] == ["grok-cli-api-key"]
    assert api.ok("DELETE", ROUTE)["apiKeyStored"] is False
    assert api.post(ROUTE, json={"method": "apiKey", "apiKey": " "}).status_code == 400
    assert api.post("/model/providers/kimi-cli/sign-in", json=body).status_code == 400
    assert (
        api.post("/model/providers/kimi-cli/sign-in", json={"method": "device"}).json()["code"] == "cli_not_installed"
    )
    assert {api.get(f"/model/providers/{other}/sign-in").status_code for other in ("opencode", "openai")} == {404}


def test_a_code_that_nobody_confirms_expires(tmp_path):
    hurried = "import runpy, actors.clis.sign_in as it; it.LIFETIME = 0; runpy.run_module('eyas', run_name='__main__')"
    daemon = Daemon(tmp_path, command=(sys.executable, "-P", "-c", hurried))
    acp_cli.install(tmp_path / "bin", "grok", login=(LINK, None))
    with daemon:
        daemon.api.ok("POST", ROUTE, {"method": "device"})

        assert eventually(lambda: daemon.api.ok("GET", ROUTE)["session"]["state"] == "expired")
        assert psutil.Process(daemon.process.pid).children(recursive=True) == []
