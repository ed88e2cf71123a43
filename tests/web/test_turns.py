import httpx2

from tests.fakes.provider import CUT, DONE, FakeProvider, Gate, Response, delta, event, json_response, usage
from tests.harness import FAKE_KEY, eventually


def said(call):
    return [(message["role"], message["content"]) for message in call["messages"][1:]]


def test_a_turn_streams_is_stored_and_is_a_node_of_the_tree(api, provider):
    provider.say(delta(reasoning="Hm."), "Par", gate := Gate(), "is")
    conversation = api.new_conversation()
    turn = api.start_turn(conversation, "Capital?")
    turn.until_text("Par")
    assert turn.frames[0].items() >= {"type": "start", "provider": "vllm", "model": "fake-small"}.items()
    assert (
        turn.response.headers["x-accel-buffering"] == "no" and "no-transform" in turn.response.headers["cache-control"]
    )

    during = api.conversation(conversation)
    reply = during["messages"][1]
    assert (during["status"], reply["content"], reply["turnMeta"]) == ("working", "Par", None)
    assert f"root/conversations/conversation/{conversation}/turn/{reply['id']}/model" in api.actors()

    gate.open()
    done = turn.finish().frames[-1]
    assert (turn.text, done["message"]["content"], done["message"]["thinking"]) == ("Paris", "Paris", "Hm.")
    assert turn.meta["outcome"] == "completed" and turn.meta["cost"] is None
    assert (turn.meta["usage"]["inputTokens"], turn.meta["usage"]["outputTokens"]) == (11, 7)
    after = api.conversation(conversation)
    assert (after["status"], after["messages"][1]) == ("idle", done["message"])
    assert not any("/turn/" in path for path in api.actors())
    assert provider.requests[-1].headers["authorization"] == f"Bearer {FAKE_KEY}"

    api.turn(conversation, "Sure?")
    assert said(provider.calls[1]) == [("user", "Capital?"), ("assistant", "Paris"), ("user", "Sure?")]


def test_usage_that_is_not_reported_is_not_zero(api, provider):
    provider.script(Response([delta(content="a"), delta("stop"), DONE]))
    provider.script(Response([delta(content="a"), delta("length"), usage(cost=0.25), DONE]))
    conversation = api.new_conversation()
    assert api.turn(conversation).meta["usage"] is None
    priced = api.turn(conversation).meta
    assert (priced["outcome"], priced["cost"]) == ("max_tokens", {"usd": 0.25, "source": "reported"})


def test_loose_framing_split_characters_and_think_tags_come_through_whole(api, provider):
    body = b": ping\n\nevent: keepalive\ndata: ping\n\n" + b"".join(
        delta(content=text).replace(b"data: ", b"data:") for text in ("<th", "ink>plan</thi", "nk>é猫🙂 `<think>`")
    )
    provider.say(*[bytes([byte]) for byte in body])
    message = api.turn(api.new_conversation()).frames[-1]["message"]
    assert (message["thinking"], message["content"]) == ("plan", "é猫🙂 `<think>`")


def test_a_failure_keeps_the_partial_answer_and_spoils_nothing(api, provider):
    provider.script(
        Response([delta(content="Hel"), event({"error": {"message": "busy"}}), DONE]),
        Response([delta(content="lo"), CUT]),
        json_response({"error": {"message": f"Incorrect API key provided: {FAKE_KEY}"}}, 401),
    )
    conversation = api.new_conversation()
    turns = [api.turn(conversation, text) for text in ("one", "two", "three", "four")]
    assert [turn.text for turn in turns] == ["Hel", "lo", "", "Hello there."]
    assert [turn.meta["outcome"] for turn in turns] == ["failed"] * 3 + ["completed"]
    assert [turn.meta["error"]["kind"] for turn in turns[:3]] == ["other", "network", "auth"]
    assert turns[0].meta["error"]["detail"] == "busy" and FAKE_KEY not in turns[2].meta["error"]["detail"]
    assert len(api.conversation(conversation)["messages"]) == 8
    assert said(provider.calls[3])[-2:] == [("assistant", "lo"), ("user", "three\n\nfour")]


