"""Nothing is lost, whatever dies."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from tests.fakes.provider import Gate
from tests.harness import Daemon, eventually


def saved_text(daemon):
    return "".join(
        block["text"] for (blocks,) in daemon.query("SELECT blocks FROM messages") for block in json.loads(blocks)
    )


def thread(api, conversation):
    messages = api.conversation(conversation)["messages"]
    return [(m["content"], m["turnMeta"] and m["turnMeta"]["outcome"]) for m in messages]


def settled_thread(api, conversation):
    def idle():
        try:
            return api.conversation(conversation)["status"] == "idle"
        except httpx2.TransportError:
            return False

    eventually(idle)
    return thread(api, conversation)


def test_after_sigkill_the_question_and_the_saved_text_are_there(api, provider, daemon):
    provider.say("Half an", Gate())
    conversation = api.new_conversation()
    turn = api.start_turn(conversation, "Question")
    turn.until_text("Half an")
    eventually(lambda: "Half an" in saved_text(daemon))
    daemon.kill()

    api = daemon.start().api
    assert thread(api, conversation) == [("Question", None), ("Half an", "interrupted")]
    assert api.conversation(conversation)["status"] == "idle"
    back = api.sse("GET", f"/conversations/{conversation}/stream", headers={"Last-Event-ID": turn.ids[-1]}).finish()
    assert [frame["type"] for frame in back.frames] == ["done"] and back.meta["model"] == "fake-small"
    assert api.turn(conversation, "Next").meta["outcome"] == "completed"
    assert daemon.query("PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("how", ["kill", "stop"])
def test_a_queued_message_gets_its_turn_after_a_restart(api, provider, daemon, how):
    provider.say(gate := Gate())
    conversation = api.new_conversation()
    watchers = [api.start_turn(conversation, "one")]
    gate.wait_until_reached()
    watchers.append(api.start_turn(conversation, "two"))
    getattr(daemon, how)()
    expected = [("one", None), ("", "interrupted"), ("two", None), ("Hello there.", "completed")]
    assert settled_thread(daemon.start().api, conversation) == expected


def test_sigterm_tells_the_watchers_and_saves_every_word(api, provider, daemon):
    provider.say("All of this", gate := Gate())
    conversation = api.new_conversation()
    turn = api.start_turn(conversation)
    turn.until_text("All of this")
    assert daemon.stop() == 0
    assert turn.finish().meta["outcome"] == "interrupted"
    gate.wait_for_hang_up()
    assert thread(daemon.start().api, conversation)[1] == ("All of this", "interrupted")


@pytest.mark.parametrize(
    "path", ["store", "hub", "services", "services/providers", "backends", "jobs", "timers", "web"]
)
def test_a_running_turn_finishes_when_another_actor_is_killed(api, provider, path):
    provider.say("Before", gate := Gate(), " after")
    conversation = api.new_conversation()
    turn = api.start_turn(conversation, "one")
    turn.until_text("Before")
    api.ok("POST", "/admin/actors/kill", {"path": f"root/{path}"})
    gate.open()
    assert settled_thread(api, conversation) == [("one", None), ("Before after", "completed")]
    if path != "web":
        assert turn.finish().text == "Before after"
        restarted = {"status": "running", "restarts": 1, "lastExit": "killed"}
        eventually(lambda: restarted.items() <= api.actors().get(f"root/{path}", {}).items())
        assert api.turn(conversation).meta["outcome"] == "completed"


@pytest.mark.parametrize("depth", [2, 4, 6, 7], ids=["conversations", "conversation", "turn", "model"])
def test_killing_any_actor_above_a_turn_keeps_its_text_and_the_queue(api, provider, depth):
    provider.say("So far", gate := Gate())
    conversation = api.new_conversation()
    running = api.start_turn(conversation, "one")
    running.until_text("So far")
    queued = api.start_turn(conversation, "two")
    deepest = next(path for path in api.actors() if "/turn/" in path and path.endswith("/model"))
    api.ok("POST", "/admin/actors/kill", {"path": "/".join(deepest.split("/")[:depth])})
    assert (running.finish().meta["outcome"], queued.finish().meta["outcome"]) == ("interrupted", "completed")
    gate.wait_for_hang_up()
    assert thread(api, conversation) == [
        ("one", None),
        ("So far", "interrupted"),
        ("two", None),
        ("Hello there.", "completed"),
    ]


def test_no_write_is_lost_or_doubled_while_the_store_is_killed_again_and_again(api, daemon):
    def talk(_):
        conversation = api.new_conversation()
        return [api.turn(conversation, f"m{index}").meta["outcome"] for index in range(10)]

    with ThreadPoolExecutor(4) as pool:
        talks = pool.map(talk, range(4))
        for _ in range(20):
            api.post("/admin/actors/kill", json={"path": "store"})
        assert list(talks) == [["completed"] * 10] * 4
    assert daemon.query("SELECT role, state, count(*) FROM messages GROUP BY 1, 2") == [
        ("assistant", "done", 40),
        ("user", "done", 40),
    ]


def test_the_root_and_unknown_paths_cannot_be_killed(daemon):
    statuses = [daemon.api.post("/admin/actors/kill", json={"path": path}).status_code for path in ("root", "/", "x")]
    assert statuses == [400, 400, 404]


def test_a_foreign_write_lock_delays_writes_but_no_stream_and_loses_nothing(api, provider, daemon):
    provider.say("a", first := Gate(), "b", second := Gate())
    conversation, other = api.new_conversation(), api.new_conversation()
    turn = api.start_turn(conversation)
    turn.until_text("a")
    with ThreadPoolExecutor(1) as pool, daemon.database() as db:
        db.execute("BEGIN IMMEDIATE")
        waiting = pool.submit(api.turn, other, "while locked")
        eventually(lambda: api.actors().get(f"root/conversations/conversation/{other}", {}).get("waitingFor"))
        first.open()
        turn.until_text("ab")
        api.ok("POST", f"/conversations/{conversation}/stop")
        second.wait_for_hang_up()
        assert not waiting.done()
        db.execute("ROLLBACK")
        assert waiting.result().meta["outcome"] == "completed"
    assert turn.finish().meta["notices"] == []
    assert "ab" in saved_text(daemon) and "while locked" in saved_text(daemon)


def test_silence_in_mid_answer_ends_the_turn_as_a_timeout_with_no_failover(tmp_path, provider):
    with Daemon(tmp_path, "model:\n  cli:\n    idleTimeoutMs: 1000\n") as daemon:
        daemon.api.use(provider)
        small, large = ({"providerId": "vllm", "modelId": name} for name in provider.models)
        daemon.api.ok("PUT", "/routing/tiers/standard", {"model": small, "fallback": large})
        provider.say("Hel", gate := Gate())
        turn = daemon.api.turn(daemon.api.new_conversation())
        assert (turn.text, turn.meta["error"]["kind"], turn.meta["error"]["code"]) == ("Hel", "timeout", "idle_timeout")
        gate.wait_for_hang_up()


def test_a_reply_that_a_full_disk_cannot_take_is_kept_used_and_stored_later(api, provider, daemon):
    provider.say(gate := Gate(), "Answer one")
    conversation = api.new_conversation()
    turns = [api.start_turn(conversation, text) for text in ("one", "two")]
    with daemon.without_room():
        gate.open()
        assert [turn.finish().meta["notices"][0]["code"] for turn in turns] == ["not_saved"] * 2
        assert provider.calls[1]["messages"][2]["content"] == "Answer one"
        assert api.post(f"/conversations/{conversation}/messages", json={"content": "three"}).status_code == 503
        assert api.post(f"/conversations/{conversation}/attachments", files={"file": b"content"}).status_code == 503

    assert daemon.stop() == 0
    messages = daemon.start().api.conversation(conversation)["messages"]
    assert [(m["content"], m["turnMeta"]["notices"]) for m in messages[1::2]] == [
        ("Answer one", []),
        ("Hello there.", []),
    ]
