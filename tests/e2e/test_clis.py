import json
import re

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import OVERFLOWING, answer_texts, answers, button, send
from tests.fakes import acp_cli, claude_cli
from tests.harness import FAKE_KEY, OWNER, Daemon

GROK = "/model/providers/grok-cli"
LINK = "https://accounts.example/device?user_code=ABCD-1234"
HOOKED = {"hooks": [{"name": "<b>notify</b>"}]}


@pytest.fixture
def grok(daemon, api, provider):
    """Grok is switched on and signed out. Calling this installs it anew, with those settings."""

    def install(**settings):
        acp_cli.install(daemon.folder / "bin", "grok", **settings)

    install()
    api.ok("PATCH", GROK, {"enabled": True, "baseUrl": provider.url})
    return install


def block(page, name):
    return page.get_by_role("region", name=name, exact=True)


def card(page, name):
    return block(page, "Coding CLIs").get_by_role("listitem").filter(has_text=name)


def test_a_cli_is_installed_and_then_explains_its_shared_login(daemon, visit):
    page = visit("/providers", viewport={"width": 390, "height": 800})
    expect(card(page, "Claude Code")).to_contain_text("Not installednpm install -g @anthropic-ai/claude-code")
    page.get_by_role("switch", name="Use Claude Code").click()
    expect(block(page, "Runtime")).to_contain_text("EYAS_CLAUDE_CODE_BIN")

    claude_cli.install(daemon.folder / "bin")
    button(page, "Look again").click()

    expect(block(page, "Runtime")).to_contain_text("Version 9.9.9")
    expect(block(page, "Sign-in")).to_contain_text(re.compile("Not signed in.*shares its login.*claude auth login"))
    expect(block(page, "Isolation")).to_contain_text(re.compile("not for the installed one.*eyas doctor --prove"))
    expect(block(page, "Sandbox")).to_contain_text("Kernel file sandbox")
    expect(block(page, "Models")).to_contain_text("has not read this CLI")
    expect(button(page, "Verify now")).to_have_count(0)
    assert page.evaluate(OVERFLOWING) == 0


