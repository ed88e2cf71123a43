from playwright.sync_api import expect

from tests.e2e.axe import assert_accessible
from tests.e2e.browser import OVERFLOWING, answer_texts, approval_card, button, tool_rows
from tests.fakes.agent import calling, write
from tests.fakes.crew import Crew
from tests.fakes.provider import Gate, chat_answer
from tests.harness import eventually


def test_a_routine_is_made_run_approved_and_paused(visit, provider):
    Crew(provider, report=[calling(write("report.md")), chat_answer("Sent.")])
    page = visit("/routines")
    button(page, "New routine").click()
    editor = page.get_by_role("dialog")
    editor.get_by_label("Name").fill("Leap report")
    editor.get_by_label("Prompt").fill("Write the report")
    editor.get_by_label("Schedule").fill("0 25 29 2 *")
    expect(editor.get_by_role("status")).to_contain_text("The hour")
    editor.get_by_label("Schedule").fill("0 9 29 2 *")
    expect(editor.get_by_role("status")).to_contain_text("Feb 29")
    assert_accessible(page)
    button(editor, "Create").click()
    button(page, "Run Leap report now").click()
    expect(page.get_by_role("link", name="Needs approval", exact=True)).to_be_visible()
    page.get_by_role("switch").click()
    expect(page.get_by_text("Paused")).to_be_visible()
    page.set_viewport_size({"width": 380, "height": 700})
    eventually(lambda: page.evaluate(OVERFLOWING) == 0)
    button(page.get_by_role("main"), "Actions for Leap report").click()
    page.get_by_role("menuitem", name="History").click()
    page.get_by_role("dialog").get_by_role("link").click()
    expect(page.get_by_role("status", name="Background run")).to_contain_text("Needs approval")
    button(approval_card(page), "Approve").click()
    expect(answer_texts(page).last).to_have_text("Sent.")
    expect(page.get_by_role("status", name="Background run")).to_have_count(0)


def test_a_card_is_run_from_the_board_and_handed_over(visit, api, provider):
    handoff = calling(("handoff_to_colleague", {"agent": "writer", "task": "Draft the note"}))
    Crew(provider, release=[handoff], note=[chat_answer("Drafting", Gate())])
    card = api.new_conversation(title="Plan the release")
    page = visit("/board")
    button(page.get_by_role("main"), "Actions for Plan the release").click()
    page.get_by_role("menuitem", name="Run in the background").click()
    button(page.get_by_role("dialog"), "Run").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.goto(f"/conversations/{card}")
    tool_rows(page, "handoff_to_colleague").get_by_role("link", name="Open Writer").click()
    expect(page.get_by_text("Writer is working in the background…")).to_be_visible()
    expect(page.get_by_text("Autonomous", exact=True)).to_be_visible()
    button(page, "Stop the run").click()
    expect(button(page, "Run")).to_be_enabled()
