import json

from tests.fakes.provider import DONE, Gate, Response, delta, event
from tests.harness import eventually

HI = {"messages": [{"role": "user", "content": "hi"}]}


def frames(api, body):
    lines = api.post("/model/stream", json=body).text.splitlines()
    return [json.loads(line[6:]) for line in lines if line.startswith("data: ")]


def test_a_call_sends_what_was_asked_and_drops_the_rest(api, provider, daemon):
    image = {"type": "image", "source": {"type": "base64", "mediaType": "image/png", "data": "AAAA"}}
    messages = [{"role": "user", "content": [{"type": "text", "text": "What?"}, image]}]
    asked = {"model": "fake-large", "system": "Be brief.", "maxTokens": 9, "temperature": 0, "effort": "high"}
    dropped = {"tools": [{"name": "x"}], "sessionId": "s", "thinking": {"enabled": True}}
    answer = api.ok("POST", "/model/complete", {"messages": messages, **asked, **dropped})
    assert answer.items() >= {"provider": "vllm", "model": "fake-large", "stopReason": "end_turn"}.items()
    assert (answer["content"], answer["usage"]["outputTokens"]) == ([{"type": "text", "text": "Hello there."}], 7)
    assert answer["effortOutcome"] == {"requested": "high", "effective": None, "source": "request"}
    (call,) = provider.calls
    assert call.keys() == {"model", "messages", "stream", "stream_options", "max_tokens", "temperature"}
    assert call["messages"][0]["content"] == "Be brief."
    assert call["messages"][1]["content"][1]["image_url"]["url"] == "data:image/png;base64,AAAA"
    assert daemon.query("SELECT count(*) FROM messages") == [(0,)]


def test_a_stream_ends_in_one_done_or_one_error(api, provider):
    provider.say(delta(reasoning="Hm"), "one two")
    *pieces, done = frames(api, HI | {"stopSequences": [" two"]})
    assert [(frame["type"], frame["text"]) for frame in pieces] == [("thinking", "Hm"), ("text", "one")]
    assert (done["type"], done["response"]["stopReason"], done["effortOutcome"]) == ("done", "stop_sequence", None)

    provider.script(*[Response([delta(content="Hel"), event({"error": {"message": "busy"}}), DONE])] * 2)
    text, error = frames(api, HI)
    assert (text["text"], error["type"], error["error"]) == ("Hel", "error", "busy")
    assert api.post("/model/complete", json=HI).status_code == 502


def test_an_invalid_body_is_a_validation_error(api, provider):
    for wrong in [
        {"messages": []},
        {"messages": HI["messages"] * 1001},
        {"messages": [{"role": "system", "content": "x"}]},
        {"messages": [{"role": "user", "content": " "}]},
        {"messages": [{"role": "user", "content": [{"type": "image", "data": "AAAA", "mediaType": "text/html"}]}]},
        {"maxTokens": 0},
        {"maxTokens": 1.5},
        {"temperature": 2.1},
        {"stopSequences": ["x"] * 17},
        {"effort": "heroic"},
    ]:
        for route in ("complete", "stream"):
            response = api.post(f"/model/{route}", json=HI | wrong)
            assert (response.status_code, response.json()["error"]) == (400, "ValidationError")
            assert response.json()["issues"][0]["path"].startswith(*wrong)
    assert provider.calls == []


def test_a_model_that_two_providers_offer_is_not_guessed_at(api, provider):
    api.use(provider, "lmstudio")
    assert (
        "No provider found for model" in api.post("/model/complete", json=HI | {"model": "fake-small"}).json()["error"]
    )
    assert api.ok("POST", "/model/complete", HI | {"provider": "vllm"})["provider"] == "vllm"


def test_a_call_is_a_node_in_the_tree_and_ends_when_its_client_leaves(api, provider):
    provider.say("a", gate := Gate())
    stream = api.sse("POST", "/model/stream", HI)
    stream.until("text")
    assert any(path.startswith("root/jobs/turn/") for path in api.actors())
    stream.close()
    gate.wait_for_hang_up()
    eventually(lambda: not any("/turn/" in path for path in api.actors()))


def test_a_whole_answer_is_not_waited_for_either_once_its_client_has_left(api, daemon, provider):
    provider.say("a", gate := Gate())
    with daemon.unread_request("POST", "/model/complete", HI):
        gate.wait_until_reached()
    gate.wait_for_hang_up()
