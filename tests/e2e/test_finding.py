"""The palette, notifications and drafts."""

from playwright.sync_api import expect

from tests.e2e.axe import assert_accessible
from tests.e2e.browser import answer_texts, button, composer, questions, send
from tests.e2e.notifications import LOCKS, RECORD_NOTIFICATIONS
from tests.fakes.agent import calling, write
from tests.fakes.provider import Gate
from tests.harness import eventually
from tests.histories import long_conversation


def palette(page):
    return page.get_by_role("dialog", name="Search and commands")


def look_for(page, text):
    page.keyboard.press("ControlOrMeta+k")
    expect(palette(page).get_by_role("combobox")).to_be_focused()
    page.keyboard.type(text)
    return palette(page).get_by_role("option", selected=True)


def test_the_palette_leads_to_pages_actions_and_messages_however_far_away(visit, api, daemon):
    texts = [f"Filler {index}" for index in range(200)]
    texts[20], texts[161], texts[190] = "A <b>pelican</b>", "Long.\n\n" * 60 + "The flamingo.", "An ibis"
    conversation, ids = long_conversation(daemon, texts, title="Birds")
    api.sse("POST", f"/conversations/{conversation}/thread/{ids[180]}/edit", {"content": "No more"}).finish()
    page = visit()
    expect(composer(page)).to_be_focused()
    button(page, "Search and commands").click()
    expect(palette(page).get_by_role("option", selected=True)).to_contain_text("Birds")
    page.keyboard.press("Escape")
    expect(button(page, "Search and commands")).to_be_focused()

    expect(look_for(page, "budg")).to_contain_text("Budget")
    page.keyboard.press("Enter")
    expect(page).to_have_url("/providers/budget")

    expect(look_for(page, "pelic")).to_contain_text("Birds")
    page.keyboard.press("ArrowDown")
    expect(palette(page).get_by_role("option", selected=True)).to_have_text("You A <b>pelican</b>")
    expect(palette(page).locator("mark")).to_have_text("pelic")
    assert_accessible(page)
    page.keyboard.press("Enter")
    marked = page.locator("article[aria-current]")
    expect(marked).to_contain_text("pelican")
    expect(marked).to_be_in_viewport()
    button(page, "Show earlier messages").click()
    expect(page.get_by_text("Filler 0", exact=True)).to_be_attached()
    expect(page.get_by_text("Filler 10", exact=True)).to_be_in_viewport()

    expect(look_for(page, "flamingo")).to_contain_text("Birds")
    page.keyboard.press("Enter")
    expect(marked.get_by_text("The flamingo.")).to_be_in_viewport()

    expect(look_for(page, "ibis")).to_contain_text("Birds")
    page.keyboard.press("Enter")
    expect(page.get_by_text("on another branch")).to_be_visible()
    button(page, "Continue here").click()
    expect(answer_texts(page).last).to_have_text("Filler 199")
    expect(page).to_have_url(f"/conversations/{conversation}")

    expect(look_for(page, "archive this")).to_have_text("Archive this conversation")
    page.keyboard.press("Enter")
    eventually(lambda: api.conversation(conversation)["status"] == "archived")
    look_for(page, "zzz")
    expect(palette(page)).to_contain_text("Nothing found")


