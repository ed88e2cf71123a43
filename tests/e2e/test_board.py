"""Projects, the board and the home page, in the browser."""

from playwright.sync_api import expect

from tests.e2e.axe import assert_accessible
from tests.e2e.browser import OVERFLOWING, approval_card, button, choose, composer, sidebar_link
from tests.fakes.agent import calling, write
from tests.fakes.provider import Gate
from tests.harness import eventually


def column(page, name):
    return page.get_by_role("region", name=name, exact=True)


def titles(page, name):
    return column(page, name).get_by_role("link")


def card(page, title):
    return page.get_by_role("main").get_by_role("listitem").filter(has=page.get_by_role("link", name=title, exact=True))


def test_cards_are_added_dragged_moved_by_key_edited_and_filtered(visit, api, provider):
    page = visit("/board", viewport={"width": 1440, "height": 800})
    expect(page.get_by_text("No cards yet")).to_be_visible()
    button(page, "Add a card to To do").click()
    for count, title in enumerate(("<b>c</b>", "b", "a"), 1):
        page.keyboard.type(title + "\n")
        expect(titles(page, "To do")).to_have_count(count)
    page.keyboard.press("Escape")

    card(page, "a").drag_to(column(page, "To do"))
    expect(titles(page, "To do")).to_have_text(["b", "<b>c</b>", "a"])
    card(page, "b").drag_to(column(page, "In progress"))
    expect(titles(page, "In progress")).to_be_focused()
    titles(page, "To do").last.press("Shift+ArrowRight")
    expect(titles(page, "In progress").first).to_have_text("a")
    expect(titles(page, "In progress").first).to_be_focused()
    page.keyboard.press("Shift+ArrowDown")
    expect(titles(page, "In progress")).to_have_text(["b", "a"])

    def doing():
        return {one["title"]: one["id"] for one in api.ok("GET", "/board?stageId=doing")["columns"][0]["cards"]}

    eventually(lambda: list(doing()) == ["b", "a"])
    provider.say(gate := Gate())
    turn = api.start_turn(doing()["b"])
    expect(card(page, "b")).to_contain_text("Working")
    gate.open()
    turn.finish()
    expect(card(page, "b")).not_to_contain_text("Working")

    button(card(page, "a"), "Actions for a").click()
    page.get_by_role("menuitem", name="Edit").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Priority").select_option("urgent")
    dialog.get_by_label("Due date").fill("2020-03-04")
    dialog.get_by_label("Tags").fill("bug, ui")
    dialog.get_by_role("checkbox").check()
    button(dialog, "Save").click()
    expect(card(page, "a")).to_contain_text("UrgentOverdueMar 4, 2020bugui")
    expect(card(page, "a").get_by_role("img", name="Assignees")).to_be_visible()
    assert_accessible(page)

    choose(page, "Tag", "bug")
    expect(page.locator(".board-card > a")).to_have_text(["a"])
    choose(page, "Priority", "Low")
    expect(page.get_by_text("No card matches")).to_be_visible()
    button(page, "Clear the filters").click()
    expect(page.locator(".board-card")).to_have_count(3)

    sidebar_link(page, "New conversation").click()
    expect(composer(page)).to_be_focused()
    expect(column(page, "Recent conversations").get_by_role("link")).to_have_count(2)
    expect(column(page, "Waiting for you").get_by_role("link")).to_have_text("aDue Mar 4, 2020")
    assert_accessible(page)


def test_a_project_is_set_up_and_shared_and_its_member_works_from_a_phone(visit, api, daemon, provider):
    daemon.add_user("ada", "user")
    page = visit("/projects")
    dialog = page.get_by_role("dialog")
    button(page, "New type").click()
    dialog.get_by_label("Name", exact=True).fill("Support")
    button(dialog, "Remove Inbox").click()
    button(dialog, "Add a stage").click()
    dialog.get_by_label("Stage 5", exact=True).fill("Billed")
    button(dialog, "Create").click()
    expect(page.get_by_text("Review → Done → Billed")).to_be_visible()
    button(page, "New project").click()
    dialog.get_by_label("Name", exact=True).fill("Shop")
    dialog.get_by_label("Type", exact=True).select_option(label="Support")
    dialog.get_by_label("ada").check()
    button(dialog, "Set its own").click()
    dialog.get_by_label("Stage 1", exact=True).fill("New")
    assert_accessible(page)
    button(dialog, "Create").click()
    page.get_by_role("link", name="Shop").click()
    expect(page.locator(".stage h2")).to_have_text(["New", "In progress", "Review", "Done", "Billed"])

    project = api.ok("GET", "/projects")["projects"][0]["id"]
    provider.script(calling(write("a")))
    api.turn(api.new_conversation(title="Refund", projectId=project), "Pay it back")
    phone = visit(f"/board/{project}", username="ada", viewport={"width": 380, "height": 700}, has_touch=True)
    expect(card(phone, "Refund")).to_contain_text("Waiting for approval")
    assert phone.evaluate(OVERFLOWING) == 0
    button(card(phone, "Refund"), "Actions for Refund").tap()
    phone.get_by_role("menuitem", name="Move to Billed").tap()
    expect(titles(page, "Billed")).to_have_text(["Refund"])

    titles(phone, "Billed").tap()
    owner = api.ok("GET", "/auth/me")["user"]["username"]
    expect(phone.get_by_role("article", name=owner)).to_contain_text("Pay it back")
    expect(approval_card(phone)).to_contain_text("Whoever sent the message decides")
    expect(approval_card(phone).get_by_role("button")).to_have_count(0)
    button(page, "Edit Shop").click()
    dialog.get_by_label("ada").uncheck()
    button(dialog, "Save").click()
    expect(phone.get_by_text("Pay it back")).to_be_hidden()
