import re

from playwright.sync_api import expect

from tests.e2e.browser import OVERFLOWING, answer_texts, button, composer, log_in, send, sidebar_link
from tests.fakes.provider import json_response
from tests.harness import FAKE_KEY, OWNER, Api, eventually
from tests.web.conftest import id_of


def choose(page, title, action):
    button(page.get_by_role("navigation"), f"Actions for {title}").click()
    page.get_by_role("menuitem", name=action).click()


def test_login_leads_to_the_wanted_page_and_a_guest_can_only_read(daemon, api, new_page):
    with daemon.add_user("ada", "user") as ada:
        conversation = ada.new_conversation()
        ada.turn(conversation, "From before")
        user = f"/users/{id_of(ada)}"
    page = new_page()
    page.goto(f"{daemon.url}/conversations/{conversation}")
    log_in(page, "ada", "not the password")
    expect(page.get_by_role("alert")).to_contain_text("The name or the password is wrong.")
    log_in(page, "ada", OWNER["password"])
    composer(page).fill("half a thought")
    expect(sidebar_link(page, "Actors")).to_be_hidden()

    api.ok("PATCH", user, {"password": "a new password"})
    log_in(page, "ada", "a new password")
    expect(composer(page)).to_have_value("half a thought")

    api.ok("PATCH", user, {"role": "guest"})
    expect(page.get_by_text("As a guest you can read")).to_be_visible()
    expect(answer_texts(page)).to_have_text(["Hello there."])
    expect(composer(page)).to_be_hidden()
    # The form can show before the fresh page has loaded, and the profile should not close in between.
    with page.expect_event("load"):
        button(page, "Log out").click()
    expect(button(page, "Log in")).to_be_visible()


def test_conversations_are_paged_found_renamed_archived_and_deleted(visit, api):
    oldest = api.new_conversation(title="Holiday plans")
    for number in range(54):
        api.new_conversation(title=f"Note {number}")
    page = visit()
    listed = page.get_by_role("list", name="Conversations").get_by_role("link")
    expect(listed).to_have_count(50)
    button(page, "Show more").click()
    expect(listed).to_have_count(55)
    page.get_by_label("Search", exact=True).fill("holiday")
    expect(listed).to_have_text(["Holiday plans"])
    listed.click()

    choose(page, "Holiday plans", "Rename")
    page.keyboard.type("Holiday <b>2</b>\n")
    expect(page.get_by_role("heading", level=1)).to_have_text("Holiday <b>2</b>")
    choose(page, "Holiday <b>2</b>", "Archive")
    expect(listed).to_have_count(0)
    button(page, "Show the archive").click()
    choose(page, "Holiday <b>2</b>", "Unarchive")
    expect(listed).to_have_count(0)
    button(page, "Show the archive").click()

    choose(page, "Holiday <b>2</b>", "Delete")
    assert api.conversation(oldest)["status"] == "idle"
    button(page.get_by_role("dialog"), "Delete").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("New conversation")
    eventually(lambda: api.get(f"/conversations/{oldest}").status_code == 404)


def test_a_provider_is_connected_and_its_models_appear_unasked(visit, api, provider):
    page = visit("/providers")
    page.get_by_role("link", name="Groq").click()
    panel = page.get_by_role("dialog", name="Groq")
    listing, provider.listing = provider.listing, lambda _: json_response({"error": "Invalid API key"}, 401)
    panel.get_by_label("Base URL").fill(provider.url)
    panel.get_by_label("API key").fill("wrong")
    button(panel, "Save and switch on").click()
    expect(panel.get_by_role("alert")).to_contain_text("did not accept the key")

    provider.listing = listing
    panel.get_by_label("API key").fill(FAKE_KEY)
    panel.get_by_label("Simultaneous calls").fill("3")
    button(panel, "Save").click()
    expect(panel.get_by_role("status")).to_have_text("Connected. Models offered: 2.")
    expect(panel.get_by_label("API key")).to_have_value("")
    button(panel, "Make fake-large the default").click()
    panel.get_by_role("switch", name="fake-small").click()
    expect(panel.get_by_role("switch", name="fake-small")).not_to_be_checked()
    eventually(lambda: api.ok("GET", "/model/providers/groq")["maxConcurrent"] == 3)

    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Groq")).to_contain_text("1/2 models enabled")
    page.get_by_role("link", name="New conversation").click()
    send(page, "hi")
    expect(page.get_by_title("Answered by Groq · fake-large")).to_be_visible()
    assert provider.requests[-1].headers["authorization"] == f"Bearer {FAKE_KEY}"


