"""Search sources, designs and the terminal, from the page."""

import select
import socket

from playwright.sync_api import expect

from tests.e2e.axe import assert_accessible
from tests.e2e.browser import button
from tests.fakes import terminal_program
from tests.harness import FAKE_KEY, eventually


def test_a_source_is_registered_and_pinned(daemon, api, visit, project):
    (project / "cart.py").write_text("total = 1\n")
    api.ok("POST", "/search-sources", {"path": str(project), "label": "Shop", "version": "1"})
    page = visit("/search-sources")
    button(page, "Add source").click()
    page.get_by_label("Folder", exact=True).fill("shop")
    page.get_by_label("Label").fill("Shop")
    page.get_by_label("Version").fill("2")
    button(page, "Add").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("shop")
    page.get_by_label("Folder", exact=True).fill(str(project))
    button(page, "Add").click()
    expect(page.get_by_text("Ready", exact=True)).to_have_count(2)
    assert_accessible(page)
    second = api.ok("GET", "/search-sources")["sources"][1]["id"]

    shop = api.ok("POST", "/projects", {"name": "Shop"})["id"]
    conversation = api.new_conversation(projectId=shop)
    page.goto(f"/conversations/{conversation}")
    page.get_by_role("tab", name="Sources").click()
    tab = page.get_by_role("tabpanel")
    expect(tab).to_contain_text("Shop 1, Shop 2 are versions of the same thing")
    button(tab, "All").click()
    tab.get_by_label("Shop 1").uncheck()
    expect(tab).to_contain_text("1 selected")
    eventually(lambda: api.conversation(conversation)["sourceIds"] == [second])
    button(tab, "Clear (auto)").click()
    eventually(lambda: api.conversation(conversation)["sourceIds"] == [])

    page.goto("/projects")
    button(page, "Actions for Shop").click()
    page.get_by_role("menuitem", name="Edit").click()
    page.get_by_role("dialog").get_by_label("Shop 2").check()
    button(page, "Save").click()
    eventually(lambda: api.ok("GET", f"/projects/{shop}")["sourceIds"] == [second])


def test_a_design_is_made_in_a_frame_that_reaches_nothing_and_attached(api, visit):
    with socket.create_server(("127.0.0.1", 0)) as elsewhere:
        host = f"http://127.0.0.1:{elsewhere.getsockname()[1]}"
        page = visit("/design")
        button(page, "New design").click()
        page.get_by_label("Name").fill("Cart")
        page.get_by_label("HTML or SVG").fill(
            f'<link rel="preconnect" href="{host}"><meta http-equiv="refresh" content="0;{host}">'
            f'<style>h1 {{ color: rgb(1, 2, 3) }}</style><h1>Cart</h1><a href="{host}">Pay</a>'
            f'<iframe src="{host}"></iframe><script>document.querySelector("h1").remove()</script>'
        )
        frame = page.frame_locator("iframe")
        expect(frame.get_by_role("heading", name="Cart")).to_have_css("color", "rgb(1, 2, 3)")
        button(page, "Save").click()
        expect(page.locator("iframe[src]")).to_be_visible()
        frame.get_by_role("link", name="Pay").click()
        expect(frame.get_by_role("heading", name="Cart")).to_be_visible()
        assert not select.select([elsewhere], [], [], 0)[0]

    page.get_by_role("link", name="All designs").click()
    logo = {"name": "Logo.svg", "mimeType": "image/svg+xml", "buffer": b'<svg viewBox="0 0 2 2"><circle r="1"/></svg>'}
    page.locator("main input[type=file]").set_input_files(logo)
    expect(page.frame_locator("iframe[title=Logo]").locator("circle")).to_be_visible()
    assert_accessible(page)
    button(page, "Delete Logo").click()
    button(page.get_by_role("dialog"), "Delete").click()
    expect(page.get_by_role("link", name="Logo")).to_have_count(0)

    conversation = api.new_conversation()
    page.goto(f"/conversations/{conversation}")
    button(page, "Designs: 0 attached").click()
    page.get_by_role("menuitemcheckbox", name="Cart").click()
    expect(button(page, "Designs: 1 attached")).to_have_text("1")
    eventually(lambda: api.conversation(conversation)["designIds"])


def test_the_terminal_is_used_survives_a_reload_and_is_ended(daemon, api, provider, visit, working):
    page = visit(f"/conversations/{working}")
    button(page, "OpenCode terminal").click()
    panel = page.get_by_role("region", name="OpenCode terminal")
    expect(panel).to_contain_text("npm install -g opencode-ai")
    terminal_program.install(daemon.folder / "bin")
    api.ok("PATCH", "/model/providers/opencode", {"enabled": True, "baseUrl": provider.url, "apiKey": FAKE_KEY})
    button(panel, "Try again").click()
    expect(panel).to_contain_text("ready in")
    expect(panel.get_by_role("textbox")).to_be_focused()
    page.keyboard.type("colours\n")
    expect(panel.get_by_text("orange", exact=True)).to_have_css("color", "rgb(255, 128, 0)")
    expect(panel.get_by_text("green", exact=True)).to_have_css("color", "rgb(78, 154, 6)")
    page.keyboard.press("F6")
    expect(button(panel, "Hide, and keep it running")).to_be_focused()

    page.reload()
    expect(panel).to_contain_text("orange")
    button(panel, "Fill the window").click()
    expect(panel).to_contain_text("size 1")
    assert_accessible(page)
    button(panel, "End the terminal").click()
    expect(panel).to_have_count(0)
    eventually(lambda: not api.ok("GET", f"/conversations/{working}/terminal")["isRunning"])
