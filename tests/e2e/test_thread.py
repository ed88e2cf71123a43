import base64
import json
import re

from playwright.sync_api import expect

from tests.e2e.browser import answer_texts, answers, button, composer, questions, send
from tests.fakes.provider import DONE, Gate, Response, delta, json_response
from tests.harness import eventually

PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
HAND_OVER_FILE = """(target, [type, name]) => {
    const data = new DataTransfer();
    data.items.add(new File([`text of ${name}`], name));
    const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
    target.dispatchEvent(type === "drop" ? new DragEvent(type, options) : new ClipboardEvent(type, options));
}"""


def test_an_answer_streams_stops_and_resumes(visit, provider):
    gate = Gate()
    provider.say(delta(reasoning_content="Let me count."), "One, **two**,", gate, " never shown")
    provider.script(Response([delta(content="three."), delta("stop"), DONE]))
    page = visit()
    send(page, "Count to three")
    expect(answer_texts(page)).to_have_text(["One, two,"])
    expect(page.get_by_role("link", name="Count to three").get_by_label("Working")).to_be_visible()
    expect(page.get_by_text("Let me count.")).to_be_hidden()
    page.get_by_text("Reasoning").click()
    expect(page.get_by_text("Let me count.")).to_be_visible()

    button(page, "Stop").click()
    expect(answers(page)).to_contain_text("Stopped")
    gate.wait_for_hang_up()
    button(page, "Resume").click()
    expect(answer_texts(page)).to_have_text(["One, two,", "three."])
    expect(answers(page).last.locator("footer")).to_have_text("vLLM · fake-smallUsage not reported")
    expect(button(page, "Resume")).to_be_hidden()
    expect(page.get_by_label("Working")).to_be_hidden()


def test_a_turn_outlives_its_tab_and_is_rejoined_with_stop_available(visit, provider):
    first, second = Gate(), Gate()
    provider.say("Before.", first, " Meanwhile.", second)
    page = visit()
    send(page, "Go on")
    expect(answer_texts(page)).to_have_text(["Before."])
    profile, address = page.context, page.url
    page.close()
    first.open()
    second.wait_until_reached()

    page = profile.new_page()
    page.goto(address)
    expect(answer_texts(page)).to_have_text(["Before. Meanwhile."])
    button(page, "Stop").click()
    expect(answers(page)).to_contain_text("Stopped")
    expect(answer_texts(page)).to_have_text(["Before. Meanwhile."])


def test_a_message_sent_during_a_turn_waits_and_both_tabs_keep_in_step(visit, api, provider):
    gate = Gate()
    provider.say("First", gate, " answer.")
    provider.say("Second answer.")
    page = visit(f"/conversations/{api.new_conversation()}")
    other = page.context.new_page()
    other.goto(page.url)
    send(page, "one")
    expect(answer_texts(page)).to_have_text(["First"])
    send(page, "two")
    expect(questions(other).last).to_contain_text("Queued")
    gate.open()
    for tab in (page, other):
        expect(tab.locator(".bubble, .markdown")).to_have_text(["one", "First answer.", "two", "Second answer."])
        expect(answers(tab).last).to_contain_text("11 in · 7 out")
        expect(tab.get_by_text("Queued")).to_be_hidden()


