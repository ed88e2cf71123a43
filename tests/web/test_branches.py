import json

import pytest

from eyas.conversations import export
from eyas.conversations.blocks import Text, ToolCall, ToolResult
from eyas.conversations.outcome import TurnMeta
from eyas.conversations.records import Message
from eyas.conversations.views import message_view
from tests.fakes.agent import calling, rows, write
from tests.fakes.provider import Gate
from tests.harness import FAKE_IS_REMOTE
from tests.web.thread_kit import ids, on, refusal, texts

IBAN = "DE89 3704 0044 0532 0130 00"


def test_edits_and_regenerations_are_siblings_and_the_model_sees_one_branch(daemon, api, provider):
    chat = api.new_conversation(title='../Prüfung "1"\r\n<b>')
    for answer in ("A1", "A2", "A2 again", "A2 edited"):
        provider.say(answer)
    file = api.post(f"/conversations/{chat}/attachments", files={"file": ("n.txt", b"enclosed")}).json()["id"]
    api.turn(chat, "Q1")
    api.turn(chat, "Q2", attachmentIds=[file])
    q1, a1, q2, a2 = ids(api, chat)

    again = api.sse("POST", f"{on(chat, a2)}/regenerate", {"provider": "vllm", "model": "fake-large"}).finish()
    assert again.meta["model"] == provider.calls[-1]["model"] == "fake-large" and "A2" not in str(provider.calls[-1])
    assert api.conversation(chat)["outline"]["versions"] == [[a2, ids(api, chat)[-1]]]
    edit = {"content": "Q2 edited", "idempotencyKey": "e"}
    for _ in range(2):
        assert api.sse("POST", f"{on(chat, q2)}/edit", edit).finish().text == "A2 edited"
    assert texts(api, chat) == ["Q1", "A1", "Q2 edited", "A2 edited"]
    assert "enclosed" in str(provider.calls[-1]) and provider.calls[-1]["model"] == "fake-small"
    page = api.ok("GET", f"/conversations/{chat}?limit=2")
    assert page["hasMore"] and page["outline"]["versions"] == [[q2, page["messages"][0]["id"]]]
    assert api.ok("GET", f"/conversations/{chat}?limit=1")["outline"]["versions"] == []

    api.ok("POST", f"{on(chat, q2)}/select")
    assert texts(api, chat) == ["Q1", "A1", "Q2", "A2 again"]
    for message in (a2, q1):
        api.ok("POST", f"{on(chat, message)}/select")
        assert ids(api, chat) == [q1, a1, q2, a2]

    as_json = api.get(f"/conversations/{chat}/export?format=json")
    assert len(as_json.json()["messages"]) == 7 and as_json.json()["headId"] == a2
    markdown = api.get(f"/conversations/{chat}/export")
    assert markdown.text.startswith('# ../Prüfung "1" \\<b\\>\n\n## User') and "edited" not in markdown.text
    assert "- Attachment: n.txt" in markdown.text and markdown.text.endswith("\n\nA2\n")
    named = "attachment; filename=\"conversation.md\"; filename*=UTF-8''Pr%C3%BCfung-1-b.md"
    assert markdown.headers["content-disposition"] == named

    assert refusal(api.post(f"{on(chat, a1)}/edit", json={"content": "x"})) == (400, "invalid_request")
    assert refusal(api.post(f"{on(api.new_conversation(), a1)}/select")) == (404, "message_not_found")
    other = daemon.add_user("other", "user")
    for path in ("select", "regenerate", "undo", "steer"):
        assert refusal(other.post(f"{on(chat, a1)}/{path}")) == (404, "conversation_not_found")
    assert other.post(f"/conversations/{chat}/fork").status_code == 404
    assert other.get(f"/conversations/{chat}/export").status_code == 404

    provider.say(gate := Gate(), "late")
    running = api.sse("POST", f"{on(chat, q1)}/edit", {"content": "Q1 edited"})
    for path in (f"{on(chat, a2)}/select", f"{on(chat, a2)}/regenerate", f"/conversations/{chat}/fork"):
        assert refusal(api.post(path)) == (409, "conversation_busy")
    gate.open()
    running.finish()
    assert texts(api, chat) == ["Q1 edited", "late"]