def test_stop_ends_the_generation_and_resume_goes_on(api, provider):
    provider.say("Once", gate := Gate())
    conversation = api.new_conversation()
    turn = api.start_turn(conversation)
    turn.until_text("Once")
    assert api.ok("POST", f"/conversations/{conversation}/stop") == {"stopped": True}
    assert api.conversation(conversation)["status"] == "idle"
    assert (turn.finish().meta["outcome"], turn.frames[-1]["message"]["content"]) == ("stopped", "Once")
    gate.wait_for_hang_up()
    assert api.ok("POST", f"/conversations/{conversation}/stop") == {"stopped": False}

    assert api.sse("POST", f"/conversations/{conversation}/resume").finish().meta["outcome"] == "completed"
    assert [role for role, _ in said(provider.calls[1])] == ["user", "assistant", "user"]
    assert api.post(f"/conversations/{conversation}/resume").status_code == 409


def test_a_turn_stopped_before_its_first_token_sends_no_empty_message(api, provider):
    provider.say(gate := Gate())
    conversation = api.new_conversation()
    turn = api.start_turn(conversation, "one")
    gate.wait_until_reached()
    api.ok("POST", f"/conversations/{conversation}/stop")
    assert turn.finish().meta["outcome"] == "stopped"
    api.turn(conversation, "two")
    assert said(provider.calls[1]) == [("user", "one\n\ntwo")]


def test_a_turn_outlives_its_watcher_who_then_gets_only_what_it_missed(api, provider, daemon):
    provider.say("one ", first := Gate(), "two ", second := Gate(), "three")
    conversation = api.new_conversation()
    left = api.start_turn(conversation)
    left.until_text("one ")
    left.close()
    first.open()

    def attach(last_event_id=None):
        headers = {"Last-Event-ID": last_event_id} if last_event_id else {}
        return api.sse("GET", f"/conversations/{conversation}/stream", headers=headers)

    back, fresh = attach(left.ids[-1]), attach()
    back.until_text("two ")
    second.open()
    assert (back.finish().text, fresh.finish().text) == ("two three", "one two three")
    assert not back.of("reset") and not back.of("start")

    daemon.stop()
    api = daemon.start().api
    assert attach(left.ids[-1]).finish().text == "two three"
    lost = attach("nonsense").finish()
    assert (lost.frames[0]["type"], lost.text) == ("reset", "one two three")
    assert attach(back.ids[-1]).response.read() == b""


def test_messages_sent_during_a_turn_are_stored_at_once_and_survive_stop(api, provider, daemon):
    provider.say("First", Gate())
    provider.say("Second")
    provider.say("Third")
    conversation = api.new_conversation()
    turns = [api.start_turn(conversation, "a")]
    turns[0].until_text("First")
    turns += [api.start_turn(conversation, text) for text in "bc"]
    assert daemon.query("SELECT count(*) FROM messages WHERE role = 'user'") == [(3,)]
    assert [m["content"] for m in api.conversation(conversation)["messages"]] == ["a", "First", "b", "c"]
    api.ok("POST", f"/conversations/{conversation}/stop")
    assert [turn.finish().meta["outcome"] for turn in turns] == ["stopped", "completed", "completed"]
    assert [m["content"] for m in api.conversation(conversation)["messages"]] == [
        "a",
        "First",
        "b",
        "Second",
        "c",
        "Third",
    ]
    assert [content for _, content in said(provider.calls[1])] == ["a", "First", "b"]


def test_short_waits_are_shown_and_capped_and_long_ones_fail_at_once(api, provider):
    def busy(**headers):
        return json_response({"error": {"message": "slow down"}}, 429, **headers)

    conversation = api.new_conversation()
    provider.script(busy(retry_after_ms="1"))
    recovered = api.turn(conversation)
    assert recovered.meta["outcome"] == "completed"
    assert [(n["code"], n["attempt"]) for n in recovered.of("notice")] == [("retrying", 2)]

    provider.script(*[busy(retry_after="0")] * 3, busy(retry_after="86400"), busy(retry_after="25"))
    for calls_by_then in (5, 6):
        assert api.turn(conversation).meta["error"]["kind"] == "rate_limit"
        assert len(provider.calls) == calls_by_then

    waiting = api.start_turn(conversation)
    assert waiting.until("notice")["waitMs"] == 25_000
    api.ok("POST", f"/conversations/{conversation}/stop")
    assert waiting.finish().meta["outcome"] == "stopped"


def test_a_provider_limit_makes_turns_wait_in_line(api, provider):
    api.ok("PATCH", "/model/providers/vllm", {"maxConcurrent": 1})
    provider.say("a", gate := Gate())
    first = api.start_turn(api.new_conversation())
    first.until_text("a")
    second = api.start_turn(api.new_conversation())
    assert second.until("notice")["code"] == "provider_busy" and len(provider.calls) == 1
    gate.open()
    assert first.finish().meta["outcome"] == second.finish().meta["outcome"] == "completed"


