import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from eyas.conversations import plans
from tests.fakes.agent import calling, statuses, write
from tests.fakes.plans import PLAN, PLANNED
from tests.fakes.provider import Gate, json_response


def answer(api, conversation, turn, choice):
    return api.post(f"/conversations/{conversation}/cards/{turn.frames[-1]['message']['id']}", json={"answer": choice})


def following(api, conversation):
    return api.sse("GET", f"/conversations/{conversation}/stream").finish()


def planned(api, provider, conversation, content="Rename it", **fields):
    provider.say(PLANNED)
    turn = api.turn(conversation, content, **fields)
    assert turn.meta["card"]["goal"] == PLAN["goal"] and "tools" not in provider.calls[-1]
    return turn


def test_a_plan_waits_across_a_crash_and_is_answered_once(api, provider, daemon):
    conversation = api.new_conversation()
    turn = planned(api, provider, conversation, planFirst=True)
    assert (turn.meta["outcome"], turn.text, turn.meta["usage"]["outputTokens"]) == ("waiting_approval", "", 7)
    assert turn.meta["card"]["steps"][0] == PLAN["steps"][0]
    daemon.kill()
    api = daemon.start().api
    assert [one["status"] for one in api.ok("GET", "/conversations")["conversations"]] == ["waiting_plan"]
    assert answer(api, conversation, turn, "use").status_code == 400
    assert answer(daemon.add_user("eve", "user"), conversation, turn, "approve").status_code == 404

    with ThreadPoolExecutor() as tabs:
        both = list(tabs.map(lambda _: answer(api, conversation, turn, "approve").status_code, range(2)))
    assert sorted(both) == [200, 409]
    assert following(api, conversation).text == "Hello there."
    _, run = provider.calls
    assert [message["role"] for message in run["messages"]] == ["system", "user", "assistant", "user"]
    assert "1. Write the migration" in run["messages"][2]["content"] and run["tools"]
    stored = api.conversation(conversation)
    assert (stored["status"], stored["messages"][1]["turnMeta"]["card"]["answer"]) == ("idle", "approve")


def test_skipping_rejecting_and_failing(api, provider):
    conversation = api.new_conversation()
    assert answer(api, conversation, planned(api, provider, conversation, planFirst=True), "skip").is_success
    following(api, conversation)
    assert [message["content"] for message in provider.calls[-1]["messages"][1:]] == ["Rename it"]

    rejected = answer(api, conversation, planned(api, provider, conversation, planFirst=True), "reject").json()
    assert (rejected["turnId"], api.conversation(conversation)["status"], len(provider.calls)) == (None, "idle", 3)
    assert api.turn(conversation, "Something else").meta["outcome"] == "completed"
    assert "I reject this plan" in provider.calls[-1]["messages"][-1]["content"]

    provider.say("Sure, I will rename it.")
    unreadable = api.turn(conversation, planFirst=True)
    provider.script(json_response({"error": {"message": "no"}}, 400))
    failed = api.turn(conversation, planFirst=True)
    assert [(turn.text, turn.meta["notices"][0]["code"]) for turn in (unreadable, failed)] == [
        ("Hello there.", "plan_unreadable"),
        ("Hello there.", "plan_failed"),
    ]
    assert unreadable.meta["usage"]["outputTokens"] == 14


def test_nothing_gets_a_tool_past_a_plan_that_waits(api, provider, working):
    provider.script(calling(write(".envrc")))
    assert statuses(api.turn(working)) == ["needs_approval"]
    gate = Gate()
    provider.say(gate, PLANNED)
    provider.say(PLANNED)
    first = api.start_turn(working, "Rename it", planFirst=True)
    gate.wait_until_reached()
    queued = api.start_turn(working, "And the index")
    gate.open()
    assert first.finish().meta["card"] and queued.finish().meta["card"]
    assert "Write the migration" in json.dumps(provider.calls[-1]["messages"][1])
    assert answer(api, working, first, "approve").json()["code"] == "card_closed"

    comment = planned(api, provider, working, "Skip the tests")
    provider.say(PLANNED)
    question = comment.frames[-1]["message"]["parentId"]
    api.sse("POST", f"/conversations/{working}/thread/{question}/edit", {"content": "Keep them"}).finish()
    (approval,) = api.ok("GET", "/autonomy/approvals")["approvals"]
    api.ok("POST", f"/autonomy/approvals/{approval['id']}/approve", {"continue": True})
    approved = following(api, working)
    assert statuses(approved) == ["succeeded"] and api.conversation(working)["status"] == "waiting_plan"
    assert ["tools" in call for call in provider.calls] == [True, False, False, False, False]
    assert answer(api, working, approved, "approve").is_success
    assert following(api, working).text == "Hello there."


def test_another_try_at_a_planned_message_is_planned_too(api, provider):
    conversation = api.new_conversation(title="Table")
    turn = planned(api, provider, conversation, planFirst=True)
    question = f"/conversations/{conversation}/thread/{turn.frames[-1]['message']['parentId']}"
    for action, body in (("regenerate", {}), ("edit", {"content": "Drop it"})):
        assert answer(api, conversation, turn, "reject").is_success
        provider.say(PLANNED)
        turn = api.sse("POST", f"{question}/{action}", body).finish()
        assert turn.meta["outcome"] == "waiting_approval", action
    assert api.sse("POST", f"{question}/edit", {"content": "Go", "planFirst": False}).finish().text == "Hello there."


def test_a_message_queued_behind_a_stopped_plan_is_planned_too(api, provider):
    conversation, gate = api.new_conversation(), Gate()
    provider.say(gate)
    provider.say(PLANNED)
    first = api.start_turn(conversation, planFirst=True)
    gate.wait_until_reached()
    queued = api.start_turn(conversation, "And the index")
    api.ok("POST", f"/conversations/{conversation}/stop")
    assert (first.finish().meta["outcome"], queued.finish().meta["card"]["type"]) == ("stopped", "plan")


@pytest.mark.parametrize(
    "written", ["", '{"goal": "x", "steps": []}', '{"goal": "x", "steps": [{}]}', '{"steps": ["a"]}', PLANNED[:-20]]
)
def test_half_a_plan_is_none(written):
    assert plans.read(written) is None


def test_a_plan_is_read_as_models_write_it():
    written = (
        '<think>{"goal": "no", "steps": ["no"]}</think>{"plan": {"goal": "G", "steps": ["1. A"], "rollback": null}}'
    )
    assert plans.read(written).as_text() == "Plan: G\n1. A"
