from playwright.sync_api import expect

from tests.e2e.axe import assert_accessible
from tests.e2e.browser import OVERFLOWING, answer_texts, approval_card, button, pick, send, tool_rows
from tests.fakes.agent import calling, write
from tests.fakes.crew import Crew, specialist
from tests.fakes.provider import Gate, chat_answer
from tests.harness import eventually


def workflow(page):
    return page.get_by_role("region", name="Workflow")


def run(page, name):
    return workflow(page).get_by_role("group", name=name, exact=True)


def test_a_fan_out_is_watched_approved_and_read_again_later(visit, provider, working, project):
    Crew(
        provider,
        lead=[calling(specialist("Find the sources", "Researcher"), specialist("Take notes")), chat_answer("All in.")],
        sources=[chat_answer("Three so far.", searching := Gate())],
        notes=[calling(write("notes.md")), chat_answer("Noted.")],
    )
    page = visit(f"/conversations/{working}", viewport={"width": 1440, "height": 900})
    send(page, "lead")
    expect(run(page, "Researcher: Find the sources")).to_contain_text("Running")
    expect(run(page, "Take notes")).to_contain_text("Paused")
    expect(run(page, "Assistant")).to_contain_text("run_specialist")
    expect(approval_card(page)).to_contain_text("Asked by Take notes")
    assert_accessible(page)
    phone = visit(f"/conversations/{working}", viewport={"width": 380, "height": 700})
    expect(approval_card(phone)).to_contain_text("Asked by Take notes")
    assert phone.evaluate(OVERFLOWING) == 0
    button(approval_card(phone), "Approve").click()
    expect(run(page, "Take notes")).to_contain_text("Completed")
    assert (project / "notes.md").exists()

    run(page, "Researcher: Find the sources").get_by_role("link").click()
    expect(answer_texts(page)).to_have_text("Three so far.")
    searching.open()
    expect(run(page, "Researcher")).to_contain_text("Completed")
    expect(page.get_by_role("list", name="Conversations").get_by_role("listitem")).to_have_count(1)
    page.get_by_role("link", name="Delegated by lead").click()
    expect(answer_texts(page)).to_have_text("All in.")

    page.reload()
    page.get_by_text("Runtime", exact=True).click()
    expect(workflow(page).get_by_text("Completed")).to_have_count(3)
    expect(workflow(page).get_by_title("Cost unknown")).to_have_text("—")
    send(page, "thanks")
    expect(workflow(page).get_by_role("group")).to_have_count(1)
    expect(page.get_by_text("Sub-conversations: 2")).to_be_visible()
    tool_rows(page, "run_specialist").get_by_role("link", name="Open the run: Take notes").click()
    expect(answer_texts(page).last).to_have_text("Noted.")


def test_a_colleague_is_made_given_a_model_and_met_in_the_home_thread(visit, api, provider):
    page = visit("/agents")
    button(page, "New agent").click()
    editor = page.get_by_role("dialog")
    editor.get_by_label("Name", exact=True).fill("Sales")
    editor.get_by_label("External voice").fill("Be polite.")
    editor.get_by_label("Default scope").select_option("External")
    assert_accessible(page)
    button(editor, "Create").click()
    expect(button(page, "Edit Sales")).to_be_visible()

    page.goto("/settings/models")
    pick(page, "Model of Sales", "fake-large")
    eventually(lambda: any(agent["modelId"] for agent in api.ok("GET", "/agents")["agents"]))
    sidebar = page.get_by_role("navigation").first
    button(sidebar, "Colleagues").click()
    button(sidebar, "Sales").click()
    expect(button(sidebar, "Sales")).to_have_attribute("aria-current", "page")
    expect(button(sidebar, "Tester")).to_have_count(0)
    send(page, "hi")
    expect(answer_texts(page)).to_have_text("Hello there.")
    assert provider.calls[0]["model"] == "fake-large" and "Be polite." in provider.calls[0]["messages"][0]["content"]
    page.set_viewport_size({"width": 380, "height": 700})
    page.goto("/settings/models")
    expect(page.get_by_role("button", name="Model of Sales:")).to_contain_text("fake-large")
    assert page.evaluate(OVERFLOWING) == 0