def test_a_digest_and_an_approval_hold_only_on_their_own_branch(api, provider, project, working):
    for question in ("apples", "pears", "plums"):
        api.turn(working, question)
    provider.say("A digest of fruit.")
    api.ok("POST", f"/conversations/{working}/compact")
    first, _, pears, _, _, last = ids(api, working)
    api.sse("POST", f"{on(working, pears)}/edit", {"content": "carrots"}).finish()
    assert "digest of fruit" not in str(provider.calls[-1]) and "apples" in str(provider.calls[-1])
    api.ok("POST", f"{on(working, pears)}/select")

    provider.script(calling(write("a.txt")))
    approval = rows(api.sse("POST", f"{on(working, last)}/regenerate").finish())[0]["approvalId"]
    assert "digest of fruit" in str(provider.calls[-1])
    asking = ids(api, working)[-1]
    api.ok("POST", f"{on(working, last)}/select")
    assert api.conversation(working)["status"] == "idle"
    going_on = api.post(f"/autonomy/approvals/{approval}/approve", json={"continue": True})
    assert refusal(going_on) == (409, "approval_off_branch")
    api.ok("POST", f"{on(working, asking)}/select")
    assert api.conversation(working)["status"] == "waiting_approval"

    api.sse("POST", f"{on(working, first)}/edit", {"content": "start over"}).finish()
    (lapsed,) = api.ok("GET", "/autonomy/approvals")["approvals"]
    assert (lapsed["status"], lapsed["ruleWouldCount"]) == ("expired", True) and not (project / "a.txt").exists()


@pytest.mark.config(FAKE_IS_REMOTE)
def test_a_fork_outlives_its_source_with_attachments_and_placeholders_and_an_edit_is_screened(api, provider):
    source = api.new_conversation(title="Source")
    file = api.post(f"/conversations/{source}/attachments", files={"file": ("n.txt", b"enclosed")}).json()["id"]
    api.turn(source, "Write to first@example.com")
    api.sse("POST", f"{on(source, ids(api, source)[0])}/edit", {"content": "No, to ada@example.com"}).finish()
    api.turn(source, "With this", attachmentIds=[file])
    api.turn(source, "Left behind")
    shown = ids(api, source)
    assert refusal(api.post(f"{on(source, shown[0])}/edit", json={"content": IBAN}))[1] == "privacy_blocked"
    assert ids(api, source) == shown

    fork = api.ok("POST", f"/conversations/{source}/fork", {"messageId": shown[2]})["id"]
    api.ok("DELETE", f"/conversations/{source}")
    assert texts(api, fork) == ["No, to ada@example.com", "Hello there.", "With this"]
    assert api.get(f"/conversations/{fork}/stream").text == ""
    api.sse("POST", f"{on(fork, ids(api, fork)[-1])}/regenerate").finish()
    sent = str(provider.calls[-1])
    assert "No, to [EMAIL_2]" in sent and "enclosed" in sent and "Left behind" not in sent
    (copy,) = api.conversation(fork)["messages"][2]["attachments"]
    assert api.get(f"/conversations/{fork}/attachments/{copy['id']}").content == b"enclosed"


def test_markdown_keeps_each_part_in_its_place_and_file_names_are_plain():
    blocks = (
        Text("Before."),
        ToolCall("1", "read_file", {"path": "a"}),
        ToolResult("1", "read_file", "succeeded", "```\n# not a heading"),
        Text("~~~py\ncut off"),
    )
    meta = TurnMeta(outcome="stopped", model="m")
    fields = {"id": "r", "conversation_id": "c", "parent_id": None, "seq": 1, "created_at": "2027-01-02T03:04:05Z"}
    reply = message_view(Message(role="assistant", blocks=blocks, meta=meta, **fields))
    assert export.as_markdown("", [reply]).decode().split("\n\n") == [
        "# Conversation",
        "## Assistant (m) · 2027-01-02 03:04 UTC",
        "Before.",
        "**read_file**: succeeded",
        f"```json\n{json.dumps({'path': 'a'}, indent=2)}\n```",
        "````text\n```\n# not a heading\n````",
        "~~~py\ncut off\n~~~",
        "*(stopped)*\n",
    ]
    for title, name in (("NUL", "conversation"), ("..", "conversation"), ("a/b\\c; d", "a-b-c-d")):
        assert f'filename="{name}.md"' in export.disposition(title, "md")