def test_a_notification_comes_once_and_only_while_no_tab_is_looked_at(visit, api, daemon, provider):
    first = visit("/settings", prepare=lambda page: page.context.add_init_script(RECORD_NOTIFICATIONS))
    second = first.context.new_page()
    second.goto("/")
    expect(composer(second)).to_be_visible()
    switch = first.get_by_role("switch", name="Notifications")
    first.evaluate("Notification.permission = 'denied'")
    switch.click()
    expect(first.locator(".toasts")).to_contain_text("Allow them in its settings")
    first.evaluate("Notification.permission = 'granted'")
    switch.click()

    def run(title):
        """Both tabs have seen it begin and end."""
        conversation, gate = api.new_conversation(title=title), Gate()
        provider.say(gate, "Done.")
        turn = api.start_turn(conversation)
        dots = [tab.get_by_role("link", name=title).get_by_role("img") for tab in (first, second)]
        for dot in dots:
            expect(dot).to_be_visible()
        gate.open()
        turn.finish()
        for dot in dots:
            expect(dot).to_be_hidden()

    def shown():
        return [text for tab in (first, second) for text in tab.evaluate("shown.map(({ text }) => text)")]

    second.evaluate("look(true)")
    eventually(lambda: first.evaluate(LOCKS) == ["eyas.looked-at", "eyas.speaker", "eyas.speaker"])
    run("Watched")
    # A tab's queries are answered in order, so its own is over.
    assert all("eyas.looked-at" in tab.evaluate(LOCKS) for tab in (first, second))
    second.evaluate("look(false)")
    eventually(lambda: first.evaluate(LOCKS) == ["eyas.speaker"] * 2)
    run("Unwatched")
    eventually(shown)
    parent, child = api.new_conversation(), api.new_conversation()
    daemon.query("UPDATE conversations SET parent_id = ? WHERE id = ?", parent, child)
    api.turn(child)
    provider.script(calling(write(".envrc", "x")))
    api.turn(asking := api.new_conversation(title="Asking"))
    eventually(lambda: len(shown()) > 1)
    assert shown() == ["Unwatched: The run has ended.", "Asking: A tool call needs your approval."]
    speaker = next(tab for tab in (first, second) if tab.evaluate("shown.length"))
    speaker.evaluate("shown[1].onclick()")
    expect(speaker).to_have_url(f"/conversations/{asking}")


def test_a_draft_with_its_files_survives_a_reload_and_follows_into_another_tab(visit, api, provider, tmp_path):
    address = f"/conversations/{api.new_conversation()}"
    first = visit(address)
    second = first.context.new_page()
    second.goto(address)
    expect(composer(second)).to_be_visible()
    composer(first).fill("Half a thought")
    first.locator(".composer input[type=file]").set_input_files(
        {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"kept bytes"}
    )
    expect(composer(second)).to_have_value("Half a thought")
    expect(button(second, "Remove notes.txt")).to_be_visible()

    first.reload()
    expect(composer(first)).to_have_value("Half a thought")
    expect(button(first, "Remove notes.txt")).to_be_visible()
    send(first, "A whole thought")
    expect(answer_texts(second)).to_have_text(["Hello there."])
    assert "kept bytes" in str(provider.calls[0])
    expect(questions(second)).to_have_count(1)
    expect(composer(second)).to_have_value("")
    expect(button(second, "Remove notes.txt")).to_be_hidden()

    (tmp_path / "dropped.txt").write_text("x")
    drag = {"items": [], "files": [str(tmp_path), str(tmp_path / "dropped.txt")], "dragOperationsMask": 1}
    devtools = first.context.new_cdp_session(first)
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 300, "data": drag})
    expect(first.locator(".toasts")).to_contain_text("A folder cannot be attached")
    expect(first.get_by_role("list", name="Attach").get_by_role("listitem")).to_contain_text(["dropped.txt"])

    composer(first).fill("Never sent")
    api.ok("DELETE", address)
    eventually(lambda: "draft." not in first.evaluate("JSON.stringify(localStorage)"))


def test_a_list_that_comes_late_gives_no_notice_of_a_run_that_goes_on(visit, api, provider):
    conversation, late = api.new_conversation(title="Slow"), []

    def prepare(page):
        page.add_init_script(RECORD_NOTIFICATIONS + "localStorage['eyas.notify'] = 'on'")
        page.route("**/api/v1/conversations?*", lambda route: late.append((route, route.fetch())), times=1)

    page = visit(f"/conversations/{conversation}", prepare=prepare)
    eventually(lambda: page.evaluate(LOCKS) and late)
    provider.say(gate := Gate(), *calling(write(".envrc", "x")).steps)
    api.start_turn(conversation)
    expect(page.get_by_role("main").get_by_text("Working").first).to_be_visible()
    [(route, stale)] = late
    route.fulfill(response=stale)
    expect(page.get_by_role("link", name="Slow").get_by_role("img")).to_be_visible()
    gate.open()
    eventually(lambda: page.evaluate("shown.length"))
    assert page.evaluate("shown[0].text") == "Slow: A tool call needs your approval."