def test_a_killed_actor_shows_its_restart(visit):
    page = visit("/actors")
    button(page, "Kill root/hub").click()
    button(page.get_by_role("dialog"), "Kill").click()
    expect(page.get_by_role("row", name="root/hub")).to_contain_text(re.compile("Running.*killed · 1"))
    expect(button(page, "Kill root")).to_be_hidden()


def test_keys_users_and_the_own_password_are_managed(visit, daemon):
    page = visit("/settings")
    dialog = page.get_by_role("dialog")
    button(page, "New key").click()
    expect(dialog.get_by_role("checkbox", name="metrics")).to_be_visible()
    page.keyboard.type("script\n")
    with Api(daemon.url, page.locator(".secret code").inner_text()) as program:
        assert program.get("/conversations").status_code == 200
        button(page, "Revoke script").click()
        button(dialog, "Revoke").click()
        expect(page.get_by_text("No keys yet")).to_be_visible()
        eventually(lambda: program.get("/conversations").status_code == 401)

    button(page, "Add a user").click()
    dialog.get_by_label("Username").fill("bob")
    dialog.get_by_label("Password").fill("bob's password")
    dialog.get_by_role("radio", name="Guest").check()
    button(dialog, "Create").click()
    button(page, "Actions for bob").click()
    page.get_by_role("menuitem", name="Lock out").click()
    expect(page.get_by_role("listitem").filter(has_text="bob")).to_contain_text("Locked outGuest")

    button(page, "Change password").click()
    dialog.get_by_label("Current password").fill(OWNER["password"])
    dialog.get_by_label("New password").fill("another password")
    dialog.get_by_label("Repeat the password").fill("another password")
    button(dialog, "Save").click()
    expect(page.get_by_text("The password is changed.")).to_be_visible()
    daemon.login(OWNER["username"], "another password").close()


def test_language_and_theme_follow_the_browser_until_they_are_chosen(visit):
    page = visit("/conversations/none", locale="de-AT", color_scheme="dark")
    expect(page.get_by_text("Dieses Gespräch wurde gelöscht")).to_be_visible()
    expect(page.locator("main")).to_have_css("background-color", "rgb(19, 20, 23)")
    page.get_by_role("link", name="Einstellungen").click()
    page.get_by_role("radio", name="Hell").check()
    page.get_by_role("radio", name="Français").click()
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("Paramètres")
    expect(page.locator("main")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_every_page_fits_380_pixels_and_the_keyboard_reaches_the_sidebar(visit, provider):
    provider.say("x" * 200, "\n\n```\n", "wide " * 60, "\n```\n\n", "| cell " * 20, "|\n", "|-" * 20, "|\n\nDone.")
    page = visit(viewport={"width": 380, "height": 700})
    expect(composer(page)).to_be_focused()
    page.keyboard.type("y" * 80 + "\n")
    expect(page.get_by_text("Done.")).to_be_in_viewport()
    assert page.evaluate(OVERFLOWING) == 0

    for name, content in (("Actors", "janitor"), ("Settings", "No keys yet"), ("Providers", "LM Studio")):
        expect(page.get_by_role("navigation")).to_be_hidden()
        button(page, "Open the sidebar").press("Enter")
        expect(button(page, "Close")).to_be_focused()
        sidebar_link(page, name).press("Enter")
        expect(page.get_by_text(content)).to_be_visible()
        assert page.evaluate(OVERFLOWING) == 0
    page.get_by_role("link", name="vLLM").press("Enter")
    expect(page.get_by_role("switch", name="fake-small")).to_be_visible()
    assert page.evaluate(OVERFLOWING) == 0


def test_the_first_load_is_small(visit):
    page = visit()
    expect(button(page, "Model: vLLM · fake-small")).to_be_visible()
    sizes = page.evaluate("document.fonts.ready.then(() => performance.getEntries().map((e) => e.transferSize ?? 0))")
    assert 50_000 < sum(sizes) < 150_000
