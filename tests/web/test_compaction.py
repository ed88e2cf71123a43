import json

from tests.fakes.provider import chat_answer, json_response

TOO_LONG = json_response({"error": {"message": "too long", "code": "context_length_exceeded"}}, 400)


def set_window(api, tokens):
    api.ok("PATCH", "/model/providers/vllm/models/fake-small", {"contextWindow": tokens, "supportsTools": False})


def talk(api, count):
    conversation = api.new_conversation()
    return conversation, [api.turn(conversation, f"Question {index}. " + "word " * 100) for index in range(count)]


def size(call):
    return len(json.dumps(call["messages"]))


def test_a_conversation_that_outgrows_the_window_is_shortened_for_the_request_alone(api, provider):
    set_window(api, 2000)
    conversation, turns = talk(api, 30)
    assert all(turn.meta["outcome"] == "completed" for turn in turns) and len(provider.calls) == 30
    assert max(map(size, provider.calls)) < 2000 * 3.5
    assert (turns[0].meta["notices"], turns[-1].meta["notices"][0]["code"]) == ([], "context_compacted")
    first, *_, last = provider.calls[-1]["messages"][1:]
    assert "Question 0." in first["content"] and last["content"] == "Question 29. " + "word " * 100
    assert len({call["messages"][1]["content"] for call in provider.calls}) < 8, (
        "the beginning changed too often to be cached"
    )
    assert len(api.conversation(conversation)["messages"]) == 60

    set_window(api, 100_000)
    assert api.turn(conversation).meta["notices"] == [] and len(provider.calls[-1]["messages"]) == 62


def test_the_heartbeat_model_writes_the_digest_where_there_is_one(api, provider):
    set_window(api, 2000)
    api.ok("PUT", "/memory/settings", {"capture": False})
    conversation = api.new_conversation(title="Given")
    api.ok("PUT", "/routing/tiers/heartbeat", {"model": {"providerId": "vllm", "modelId": "fake-large"}})
    provider.answer = lambda request: chat_answer("The gist." if request.body["model"] == "fake-large" else "Yes.")
    last = [api.turn(conversation, "word " * 200) for _ in range(7)][-1]
    assert last.meta["notices"][0]["summarised"] and "The gist." in provider.calls[-1]["messages"][1]["content"]


def test_a_provider_that_says_too_long_gets_less_a_few_times_and_then_a_clear_error(api, provider):
    set_window(api, None)
    conversation, _ = talk(api, 12)
    provider.script(TOO_LONG)
    assert api.turn(conversation).meta["outcome"] == "completed"
    assert size(provider.calls[13]) < size(provider.calls[12]) / 2

    provider.script(*[TOO_LONG] * 3)
    assert api.turn(conversation).meta["error"]["code"] == "context_overflow" and len(provider.calls) == 17
    assert api.turn(conversation).meta["outcome"] == "completed"


def test_a_message_that_can_never_fit_is_not_cut_and_spoils_nothing(api, provider):
    set_window(api, 2000)
    conversation = api.new_conversation()
    assert api.turn(conversation, "word " * 50_000).meta["error"]["code"] == "context_overflow"
    assert provider.calls == []
    assert api.turn(conversation, "Shorter?").meta["outcome"] == "completed" and size(provider.calls[0]) < 2000 * 3.5


def test_on_demand_the_conversations_own_model_summarises_and_it_can_be_undone(api, provider):
    conversation, _ = talk(api, 3)
    provider.say("The gist.")
    done = api.ok("POST", f"/conversations/{conversation}/compact")
    assert (done["messages"], done["digest"]) == (4, "The gist.") and done["tokensAfter"] < done["tokensBefore"]
    assert api.turn(conversation).meta["notices"][0]["code"] == "context_compacted"
    assert "The gist." in json.dumps(provider.calls[-1]) and "Question 1" not in json.dumps(provider.calls[-1])

    api.ok("DELETE", f"/conversations/{conversation}/compact")
    assert api.turn(conversation).meta["notices"] == [] and "Question 1" in json.dumps(provider.calls[-1])
    assert api.post(f"/conversations/{api.new_conversation()}/compact").json()["code"] == "nothing_to_compact"