def test_the_banner_leads_to_a_device_sign_in_whose_code_only_admins_see(daemon, grok, visit):
    grok(login=(f"Open {LINK}", None))
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("link", name="Sign in", exact=True).click()
    button(page, "Sign in with a device code").click()
    expect(page.get_by_role("link", name="Open the sign-in page")).to_have_attribute("href", LINK)
    button(page, "Copy the code").click()
    expect(button(page, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "ABCD-1234"

    daemon.add_user("ursula", "user")
    hers = visit(username="ursula")
    banner = hers.get_by_text("Grok CLI needs a sign-in for EYAS. An owner or admin can sign it in.")
    expect(banner).to_be_visible()
    button(hers, "Dismiss").click()
    expect(banner).to_have_count(0)
    hers.goto("/providers/grok-cli")
    expect(block(hers, "Sign-in")).to_contain_text("A sign-in is under way.")
    expect(block(hers, "Sign-in").locator("a, button, code")).to_have_count(0)

    for login, shown in (
        (("Open javascript:alert(1)", None), "Open javascript:alert(1)"),
        (("Error: Device code expired.", 1), "The code expired"),
    ):
        button(page, "Cancel").click()
        grok(login=login)
        button(page, "Sign in with a device code").click()
        expect(block(page, "Sign-in")).to_contain_text(shown)
        expect(block(page, "Sign-in").get_by_role("link")).to_have_count(0)

    grok(login=(LINK, 0))
    button(page, "Sign in with a device code").click()
    expect(block(hers, "Sign-in")).to_contain_text("Signed inWith a device code")
    button(page, "Sign out").click()
    expect(block(page, "Sign-in")).to_contain_text("Not signed in")
    expect(card(page, "Grok CLI")).to_contain_text("Sign-in required")


def test_a_cli_that_cannot_start_is_not_shown_as_active(daemon, api, visit):
    claude_cli.install(daemon.folder / "bin")
    (daemon.folder / "bin" / "claude").write_text("#!/bin/sh\necho 'Node 18 or newer is needed' >&2; exit 1\n")
    api.ok("PATCH", "/model/providers/claude-code", {"enabled": True, "apiKey": FAKE_KEY})
    page = visit("/providers")
    expect(card(page, "Claude Code")).to_contain_text("Cannot start")
    card(page, "Claude Code").get_by_role("link").click()
    expect(block(page, "Isolation")).to_contain_text("The CLI could not be started")


def test_a_key_signs_grok_in_and_verifying_names_a_failed_check(daemon, grok, visit):
    proofs = daemon.home / "data" / "cli-proofs"
    proofs.mkdir()
    (proofs / "grok-cli.json").write_text(
        json.dumps({"9.9.9": {"at": "2026-06-15T12:00:00Z", "held": [], "fired": []}})
    )
    page = visit("/providers/grok-cli")
    button(page, "Use an API key instead").click()
    page.get_by_label("xAI API key").fill(FAKE_KEY)
    button(page, "Save the key").click()
    expect(block(page, "Sign-in")).to_contain_text("Signed inWith the stored API key")
    expect(block(page, "Isolation")).to_contain_text(re.compile("ChecksVerified.*on this server on Jun 1[56], 2026"))

    grok(report=HOOKED)
    button(page, "Verify now").click()

    expect(page.get_by_role("list", name="Failed checks")).to_contain_text("Hooks<b>notify</b> would be loaded.")
    expect(card(page, "Grok CLI")).to_contain_text("Check failed")


def test_a_reply_shows_its_last_plan_and_an_error_leads_to_the_panel(api, grok, visit):
    def plan(*statuses):
        entries = [{"content": f"*Step* {at}", "status": status} for at, status in enumerate(statuses, 1)]
        return ["update", "plan", {"entries": entries}]

    api.ok("PATCH", GROK, {"apiKey": FAKE_KEY})
    conversation = api.new_conversation(providerId="grok-cli", modelId="grok-cli-default")
    page = visit(f"/conversations/{conversation}")
    send(page, acp_cli.script(plan("pending", "pending"), plan("completed", "in_progress"), ["say", "Half way."]))
    steps = answers(page).get_by_role("group", name="Plan").get_by_role("listitem")
    expect(answers(page)).to_have_attribute("aria-busy", "false")
    expect(steps).to_have_text(["*Step* 1", "*Step* 2"])
    expect(answers(page).get_by_title("The provider reports")).to_have_text("→ small")
    expect(steps.first.get_by_role("img")).to_have_accessible_name("Done")

    grok(report=HOOKED)
    send(page, "Go on.")
    expect(answers(page).last).to_contain_text(re.compile("Grok CLI was stopped.*Failed checks: Hooks."))
    page.get_by_role("link", name="Open provider settings").click()
    expect(block(page, "Isolation")).to_contain_text("Check failed")


def test_set_up_offers_the_cli_that_the_server_has(tmp_path, provider, new_page):
    daemon = Daemon(tmp_path, EYAS_SETUP_USERNAME=None, EYAS_SETUP_PASSWORD=None)
    acp_cli.install(tmp_path / "bin", "grok", login=(LINK, 0))
    with daemon:
        page = new_page(base_url=daemon.url)
        page.goto(daemon.link)
        page.get_by_label("Username").fill(OWNER["username"])
        page.get_by_label("Password", exact=True).fill(OWNER["password"])
        page.get_by_label("Repeat the password").fill(OWNER["password"])
        button(page, "Create the account").click()
        page.get_by_role("link", name="Found on this server").click()
        assert page.request.patch(f"/api/v1{GROK}", data={"baseUrl": provider.url}).ok
        expect(button(page, "Start with Grok CLI")).to_be_disabled()

        button(page, "Sign in with a device code").click()
        button(page, "Start with Grok CLI").click()

        expect(page.get_by_role("button", name="Model: Grok CLI")).to_be_visible()
        send(page, acp_cli.script(["say", "Ready."]))
        expect(answer_texts(page)).to_have_text("Ready.")
