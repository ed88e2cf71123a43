"""What goes out: histories, reasoning replay, effort and caching."""

import json

import pytest

from eyas.conversations.blocks import Image, Text, Thinking, ToolCall, ToolResult
from eyas.conversations.history import alternating, mend, speaking_last
from eyas.conversations.outcome import TurnMeta
from eyas.conversations.records import Message
from eyas.providers.models import ModelFacts
from eyas.providers.reasoning import LADDER, Reasoning
from eyas.providers.request import ToolDefinition
from tests.fakes.provider import DONE, delta
from tests.fakes.streams import MODEL, PROTOCOLS, Call, signature, whole
from tests.fakes.strict import CHECKS
from tests.fakes.wire import assistant, body_for, read, user

every = pytest.mark.parametrize("protocol", PROTOCOLS)
signing = pytest.mark.parametrize("protocol", ["responses", "anthropic", "gemini"])
READ = ToolDefinition("read", "Reads a file.", {"type": "object", "properties": {"path": {"type": "string"}}})


def step(call_id, name="read", status="succeeded"):
    return [assistant(ToolCall(call_id, name, {"path": "a"})), user(ToolResult(call_id, name, status, "its text"))]


def loop(protocol):
    """A question, and one tool step as the protocol's own reader stored it."""
    data = whole(protocol, ["Looking."], thinking=["my ", "plan"], calls=[Call("a", "read"), Call("b", "read")])
    results = [ToolResult(call_id, "read", "succeeded", "its text") for call_id in "ab"]
    return [user("hi"), assistant(*read(protocol, [data]).blocks), user(*results)]


def accepted(protocol, *messages, model=MODEL, **fields):
    body = body_for(protocol, *messages, model=model, **fields)
    CHECKS[protocol](body, model)
    return json.dumps(body)


def facts(control="named", limit=64_000, levels=LADDER, **fields):
    return ModelFacts(max_output_tokens=limit, reasoning=Reasoning(levels, control=control, **fields))


def stored(role, *blocks):
    meta = TurnMeta(provider="another")
    return Message(id="", conversation_id="", parent_id=None, seq=0, role=role, blocks=blocks, meta=meta, created_at="")


@every
def test_system_and_tools_arrive(protocol):
    sent = accepted(protocol, system="Be brief.", tools=(READ,))
    assert "Be brief." in sent and json.dumps(READ.schema) in sent and READ.description in sent


@every
def test_broken_turns_make_a_request_that_is_taken(protocol):
    thread = [
        stored("user", Text("one")),
        stored("assistant"),
        stored("user", Text("two")),
        stored("assistant", Thinking("secret plan"), Text(" \n")),
        stored("user", Text("three")),
        stored("assistant", ToolResult("orphan", "read", "succeeded", "x"), ToolCall("unanswered", "read", {})),
        stored("user", Text("four")),
    ]
    sent = accepted(protocol, *alternating(speaking_last(mend(thread, "this"))))
    assert all(word in sent for word in ("one", "two", "three", "four", "interrupted"))
    assert "orphan" not in sent and "secret plan" not in sent


@every
def test_foreign_ids_and_names_are_rewritten_alike_in_every_request(protocol):
    history = [user("hi"), *step("functions.read:0"), *step("functions.read:0"), *step("x" * 90, "files.read all")]
    sent = accepted(protocol, *history)
    assert "functions.read" not in sent and "files.read all" not in sent and sent.count("its text") == 3
    assert accepted(protocol, *history) == sent


def test_mistral_gets_short_ids_and_no_user_right_after_a_result():
    call, result = step("toolu_01ALwQ87pTS7hH1P")
    messages = body_for("mistral", user("hi"), call, user(*result.blocks, "go on"))["messages"]
    assert [message["role"] for message in messages] == ["user", "assistant", "tool", "assistant", "user"]
    assert messages[1]["tool_calls"][0]["id"] == messages[2]["tool_call_id"]
    assert len(messages[2]["tool_call_id"]) == 9 and messages[2]["tool_call_id"].isalnum()


@every
def test_a_model_without_tools_reads_old_calls_as_text(protocol):
    sent = accepted(protocol, user("hi"), *step("call_77"), facts=ModelFacts(supports_tools=False))
    assert "call_77" not in sent and "called read" in sent and "its text" in sent and '"tools"' not in sent


