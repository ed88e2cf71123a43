import re
import sys

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import answers, approval_card, button, send, sidebar_link, tool_rows
from tests.fakes.agent import allow, calling, one_call, read, run, write
from tests.fakes.provider import Gate
from tests.harness import Daemon, eventually


def test_rows_stand_within_the_text_while_the_strip_shows_the_run(visit, api, provider):
    agent = api.ok("POST", "/agents", {"name": "Scribe", "maxTurns": 7})
    allow(api, "write_file")
    made, before, gate = "<img src=/leak>\n++ not a header\n", Gate(), Gate()
    provider.script(calling(write("out.html", made), says=["🦅🦅 First."]))
    provider.script(calling(read("../elsewhere"), read("missing"), says=["Second."]))
    provider.say(before, "Third.", gate, " Done.")
    page = visit(f"/conversations/{api.new_conversation(agentId=agent['id'])}")
    send(page, "Go")
    strip = page.get_by_role("group", name="Progress")
    expect(strip).to_contain_text(re.compile(r"ScribeStep 3 of 7Tool calls: 3\d+ tokens billed"))
    before.open()
    in_order = [
        "🦅🦅 First.",
        re.compile("^write_fileout.html"),
        "Second.",
        re.compile("^read_file"),
        re.compile("^Third."),
    ]
    expect(answers(page).locator("> :is(.markdown, .tool-calls)")).to_have_text(in_order)
    expect(strip).to_contain_text("Step 3 of 7")
    gate.open()
    expect(strip).to_be_hidden()

    page.reload()
    expect(answers(page).locator("> :is(.markdown, .tool-calls)")).to_have_text(in_order)
    expect(page.get_by_role("insertion")).to_have_text(made.splitlines())
    expect(tool_rows(page, "read_file")).to_contain_text(["DeniedThe path leads", "Failed"])
    expect(tool_rows(page, "read_file").locator(".is-success")).to_have_count(0)
    with page.expect_download() as download:
        page.get_by_role("link", name="out.html").click()
    assert download.value.path().read_text() == made

    provider.say(gate := Gate())
    send(page, "Again")
    gate.wait_until_reached()
    button(strip, "Cancel the run").click()
    expect(answers(page).last).to_contain_text("Stopped")


def test_a_request_is_rejected_decided_elsewhere_or_made_a_rule(visit, api, provider, project, working):
    page = visit(f"/conversations/{working}")
    card, sidebar = approval_card(page), page.get_by_role("navigation")
    provider.script(calling(write(".envrc", "one\nevil\u202e")))
    send(page, "Go")
    expect(card).to_contain_text("other programs execute or obey")
    expect(card.locator("pre")).to_have_text("one\nevil\u2039U+202E\u203a")
    expect(card.get_by_role("button")).to_have_text(["Approve", "Reject"])
    expect(sidebar.get_by_role("link", name="Autonomy")).to_have_text("Autonomy1")
    expect(sidebar.get_by_role("img", name="Waiting for approval")).to_be_visible()
    button(card, "Reject").click()
    expect(page.get_by_text("write_file was rejected")).not_to_contain_text("elsewhere")
    expect(sidebar.get_by_role("link", name="Autonomy")).to_have_text("Autonomy")

    row = one_call(api, provider, working, write("a"))
    expect(card).to_be_visible()
    api.ok("POST", f"/autonomy/approvals/{row['approvalId']}/reject")
    expect(page.get_by_text("This was decided elsewhere.")).to_be_visible()

    provider.script(calling(run("touch b")), calling(run("touch c")))
    send(page, "Go on")
    button(card, "Always allow in this conversation").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_label("Commands that begin with")).to_have_value("touch b")
    dialog.get_by_label("Commands that begin with").fill("bash")
    button(dialog, "Allow and continue").click()
    expect(dialog.get_by_role("alert")).to_contain_text("no bare interpreter")
    dialog.get_by_label("Commands that begin with").fill("touch")
    button(dialog, "Allow and continue").click()
    expect(answers(page).last).to_contain_text("Hello there.")
    assert sorted(file.name for file in project.iterdir()) == ["b", "c"]
    eventually(lambda: [rule["conversationId"] for rule in api.ok("GET", "/autonomy/rules")["rules"]] == [working])

    page.get_by_role("link", name="Autonomy").click()
    button(page, "Revoke touch").click()
    expect(page.get_by_text("No rules.")).to_be_visible()
    for category, level in (("Files", "Auto"), ("Web", "Notice")):
        page.get_by_role("radiogroup", name=category).get_by_label(level).click()
    expect(page.get_by_role("radiogroup", name="Web").get_by_label("Notice")).to_be_checked()
    sidebar_link(page, "Security events").click()
    expect(page.get_by_role("region", name="Sandbox")).to_contain_text("Active")
    expect(page.get_by_role("main").get_by_role("listitem").first).to_contain_text("A standing rule covers it.")
    eventually(
        lambda: (
            api.ok("GET", "/autonomy/ladder").items() >= {"files": "auto", "shell": "approve", "web": "notice"}.items()
        )
    )


class TestWithNoSandbox:
    @pytest.fixture
    def daemon(self, tmp_path):
        """One that does not find bubblewrap."""
        program = (
            "import runpy; from eyas.isolation import sandbox; sandbox.find_program = lambda _: None;"
            "runpy.run_module('eyas', run_name='__main__')"
        )
        with Daemon(tmp_path, command=(sys.executable, "-P", "-c", program)) as running:
            yield running

    def test_a_users_command_waits_for_an_admin_who_is_warned(self, visit, api, daemon, provider):
        daemon.add_user("bob", "user").close()
        provider.script(calling(run("echo hello")))
        bobs = visit(username="bob")
        send(bobs, "Go")
        expect(approval_card(bobs)).to_contain_text("Only an owner or admin can approve")
        expect(approval_card(bobs).get_by_role("button")).to_have_text(["Reject"])

        page = visit("/autonomy")
        expect(approval_card(page)).to_contain_text("bob · In one conversation")
        expect(approval_card(page).get_by_role("button")).to_have_text(["Approve", "Reject"])
        button(approval_card(page), "Approve").click()
        expect(tool_rows(bobs, "run_command")).to_contain_text(["Approved", "Succeeded"])
        expect(answers(bobs).last).to_contain_text("Hello there.")

        one_call(api, provider, api.new_conversation(), run("echo mine"))
        button(page, "Always allow in this conversation").click()
        expect(page.get_by_role("dialog")).to_contain_text("This server has no sandbox.")
        page.goto("/security")
        expect(page.get_by_role("region", name="Sandbox")).to_contain_text("Install bubblewrap")