def test_a_refused_message_returns_to_the_composer_and_a_failure_names_its_remedy(visit, api, provider):
    conversation = api.new_conversation(providerId="vllm", modelId="fake-large")
    page = visit(f"/conversations/{conversation}")
    api.ok("PATCH", "/model/providers/vllm/models/fake-large", {"enabled": False})
    expect(page.get_by_role("alert")).to_contain_text("fake-large (vLLM) is switched off")
    send(page, "Do not lose this")
    expect(page.get_by_role("alert")).to_contain_text("Your message is kept")
    page.reload()
    expect(composer(page)).to_have_value("Do not lose this")
    assert api.conversation(conversation)["messages"] == []

    button(page, "Model: vLLM · fake-large").click()
    expect(page.get_by_role("combobox")).to_be_focused()
    expect(page.get_by_role("listbox")).to_be_in_viewport(ratio=1)
    page.keyboard.type("vllm small")
    expect(page.get_by_role("option")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_hidden()

    provider.script(json_response({"error": {"message": "Key 42 has expired."}}, 401))
    button(page, "Send").click()
    expect(answers(page)).to_contain_text("The provider did not accept the key.")
    page.get_by_text("Show details").click()
    expect(page.get_by_text("Key 42 has expired.")).to_be_visible()
    page.get_by_role("link", name="Open provider settings").click()
    expect(page.get_by_role("dialog", name="vLLM")).to_be_visible()


def test_files_are_attached_pasted_and_dropped(visit, provider):
    page = visit()
    with page.expect_file_chooser() as chooser:
        button(page, "Attach files").click()
    chooser.value.set_files({"name": "pixel.png", "mimeType": "image/png", "buffer": PIXEL})
    for way, name in (("paste", "pasted.txt"), ("drop", "dropped.txt"), ("drop", "unwanted.txt")):
        composer(page).evaluate(HAND_OVER_FILE, [way, name])
    button(page, "Remove unwanted.txt").click()
    send(page, "Read these")
    expect(answer_texts(page)).to_have_text(["Hello there."])
    expect(questions(page).get_by_role("img", name="pixel.png")).to_have_js_property("naturalWidth", 1)
    assert re.findall(r"text of (\w+)", json.dumps(provider.calls[0]["messages"][-1])) == ["pasted", "dropped"]


def test_earlier_messages_load_on_demand_and_the_view_follows_only_from_the_end(visit, api, provider):
    conversation = api.new_conversation()
    for number in range(30):
        api.turn(conversation, f"question {number}")
    page = visit(f"/conversations/{conversation}")
    expect(questions(page)).to_have_count(25)
    expect(answers(page).last).to_be_in_viewport()
    button(page, "Show earlier messages").click()
    expect(questions(page)).to_have_count(30)
    expect(page.get_by_text("question 5", exact=True)).to_be_in_viewport()
    expect(button(page, "Show earlier messages")).to_be_hidden()

    gate = Gate()
    provider.say("line\n\n" * 60, "Halfway.\n\n", gate, "line\n\n" * 60, "The end.")
    send(page, "More")
    expect(page.get_by_text("Halfway.")).to_be_in_viewport()
    questions(page).first.scroll_into_view_if_needed()
    expect(button(page, "Go to the latest message")).to_be_visible()
    gate.open()
    expect(page.get_by_text("The end.")).to_be_attached()
    expect(questions(page).first).to_be_in_viewport()
    button(page, "Go to the latest message").click()
    expect(page.get_by_text("The end.")).to_be_in_viewport()


def test_progress_tool_rows_and_cost_show_as_their_frames_say(visit, api):
    """The frames are scripted, as no fake provider can make the daemon download a model."""
    conversation = api.new_conversation()
    sockets = []
    page = visit(
        f"/conversations/{conversation}",
        prepare=lambda page: page.route_web_socket("**/ws", lambda ws: sockets.append(ws)),
    )
    expect(page.get_by_text("Nothing here yet")).to_be_visible()
    eventually(lambda: page.evaluate("null") or sockets)

    def play(*frames):
        item = {"conversationId": conversation, "turnId": "turn", "seq": 1, "lastEventId": "turn.0", "frames": frames}
        sockets[0].send(json.dumps([{"type": "frames", **item}]))

    start = {"type": "start", "provider": "embedded", "model": "tiny"}
    sizes = {"doneBytes": 5e8, "totalBytes": 2e9}
    play(start, {"type": "notice", "code": "embedded_download", "model": "tiny", "transient": True, **sizes})
    expect(answers(page)).to_contain_text("500 MB of 2 GB")
    expect(page.get_by_role("progressbar", name="Downloading tiny")).to_have_js_property("position", 0.25)

    row = {
        "type": "tool",
        "id": "1",
        "name": "read_file",
        "input": {"path": "a.md"},
        "textOffset": 0,
        "output": None,
        "durationMs": None,
    }
    play({"type": "text", "text": "lost"}, {"type": "reset"}, start, {**row, "status": "running"})
    expect(answers(page).locator("summary")).to_have_text("read_filea.mdRunning")
    expect(page.get_by_role("progressbar")).to_be_hidden()
    expect(answer_texts(page)).to_have_text([""])
    play({**row, "status": "unknown"})
    expect(answers(page)).to_contain_text("It may or may not have taken effect.")
    play({**row, "status": "denied", "output": "<img src=/leak>"})
    page.get_by_text("Denied").click()
    expect(page.get_by_text("<img src=/leak>")).to_be_visible()

    message = api.turn(api.new_conversation()).frames[-1]["message"] | {"id": "turn"}
    message["turnMeta"]["cost"] = {"usd": 0.00004, "source": "estimated"}
    play({"type": "done", "message": message})
    expect(answers(page)).to_contain_text("~$0.00004")