def test_a_failed_tool_is_marked_where_the_protocol_can():
    assert '"is_error": true' in accepted("anthropic", user("hi"), *step("a", status="denied"))
    assert '{"error": "its text"}' in accepted("gemini", user("hi"), *step("a", status="failed"))
    assert '"tool_name": "read"' in accepted("ollama", user("hi"), *step("a"))


@pytest.mark.parametrize(
    ("protocol", "image"),
    [("gemini", Image("image/gif", data="R0lGODlh")), ("anthropic", Image("image/png", data="A" * (5 * 2**20 + 4)))],
)
def test_an_image_that_would_be_refused_becomes_a_note(protocol, image):
    assert "image omitted" in accepted(protocol, user("look", image))


@signing
def test_signed_reasoning_returns_within_the_loop(protocol):
    assert accepted(protocol, *loop(protocol), tools=(READ,)).count(signature(MODEL)) == 1


@signing
def test_signed_reasoning_goes_to_no_other_model_and_no_later_turn(protocol):
    other = accepted(protocol, *loop(protocol), model="fake-large", tools=(READ,))
    later = accepted(protocol, *loop(protocol), assistant("Done."), user("next"), tools=(READ,))
    assert "signed-by" not in other + later and "my plan" not in other + later


def test_anthropic_gets_its_blocks_back_unchanged():
    redacted = b'{"type": "redacted_thinking", "data": "opaque"}'
    data = whole("anthropic", ["x"], thinking=["my ", "plan"], calls=[Call("a", "read")])
    data = data.replace(b'{"type": "text", "text": ""}', redacted).replace(b'"text": "x"', b'"text": ""')
    body = body_for("anthropic", user("hi"), assistant(*read("anthropic", [data]).blocks), step("a")[1])
    thought = {"type": "thinking", "thinking": "my plan", "signature": signature(MODEL)}
    assert body["messages"][1]["content"][:2] == [thought, json.loads(redacted)]


def test_responses_gets_ids_and_phase_back():
    items = body_for("responses", *loop("responses"))["input"][1:5]
    assert [item["id"].partition("_")[0] for item in items] == ["rs", "msg", "fc", "fc"]
    assert items[1]["phase"] == "commentary"


@pytest.mark.parametrize("provider", ["deepseek", "kimi"])
def test_plain_reasoning_returns_in_later_turns_too(provider):
    body = body_for(provider, *loop("chat"), *step("foreign"), assistant("Done."), user("next"), model="another")
    CHECKS["chat"](body, "another", wants_reasoning=True)
    assert body["messages"][1]["reasoning_content"] == "my plan"
    assert "my plan" not in json.dumps(body_for("groq", *loop("chat")))


def test_xiaomi_gets_its_reasoning_in_later_turns_too():
    messages = body_for("xiaomi", *loop("anthropic"), assistant("Done."), user("next"))["messages"]
    assert messages[1]["content"][0]["thinking"] == "my plan"


def test_openrouter_gets_its_details_back_whole():
    parts = [{"text": "my "}, {"text": "plan"}, {"signature": "sig"}]
    events = [delta(reasoning_details=[{"type": "reasoning.text", "index": 0, **part}]) for part in parts]
    call = delta("tool_calls", tool_calls=[{"id": "a", "function": {"name": "read", "arguments": "{}"}}])
    history = [user("hi"), assistant(*read("openrouter", [*events, call, DONE]).blocks), step("a")[1]]
    details = [{"type": "reasoning.text", "index": 0, "text": "my plan", "signature": "sig"}]
    assert body_for("openrouter", *history)["messages"][1]["reasoning_details"] == details
    assert "reasoning_details" not in body_for("openrouter", *history, model="another")["messages"][1]


@every
def test_nothing_is_guessed_for_an_unknown_model(protocol):
    sent = accepted(protocol, temperature=0.25)
    assert not any(word in sent.lower() for word in ("think", "reasoning", "effort", "num_ctx"))
    assert '"temperature": 0.25' in sent
    assert ("max_" in sent) == (protocol == "anthropic")
    assert "temperature" not in accepted(protocol, temperature=0.25, facts=ModelFacts(supports_temperature=False))


