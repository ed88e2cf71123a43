import json
from pathlib import Path

from playwright.sync_api import expect

from tests.e2e.axe import assert_accessible
from tests.e2e.browser import answer_texts, answers, button, composer, questions, send
from tests.fakes.agent import allow, calling, read, write
from tests.fakes.provider import Gate
from tests.web.thread_kit import ids, on


def bubbles(page):
    return questions(page).locator(".bubble")


def test_editing_regenerating_forking_and_exporting_with_two_tabs_in_step(visit, api, provider):
    chat = api.new_conversation(title="Trip")
    for answer in ("A1", "A2", "A2 again", "A1 edited", "In the fork"):
        provider.say(answer)
    api.turn(chat, "Q1")
    api.turn(chat, "Q2")
    page, other = visit(f"/conversations/{chat}"), visit(f"/conversations/{chat}")

    def both_show(*texts):
        for tab in (page, other):
            expect(answer_texts(tab)).to_have_text(list(texts))

    button(answers(page).last, "Regenerate with another model").click()
    page.get_by_role("option", name="fake-large").click()
    both_show("A1", "A2 again")
    expect(answers(other).last).to_contain_text("fake-large")
    expect(answers(other).last).to_contain_text("2 / 2")

    button(questions(page).first, "Edit message").click()
    page.get_by_role("textbox", name="Edit message").fill("Q1 edited")
    assert_accessible(page)
    button(page, "Send as new version").click()
    both_show("A1 edited")
    expect(bubbles(other)).to_have_text(["Q1 edited"])

    expect(button(questions(page), "Previous version")).to_be_enabled()
    button(questions(page), "Previous version").press("Enter")
    both_show("A1", "A2 again")
    expect(button(questions(page).first, "Previous version")).to_be_focused()
    button(answers(page).last, "Previous version").click()
    both_show("A1", "A2")

    page.get_by_role("main").get_by_role("button", name="Actions for Trip").click()
    page.get_by_role("menuitem", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="JSON").click()
    assert download.value.suggested_filename == "Trip.json"
    assert len(json.loads(Path(download.value.path()).read_text())["messages"]) == 7
    page.keyboard.press("Escape")

    button(questions(page).last, "Fork from here").click()
    expect(page).to_have_title("Trip (fork) · EYAS")
    button(page, "Get an answer").click()
    expect(answer_texts(page)).to_have_text(["A1", "In the fork"])
    expect(answer_texts(other)).to_have_text(["A1", "A2"])


def test_a_long_thread_keeps_its_earlier_pages_and_drops_the_branch_that_is_left(visit, api):
    chat = api.new_conversation(title="Long")
    for number in range(27):
        api.turn(chat, f"Q{number}")
    page = visit(f"/conversations/{chat}")
    button(page, "Show earlier messages").click()
    expect(questions(page)).to_have_count(27)
    button(answers(page).last, "Regenerate").click()
    expect(answers(page).last).to_contain_text("2 / 2")
    expect(answers(page)).to_have_count(27)

    api.sse("POST", f"{on(chat, ids(api, chat)[2])}/edit", {"content": "Short"}).finish()
    expect(bubbles(page)).to_have_text(["Q0", "Short"])
    button(questions(page).last, "Previous version").click()
    expect(bubbles(page)).to_have_text([f"Q{number}" for number in range(2, 27)])
    button(page, "Show earlier messages").click()
    expect(questions(page).nth(1)).to_contain_text("1 / 2")


def test_queueing_steering_and_undoing(visit, api, provider, project, working):
    allow(api, "write_file")
    (project / "kept.txt").write_text("old")
    step = calling(write("kept.txt"), write("new.txt"), read("kept.txt"))
    step.steps.insert(0, gate := Gate())
    provider.script(step)
    page = visit(f"/conversations/{working}")
    send(page, "Work")
    gate.wait_until_reached()
    expect(answers(page)).to_have_count(1)
    for text in ("Never mind", "Afterwards"):
        send(page, text)
    composer(page).fill("Right now")
    composer(page).press("Control+Enter")
    expect(bubbles(page)).to_have_text(["Work", "Right now", "Never mind", "Afterwards"])
    expect(questions(page).nth(1)).to_contain_text("Goes to the model at its next step")
    button(questions(page).nth(2), "Remove").click()
    expect(bubbles(page)).to_have_text(["Work", "Right now", "Afterwards"])
    expect(answers(page)).to_have_count(1)
    gate.open()
    expect(answer_texts(page)).to_have_text(["", "Hello there.", "Hello there."])
    assert "Right now" in str(provider.calls[1]) and "Afterwards" not in str(provider.calls[1]["messages"])

    (project / "kept.txt").write_text("the user's")
    button(page, "Undo file edits").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("listitem")).to_have_text(["kept.txtChanged since", "new.txtWill be deleted"])
    expect(dialog).to_contain_text("shell commands")
    assert_accessible(page)
    button(dialog, "Undo the others").click()
    expect(button(page, "Edits undone")).to_be_visible()
    assert [file.read_text() for file in project.iterdir()] == ["the user's"]


def test_a_send_whose_answer_is_lost_goes_out_again_and_is_stored_once(visit, api):
    keys = []

    def relay(client):
        daemon = client.connect_to_server()

        def to_daemon(data):
            if (command := json.loads(data))["type"] == "send":
                keys.append(command["message"]["idempotencyKey"])
            daemon.send(data)

        client.on_message(to_daemon)
        daemon.on_message(lambda data: client.close() if len(keys) == 1 and '"accepted"' in data else client.send(data))

    chat = api.new_conversation(title="t")
    page = visit(f"/conversations/{chat}", prepare=lambda page: page.route_web_socket("**/ws", relay))
    send(page, "Once")
    expect(answer_texts(page)).to_have_text(["Hello there."])
    send(page, "Once")
    expect(answer_texts(page)).to_have_text(["Hello there."] * 2)
    assert keys[0] == keys[1] != keys[2] and len(api.conversation(chat)["messages"]) == 4
