from tests.fakes import streams
from tests.fakes.agent import calling, read, rows, statuses, write
from tests.fakes.provider import Gate
from tests.fakes.strict import Strict
from tests.harness import eventually
from tests.web.thread_kit import on, refusal, texts


def held(response):
    """The response, which waits at its start, and its gate."""
    response.steps.insert(0, gate := Gate())
    return response, gate


def message_id(api, conversation, text):
    return next(one["id"] for one in api.conversation(conversation)["messages"] if one["content"] == text)


def test_messages_that_steer_pass_the_queue_and_reach_the_next_call(api, provider, project, working):
    (project / "a.txt").write_text("marker")
    step, gate = held(calling(read("a.txt")))
    provider.script(step)
    first = api.start_turn(working, "Read it", provider="vllm", model="fake-large")
    gate.wait_until_reached()
    dropped, later, promoted = (api.start_turn(working, text) for text in ("Drop me", "Plums", "Be brief"))
    steering = api.start_turn(working, "In French", steer=True, idempotencyKey="k")
    repeated = api.start_turn(working, "In French", steer=True, idempotencyKey="k")
    api.ok("POST", f"{on(working, message_id(api, working, 'Be brief'))}/steer")
    api.ok("DELETE", on(working, message_id(api, working, "Drop me")))
    assert dropped.finish().meta["notices"] == [{"code": "withdrawn"}]
    assert texts(api, working) == ["Read it", "", "In French", "Be brief", "Plums"]
    assert len(api.conversation(working)["outline"]["steering"]) == 2
    assert refusal(api.delete(on(working, message_id(api, working, "Read it")))) == (409, "not_waiting")

    gate.open()
    for turn in (first, steering, repeated, promoted, later):
        assert turn.finish().meta["outcome"] == "completed"
    assert statuses(first) == ["succeeded"] and {"code": "steered"} in first.meta["notices"]
    _, steered, last = provider.calls
    result, said = steered["messages"][-2:]
    assert "marker" in result["content"] and said["role"] == "user" and steered["model"] == "fake-large"
    assert "In French" in str(said) and "Be brief" in str(said) and "Plums" not in str(steered)
    assert "Plums" in str(last) and "Drop me" not in str(last) and last["model"] == "fake-small"
    assert str(last).count("In French") == 1

    reused = api.post(f"/conversations/{working}/messages", json={"content": "Other", "idempotencyKey": "k"})
    assert refusal(reused) == (409, "key_used") and "Other" not in texts(api, working)


def test_a_message_that_steers_survives_stop_and_a_crash_and_its_key_does_too(daemon, api, provider):
    chat = api.new_conversation(title="t")
    provider.say(first := Gate())
    provider.say(second := Gate())
    running = api.start_turn(chat, "One")
    first.wait_until_reached()
    two = api.start_turn(chat, "Two", steer=True)
    api.ok("POST", f"/conversations/{chat}/stop")
    assert running.finish().meta["outcome"] == "stopped"
    second.wait_until_reached()
    three = api.start_turn(chat, "Three", steer=True, idempotencyKey="k")
    eventually(lambda: daemon.query("select 1 from messages where state = 'running'"))
    daemon.kill()
    two.close()
    three.close()

    api = daemon.start().api
    assert api.turn(chat, "Three", idempotencyKey="k").text == "Hello there."
    assert texts(api, chat) == ["One", "", "Two", "", "Three", "Hello there."]


def test_a_strict_provider_accepts_a_steered_history(daemon, provider, project):
    api, strict = daemon.api, Strict(provider, "anthropic")
    api.use(provider, streams.PROVIDER_IDS["anthropic"], strict.url)
    chat, answer, gate = api.new_conversation(title="t", workingDirectories=[str(project)]), provider.answer, Gate()
    strict.answers.append({"thinking": ["Hm."], "calls": [streams.Call("call_0", "glob", '{"pattern": "*"}')]})

    def answer_late(request):
        response = answer(request)
        response.steps.insert(0, gate)
        return response

    provider.answer = answer_late
    first = api.start_turn(chat)
    gate.wait_until_reached()
    steering = api.start_turn(chat, "Only Python files", steer=True)
    gate.open()
    assert [turn.finish().meta["outcome"] for turn in (first, steering)] == ["completed"] * 2
    assert len(provider.calls) == 2 and strict.refusals == []


def test_calls_that_never_started_read_as_skipped_after_stop(api, provider, project, working):
    api.ok("PUT", "/routing/tiers/heartbeat", {"model": {"providerId": "vllm", "modelId": "fake-large"}})
    provider.script(calling(write("a.txt"), write("b.txt")))
    provider.say(judging := Gate())
    turn = api.start_turn(working)
    judging.wait_until_reached()
    api.ok("POST", f"/conversations/{working}/stop")
    assert [(row["status"], row["code"]) for row in rows(turn.finish())] == [("skipped", "not_started")] * 2
    assert list(project.iterdir()) == []
