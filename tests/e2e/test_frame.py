"""What stands around a conversation's messages: its bars, its rail and its context."""

import re

import pytest
from playwright.sync_api import expect

from tests.e2e.axe import assert_accessible
from tests.e2e.browser import OVERFLOWING, button, choose, composer
from tests.fakes.agent import calling, write
from tests.harness import FAKE_IS_REMOTE

pytestmark = pytest.mark.config(FAKE_IS_REMOTE)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("tabpanel", name=name)


def test_fields_notes_and_activities_are_edited_in_one_tab_and_show_in_another(visit, api, project):
    (project.parent / "library").mkdir()
    conversation = api.new_conversation(title="Old", workingDirectories=[str(project), "~/library"])
    page = visit(f"/conversations/{conversation}")
    other = page.context.new_page()
    other.goto(page.url)
    history = other.get_by_role("tabpanel", name="History")

    for key, title in (("Escape", "Old"), ("Enter", "<b>New</b>")):
        button(page.get_by_role("heading", level=1), "Old").click()
        page.get_by_role("textbox", name="Title").fill("<b>New</b>")
        page.keyboard.press(key)
        expect(button(page.get_by_role("heading", level=1), title)).to_be_focused()
    choose(page, "Priority", "Urgent")
    expect(history).to_contain_text("Priority Normal → Urgent")
    for control, option in (("Voice", "External"), ("Orchestration", "Solo"), ("Folders", "library")):
        page.get_by_role("button", name=f"{control}:").click()
        page.get_by_role("menuitemradio", name=re.compile(f"^{option}")).click()
        expect(other.get_by_role("button", name=f"{control}: {option}")).to_be_visible()
    button(page, "Due date: None").click()
    page.get_by_role("textbox", name="Due date").fill("2020-03-04")
    button(page, "Save").click()
    button(page, "Assignees: None").click()
    page.get_by_role("menuitemcheckbox").click()
    button(page, "Tags: None").click()
    for tag in ("bug, old", "ui"):
        page.get_by_label("New tag").fill(tag)
        page.get_by_label("New tag").press("Enter")
    button(page, "Remove the tag old").click()
    for name in ("Tags: bug, ui", "Assignees: owner", "Due date: Mar 4, 2020"):
        expect(button(other, name)).to_be_visible()

    page.get_by_label("Add a note…").fill("Call <i>Anna</i>")
    page.reload()
    button(page, "Add note").click()
    expect(history.get_by_role("listitem")).to_contain_text(["Call <i>Anna</i>", "None → Mar 4, 2020", "Urgent"])
    history.get_by_role("radio", name="Notes").check()
    expect(history.get_by_role("listitem")).to_have_count(1)
    button(page, "Delete this note").click()
    button(page.get_by_role("dialog"), "Delete").click()
    expect(history.get_by_role("listitem")).to_have_count(0)

    watched, planned = open_tab(other, "Next"), open_tab(page, "Next")
    button(planned, "Plan").click()
    page.get_by_label("Summary").fill("Ask the bank")
    page.get_by_label("Deadline").fill("2020-03-04")
    button(page, "Plan activity").click()
    expect(watched.get_by_role("region", name="Overdue")).to_contain_text("Ask the bank")
    button(planned, "Mark as done: Ask the bank").click()
    expect(watched).to_contain_text("1 done")

    button(page, "Side panel").click()
    page.reload()
    expect(button(page, "Side panel")).to_have_attribute("aria-expanded", "false")
    expect(page.get_by_role("complementary")).to_have_count(0)


def test_a_phone_shows_the_composition_and_the_rail_in_drawers(visit, api, provider):
    agent = api.ok("POST", "/agents", {"name": "Clerk", "systemPrompt": "Copy in bob@firma.de."})["id"]
    provider.script(calling(write("letter.txt")))
    conversation = api.new_conversation(agentId=agent, title="A letter to the tax office about the last three years")
    page = visit(f"/conversations/{conversation}", viewport={"width": 380, "height": 700}, has_touch=True)
    composer(page).fill("Write it")
    button(page, "Send").tap()
    expect(page.locator(".top-status")).to_have_text("Waiting for approval")
    expect(page.get_by_role("button", name="Actions for A letter")).to_be_in_viewport(ratio=1)
    button(page, "Approve").tap()
    expect(page.locator(".top-status")).to_have_text("Idle")

    page.get_by_role("button", name="Context:").tap()
    dialog = page.get_by_role("dialog", name="Context composition")
    expect(dialog).to_contain_text("Copy in bob@firma.de.")
    dialog.get_by_role("radio", name="As sent to the model").check()
    expect(dialog).to_contain_text(re.compile(r"1 masked · E-mail address.*Copy in \[EMAIL_1\]\."))
    assert_accessible(page)
    assert page.evaluate(OVERFLOWING) == 0
    button(dialog, "Close").tap()

    button(page, "Side panel").tap()
    page.get_by_role("tab", name="History").press("End")
    files = page.get_by_role("dialog").get_by_role("region", name="Written by the model")
    with page.expect_download() as download:
        files.get_by_role("link", name="letter.txt").tap()
    assert download.value.path().read_text() == "text"
