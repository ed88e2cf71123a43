from playwright.sync_api import expect

from tests.e2e.browser import answers, button, choose, send
from tests.harness import eventually


def test_notes_are_written_found_pinned_recalled_and_deleted(visit, api, provider):
    shop = api.ok("POST", "/projects", {"name": "Shop"})["id"]
    api.ok("POST", "/memory/notes", {"title": "Deploys", "text": "Never on Fridays.", "projectId": shop})
    page = visit("/memory")
    notes, dialog = page.get_by_role("main").get_by_role("listitem"), page.get_by_role("dialog")
    button(page, "New note").click()
    dialog.get_by_label("Title").fill("Units")
    dialog.get_by_label("Text").fill("I use <b>metric</b> units.")
    button(dialog, "Save").click()
    expect(notes).to_contain_text(["<b>metric</b>", "Fridays"])
    page.get_by_label("Search notes").fill("fridays")
    expect(notes.locator("strong")).to_have_text(["Deploys"])
    notes.get_by_text("Deploys").click()
    dialog.get_by_label("Text").fill("Never on Mondays.")
    button(dialog, "Save").click()
    expect(page.get_by_text("No note matches.")).to_be_visible()
    page.get_by_label("Search notes").clear()
    choose(page, "Scope", "Shop")
    expect(notes.locator(".excerpt")).to_have_text(["Never on Mondays."])
    button(page, "Delete Deploys").click()
    button(dialog, "Delete").click()
    expect(notes).to_have_count(0)
    choose(page, "Scope", "Global")
    button(page, "Pin Units").click()
    expect(button(page, "Pin Units")).to_have_attribute("aria-pressed", "true")

    expect(page.get_by_text("the Heartbeat tier has no model")).to_be_visible()
    page.get_by_role("switch", name="Capture notes").click()
    expect(page.get_by_text("the Heartbeat tier has no model")).to_be_hidden()
    eventually(lambda: not api.ok("GET", "/memory/status")["capture"]["enabled"])

    page.get_by_role("link", name="New conversation").click()
    send(page, "How far is it?")
    expect(answers(page)).to_contain_text("Hello there.Notes recalled from memory: 1.")
    assert "metric" in str(provider.calls[0])


def test_the_embedding_models_download_is_followed(visit, api):
    """The status is scripted, as a real download is over too soon, or not possible at all."""
    status = api.ok("GET", "/memory/status")
    status["embedding"] |= {"state": "downloading", "doneBytes": 6e6, "totalBytes": 24e6}
    page = visit(
        "/memory", prepare=lambda page: page.route("**/memory/status", lambda route: route.fulfill(json=status))
    )
    expect(page.get_by_role("progressbar", name="Downloading")).to_have_js_property("position", 0.25)
    status["embedding"] |= {"state": "ready", "doneBytes": 0, "totalBytes": 0}
    expect(page.get_by_text("Ready")).to_be_visible()