@pytest.mark.parametrize(
    ("provider", "control", "level", "fields"),
    [
        ("xai", "named", "low", {"reasoning_effort": "low"}),
        ("kimi", "switch", "high", {"thinking": {"type": "enabled"}}),
        ("kimi", "switch", "none", {"thinking": {"type": "disabled"}}),
        ("openrouter", "adaptive", "max", {"reasoning": {"effort": "max"}}),
        ("openai", "named", "none", {"reasoning": {"effort": "none"}}),
        ("openai", "named", "xhigh", {"reasoning": {"effort": "xhigh"}, "include": ["reasoning.encrypted_content"]}),
        ("anthropic", "adaptive", "max", {"thinking": {"type": "adaptive"}, "output_config": {"effort": "max"}}),
        ("anthropic", "adaptive", "none", {"thinking": {"type": "disabled"}}),
        ("anthropic", "named", "low", {"output_config": {"effort": "low"}}),
        ("anthropic", "budget", "high", {"thinking": {"type": "enabled", "budget_tokens": 24_000}}),
        ("ollama", "switch", "high", {"think": True}),
        ("ollama", "switch", "none", {"think": False}),
        ("ollama", "named", "medium", {"think": "medium"}),
    ],
)
def test_a_level_is_translated(provider, control, level, fields):
    assert body_for(provider, facts=facts(control), effort=level) == body_for(provider, facts=facts(control)) | fields


@pytest.mark.parametrize(
    ("control", "level", "config"),
    [
        ("named", "minimal", {"includeThoughts": True, "thinkingLevel": "MINIMAL"}),
        ("budget", "max", {"includeThoughts": True, "thinkingBudget": 24_576}),
        ("budget", "minimal", {"includeThoughts": True, "thinkingBudget": 1000}),
        ("budget", "none", {"thinkingBudget": 0}),
    ],
)
def test_a_level_is_translated_for_gemini(control, level, config):
    body = body_for("gemini", facts=facts(control, budget=(1000, 24_576)), effort=level)
    assert body["generationConfig"] == {"thinkingConfig": config}


@pytest.mark.parametrize("limit", [None, 4096, 8192, 64_000])
@pytest.mark.parametrize("asked", [None, 50, 1_000_000])
def test_a_budget_leaves_room_for_the_answer(limit, asked):
    budgets = []
    for level in LADDER[1:]:
        body = body_for("anthropic", facts=facts("budget", limit), effort=level, max_tokens=asked, temperature=0.5)
        budgets.append(body["thinking"]["budget_tokens"])
        assert 1024 <= budgets[-1] <= body["max_tokens"] - 1024 and "temperature" not in body
        assert body["max_tokens"] <= (limit or max(8192, asked or 0))
    assert budgets == sorted(budgets) and budgets[0] < budgets[-1]


def test_a_loop_that_another_model_began_goes_on_without_a_budget():
    settings = {"facts": facts("budget"), "effort": "low"}
    assert "thinking" in body_for("anthropic", *loop("anthropic"), *step("c"), **settings)
    assert "thinking" not in body_for("anthropic", *loop("anthropic"), model="another", **settings)


@every
def test_a_small_output_limit_is_raised_only_for_an_explicit_level(protocol):
    def limits(level):
        sent = json.dumps(body_for(protocol, facts=facts(limit=20_000), effort=level, max_tokens=100))
        return [limit for limit in (100, 8192, 20_000) if f": {limit}," in sent or f": {limit}}}" in sent]

    assert [limits(level) for level in (None, "none", "low", "high")] == [[100], [100], [8192], [20_000]]


@pytest.mark.parametrize(
    ("protocol", "control", "wish"),
    [("anthropic", "adaptive", "summarized"), ("responses", "named", '"auto"'), ("gemini", "named", "includeThoughts")],
)
def test_a_summary_is_asked_for_whenever_the_model_thinks(protocol, control, wish):
    def asks(default, level, levels=LADDER):
        model = facts(control, levels=levels, default=default, summary_on_request=True)
        return wish in accepted(protocol, facts=model, effort=level)

    assert asks("medium", None) and asks("none", "high") and asks(None, None, levels=("low", "high"))
    assert not asks("none", None) and not asks("medium", "none")


def test_only_anthropic_itself_gets_cache_marks():
    history = [user("one"), assistant("first"), user("two"), assistant("second"), user("three"), *step("a")]
    body = body_for("anthropic", *history, system="Be brief.")
    marked = [at for at, message in enumerate(body["messages"]) if "cache_control" in message["content"][-1]]
    assert marked == [3, 6] and "cache_control" in body["system"][0]
    assert "cache_control" not in json.dumps(body_for("minimax", *history, system="Be brief."))
