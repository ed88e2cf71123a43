"""Events and window sizes that a plain desktop session never brings."""

from playwright.sync_api import expect

from tests.e2e.browser import button, composer


def test_no_stray_event_sends_closes_or_traps(visit, api):
    api.ok("POST", "/projects", {"name": "Shop"})
    api.new_conversation(title="Old")
    page = visit()
    dialog = page.get_by_role("dialog")
    composer(page).fill("にほん")
    # The key that ends a composition, as most browsers report it and as Safari does.
    for ending in ("isComposing: true", "keyCode: 229"):
        key = f"new KeyboardEvent('keydown', {{ key: 'Enter', bubbles: true, cancelable: true, {ending} }})"
        assert composer(page).evaluate(f"(box) => box.dispatchEvent({key})"), "the page took the key"

    button(page, "Prompt enhancer").click()
    # A file chooser that is dismissed.
    dialog.locator("[type=file]").dispatch_event("cancel")
    expect(dialog.get_by_label("Draft or goal")).to_have_value("にほん")
    button(dialog, "Close").click()

    page.keyboard.press("ControlOrMeta+k")
    dialog.get_by_role("combobox").fill("new shop")
    dialog.get_by_role("option", name="New conversation in Shop").click()
    expect(button(page, "Project: Shop")).to_be_visible()
    expect(composer(page)).to_have_value("にほん")

    button(page, "Actions for Old").click()
    page.get_by_role("menuitem", name="Export").click()
    expect(dialog).to_be_visible()
    page.set_viewport_size({"width": 380, "height": 700})
    button(dialog, "Close").click()
    expect(page.get_by_role("navigation")).to_be_hidden()
