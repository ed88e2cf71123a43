"""The page says who answers and why, how a turn went, and opens a board that has something on it."""

import re

from playwright.sync_api import expect

from tests.e2e.browser import answers, button, send
from tests.fakes.agent import calling, write
from tests.fakes.provider import json_response


def test_tooltips_and_footers_explain_a_turn(visit, api, provider):
    api.ok("PATCH", "/agents/writer", {"defaultVoice": "external"})
    shop = api.ok("POST", "/projects", {"name": "Shop"})["id"]
    api.ok("POST", "/projects", {"name": "Archive"})
    api.new_conversation(title="Letter", projectId=shop, agentId="writer")
    page = visit("/board", viewport={"width": 1440, "height": 900})
    page.get_by_role("main").get_by_role("link", name="Letter").click()
    expect(page.locator(".top-colleague")).to_have_text("Writer")
    expect(button(page, "Voice: Auto")).to_have_text("External")
    picker = button(page, "Model: Agent\u2019s default")
    expect(picker).to_have_attribute("title", re.compile("fake-small answers .* the first message fixes it"))

    script = iter([json_response({"error": {"message": "No"}}, 401), calling(write(".envrc"))])
    provider.answer = lambda _: next(script)
    send(page, "Write")
    expect(answers(page).get_by_title(re.compile("did not accept the key.* ended early"))).to_have_text("Failed")
    send(page, "Again")
    expect(page.get_by_role("link", name="Approvals requested: 1")).to_have_attribute("href", "/autonomy")