def test_a_call_to_a_tool_that_was_not_offered_is_shown_as_denied(api, provider):
    call = {"index": 0, "id": "c1", "function": {"name": "format_disk", "arguments": "{}"}}
    provider.script(Response([delta(content="Let me."), delta("tool_calls", tool_calls=[call]), DONE]))
    api.ok("PATCH", "/model/providers/vllm/models/fake-small", {"supportsTools": False})
    turn = api.turn(api.new_conversation())
    assert "tools" not in provider.calls[0] and len(provider.calls) == 1
    assert [(row["name"], row["status"]) for row in turn.frames[-1]["message"]["toolCalls"]] == [
        ("format_disk", "denied")
    ]
    assert turn.of("tool")[-1]["status"] == "denied"


class TestBinding:
    def test_the_default_is_fixed_by_the_first_message(self, api):
        conversation = api.new_conversation(providerId="vllm", modelId="unknown")
        assert api.conversation(conversation)["modelId"] is None
        api.turn(conversation)
        api.ok("PUT", "/model/defaults", {"providerId": "vllm", "modelId": "fake-large"})
        assert api.turn(conversation).meta["model"] == "fake-small"
        assert api.turn(conversation, provider="vllm", model="fake-large").meta["model"] == "fake-large"
        assert api.turn(conversation).meta["model"] == "fake-small"

    def test_a_model_that_eyas_fixed_falls_back_with_a_notice_and_returns(self, api):
        conversation = api.new_conversation()
        api.turn(conversation)
        api.ok("PATCH", "/model/providers/vllm/models/fake-small", {"enabled": False})
        meta = api.turn(conversation).meta
        assert (meta["model"], meta["notices"][0]["code"]) == ("fake-large", "model_fallback")
        api.ok("PATCH", "/model/providers/vllm/models/fake-small", {"enabled": True})
        assert api.turn(conversation).meta["model"] == "fake-small"

    def test_a_model_that_the_user_picked_is_never_swapped(self, api):
        conversation = api.new_conversation()
        api.ok("PATCH", f"/conversations/{conversation}", {"providerId": "vllm", "modelId": "fake-large"})
        api.ok("PATCH", "/model/providers/vllm/models/fake-large", {"enabled": False})
        refused = api.post(f"/conversations/{conversation}/messages", json={"content": "hi"})
        assert (refused.status_code, refused.json()["code"]) == (400, "model_binding_unavailable")
        seen = api.conversation(conversation)
        assert (seen["messages"], seen["effectiveBinding"]["problem"]) == ([], "model_binding_unavailable")
        again = api.patch(f"/conversations/{conversation}", json={"providerId": "vllm", "modelId": "fake-large"})
        assert again.json()["code"] == "model_binding_unavailable"

    def test_with_no_model_a_message_is_refused(self, daemon):
        api = daemon.api
        assert api.ok("GET", "/model/defaults")["providerId"] == "embedded"
        api.ok("PATCH", "/model/providers/embedded", {"enabled": False})
        refused = api.post(f"/conversations/{api.new_conversation()}/messages", json={"content": "hi"})
        assert refused.json()["code"] == "no_model_configured"
        assert (
            api.post("/conversations", json={"modelBinding": "inherit"}).json()["code"] == "binding_inherit_needs_agent"
        )

    def test_a_conversation_keeps_its_context_on_another_provider(self, api):
        conversation = api.new_conversation()
        api.turn(conversation, "one")
        with FakeProvider() as other:
            api.use(other, "lmstudio")
            api.ok("PATCH", f"/conversations/{conversation}", {"providerId": "lmstudio", "modelId": "fake-large"})
            assert api.turn(conversation, "two").meta["provider"] == "lmstudio"
            assert [content for _, content in said(other.calls[0])] == ["one", "Hello there.", "two"]


def test_a_client_that_does_not_read_holds_up_nobody(api, provider):
    provider.say(*["x" * 2**16] * 200)
    conversation = api.new_conversation()
    stalled = api.start_turn(conversation)
    eventually(lambda: api.ok("GET", "/conversations")["conversations"][0]["status"] == "idle")
    assert api.turn(api.new_conversation()).meta["outcome"] == "completed"
    api.ok("POST", "/admin/actors/kill", {"path": "web"})
    eventually(lambda: restarted(api))
    stalled.close()


def restarted(api):
    try:
        return api.actors()["root/web"]["restarts"] == 1
    except httpx2.TransportError:
        return False
