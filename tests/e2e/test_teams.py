from playwright.sync_api import expect

from tests.e2e.axe import assert_accessible
from tests.e2e.browser import OVERFLOWING, answer_texts, approval_card, button, composer
from tests.fakes.agent import calling, write
from tests.fakes.crew import Crew
from tests.fakes.provider import Gate, chat_answer
from tests.fakes.teams import noting, phase, proposing, with_background_model


def test_a_team_is_proposed_edited_watched_and_read_again(visit, api, provider, working):
    with_background_model(api)
    Crew(
        provider,
        goal=[
            proposing(
                phase("Research", ("Researcher", "Find the sources"), ("Archivist", "Read the old minutes")),
                phase("Writing", ("Writer", "Write it")),
            )
        ],
        sources=[calling(noting("finding", "Three sources agree.")), chat_answer(searching := Gate(), "Found.")],
        draft=[calling(write("report.md")), chat_answer("Drafted.")],
        report=[chat_answer("All in all.")],
    )
    page = visit(f"/conversations/{working}", viewport={"width": 1440, "height": 900})
    composer(page).fill("Write the annual report")
    button(page, "Propose a team (/team)").click()
    expect(composer(page)).to_have_value("/team Write the annual report")
    page.keyboard.press("Enter")
    card = page.get_by_role("region", name="Team proposal")
    expect(card).to_contain_text("Cost unknown")
    expect(button(card, "Skip (risky)")).to_be_visible()
    assert_accessible(page)
    phone = visit(f"/conversations/{working}", viewport={"width": 380, "height": 700})
    expect(phone.get_by_role("group", name="Missing specialists")).to_contain_text("Archivist")
    assert phone.evaluate(OVERFLOWING) == 0

    button(card, "Create now").click()
    expect(card.get_by_role("group", name="Missing specialists")).to_have_count(0)
    button(card, "Edit").click()
    editor = page.get_by_role("dialog", name="Edit the team")
    editor.get_by_role("group", name="Phase 2").get_by_label("Task").fill("Write a first draft")
    assert_accessible(page)
    button(editor, "Save").click()
    expect(phone.get_by_role("region", name="Team proposal")).to_contain_text("Write a first draft")
    button(card, "Accept").click()

    button(page, "Open the team dashboard").click()
    dashboard = page.get_by_role("dialog", name="Team dashboard")
    expect(dashboard.get_by_role("status")).to_have_text("Running · Phase 1: Research")
    expect(dashboard.get_by_role("region", name="Team memory")).to_contain_text("Three sources agree.")
    expect(dashboard.get_by_role("group", name="Writer")).to_contain_text("Pending")
    assert_accessible(page)
    searching.open()
    expect(dashboard.get_by_role("status")).to_have_text("Paused · Phase 2: Writing")
    button(approval_card(phone), "Approve").click()
    expect(dashboard.get_by_role("status")).to_have_text("Completed")
    expect(answer_texts(phone).last).to_have_text("All in all.")

    page.reload()
    page.get_by_text("Runtime", exact=True).click()
    button(page, "Open the team dashboard").click()
    dashboard.get_by_role("group", name="Writer").get_by_role("link", name="Open chat").click()
    expect(answer_texts(page).last).to_have_text("Drafted.")
    expect(dashboard).to_have_count(0)

    button(phone, "Side panel").click()
    phone.get_by_text("Runtime", exact=True).click()
    button(phone, "Open the team dashboard").click()
    expect(phone.get_by_role("region", name="Team memory")).to_contain_text("Three sources agree.")
    assert phone.evaluate(OVERFLOWING) == 0
