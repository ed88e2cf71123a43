from tests.fakes.provider import event, json_response

LISTED = [
    {"type": "embedding", "key": "nomic"},
    {"type": "llm", "key": "idle", "max_context_length": 131072, "capabilities": {"trained_for_tool_use": False}},
    {
        "type": "llm",
        "key": "qwen/qwen3-8b",
        "loaded_instances": [{"id": "qwen/qwen3-8b", "config": {"context_length": 8192}}],
        "capabilities": {"vision": True, "reasoning": {"allowed_options": ["off", "on"], "default": "on"}},
    },
]


def refreshed(api, provider):
    api.ok("PATCH", "/model/providers/lmstudio", {"enabled": True, "baseUrl": provider.url})
    return {model["id"]: model for model in api.ok("POST", "/model/providers/lmstudio/models/refresh")["models"]}


def test_its_own_list_gives_the_loaded_window_and_a_setting_that_is_never_sent(api, provider):
    provider.listing = lambda request: json_response({"models": LISTED} if request.path == "/api/v1/models" else {})
    models = refreshed(api, provider)
    assert {name: model["contextWindow"] for name, model in models.items()} == {"qwen/qwen3-8b": 8192, "idle": None}
    assert models["qwen/qwen3-8b"]["reasoning"] == {"default": "high", "control": "switch"}

    turn = api.turn(api.new_conversation(title="x", providerId="lmstudio", modelId="qwen/qwen3-8b"), effort="low")
    assert turn.meta["outcome"] == "completed" and not {"thinking", "reasoning_effort"} & provider.calls[-1].keys()

    swapped = [LISTED[1] | {"loaded_instances": LISTED[2]["loaded_instances"]}, LISTED[2] | {"loaded_instances": []}]
    provider.listing = lambda request: json_response({"models": swapped})
    api.ok("POST", "/model/complete", {"provider": "lmstudio", "messages": [{"role": "user", "content": "hi"}]})
    assert provider.calls[-1]["model"] == "idle", "a call that names no model gets the one that is loaded now"


def test_an_older_version_is_listed_in_openais_style(api, provider):
    assert list(refreshed(api, provider)) == list(provider.models)


def test_a_reply_names_the_model_that_it_reports(api, provider):
    name = next(iter(refreshed(api, provider)))
    provider.say(event({"model": "loaded/other", "choices": []}), "Hello")
    turn = api.turn(api.new_conversation(title="x", providerId="lmstudio", modelId=name))
    assert (turn.text, turn.meta["model"], turn.meta["realModel"]) == ("Hello", name, "loaded/other")
