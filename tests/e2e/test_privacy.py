import pytest
from playwright.sync_api import expect

from tests.e2e.browser import answers, button, composer, questions, send
from tests.harness import FAKE_IS_REMOTE, eventually

IBAN = "DE89 3704 0044 0532 0130 00"

pytestmark = pytest.mark.config(FAKE_IS_REMOTE)


def test_a_refused_message_is_discarded_edited_or_sent_masked(visit, api, provider):
    page = visit()
    card = page.get_by_role("alert")
    send(page, f"Pay {IBAN}")
    expect(card.get_by_role("listitem")).to_have_text(["IBAN"])
    expect(page.get_by_role("main")).not_to_contain_text("0532")
    button(card, "Discard").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("New conversation")
    eventually(lambda: api.ok("GET", "/conversations")["conversations"] == [])
    page.reload()
    expect(composer(page)).to_have_value("")

    text = f"Pay {IBAN} and tell anna@firma.de"
    page.locator("[type=file]").set_input_files({"name": "n.txt", "mimeType": "text/plain", "buffer": b"Invoice 7"})
    send(page, text)
    button(card, "Edit message").click()
    expect(composer(page)).to_have_value(text)
    assert provider.calls == []
    page.keyboard.press("Enter")
    button(card, "Send masked").click()
    expect(questions(page)).to_have_text(["n.txtPay [IBAN] and tell anna@firma.de"])
    expect(answers(page)).to_contain_text("Masked before it was sent to the model: E-mail address.")
    expect(answers(page)).to_contain_text("Hello there.")
    assert "Invoice 7" in str(provider.calls) and "0532" not in str(provider.calls)

    page.goto("/settings/privacy")
    trail = page.get_by_role("region", name="Audit trail").get_by_role("listitem")
    expect(trail.locator(".badge")).to_have_text(["Masked", "Sent masked", "Refused", "Refused", "Refused"])
    expect(trail.first).to_contain_text("owner · vLLM · fake-small")


def test_the_policy_is_edited_with_faults_at_their_fields_and_tried_on_a_text(visit, api):
    page = visit("/settings/privacy")
    patterns, hosts, preview = (
        page.get_by_role("region", name=name) for name in ("Custom patterns", "Local hosts", "Try a text")
    )
    page.get_by_role("radiogroup", name="E-mail address").get_by_label("Block").click()
    page.get_by_role("radiogroup", name="IBAN").get_by_label("Warn").click()
    for name, expression in (("Case no", r"C-\d+"), ("Broken", "(?<=a)b")):
        button(patterns, "Add a pattern").click()
        page.keyboard.type(name)
        patterns.get_by_label("Expression").last.fill(expression)
    button(patterns, "Save").click()
    expect(patterns.get_by_role("listitem").last.get_by_role("alert")).to_contain_text("must be valid RE2")
    expect(patterns.get_by_label("Expression").last).to_be_focused()
    button(patterns, "Remove pattern 2").click()
    button(patterns, "Save").click()

    hosts.get_by_role("textbox").fill("http://GPU-box:8000/v1\n*.lan")
    button(hosts, "Save").click()
    expect(hosts.get_by_role("alert")).to_contain_text("See line 2.")
    hosts.get_by_role("textbox").fill("http://GPU-box:8000/v1")
    button(hosts, "Save").click()
    expect(hosts.get_by_role("textbox")).to_have_value("gpu-box")

    preview.get_by_role("textbox").fill("C-42 is anna@firma.de")
    expect(preview.locator(".digest")).to_have_text("[CASE_NO_1] is [EMAIL_1]")
    expect(preview.locator(".badge")).to_have_text(["Case no · Mask", "E-mail address · Block"])
    eventually(lambda: api.ok("GET", "/privacy/policy")["actions"]["iban"] == "warn")
    page.get_by_role("switch", name="Protect personal data").click()
    expect(preview.get_by_role("status")).to_contain_text("Nothing was found.")
