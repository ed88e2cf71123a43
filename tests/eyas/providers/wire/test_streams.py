"""Faults of a stream that other products have shipped, for each protocol that can have them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eyas.conversations.blocks import Text
from eyas.conversations.outcome import Cost, Usage
from eyas.providers.wire.stops import StopSequences
from tests.fakes.provider import DONE, delta, event, usage
from tests.fakes.streams import ANSWERS, PROTOCOLS, Call, error_event, named_event, whole
from tests.fakes.wire import read

every = pytest.mark.parametrize("protocol", PROTOCOLS)
with_sse = pytest.mark.parametrize("protocol", PROTOCOLS[:4])
with_fragments = pytest.mark.parametrize("protocol", ["chat", "responses", "anthropic"])
CUT_OFF = '{"path":"a","text":"x'


def bytewise(data):
    return [data[at : at + 1] for at in range(len(data))]


def up_to(protocol, text, **options):
    """The events of an answer, as far as the first that holds the text."""
    events = ANSWERS[protocol](**options)
    return events[: next(at for at, data in enumerate(events) if text.encode() in data) + 1]


@every
def test_a_whole_answer(protocol):
    calls = [Call("a", "read", '{"path": "x"}'), Call("b", "write", '{"n": [1, 2]}')]
    heard = read(protocol, ANSWERS[protocol](["Let me", " see."], thinking=["Hm", "m."], calls=calls))
    assert (heard.thinking, heard.text, heard.stop_reason) == ("Hmm.", "Let me see.", "tool_use")
    assert [(c.id, c.name, c.input) for c in heard.calls] == [
        ("a", "read", {"path": "x"}),
        ("b", "write", {"n": [1, 2]}),
    ]
    assert heard.usage == Usage(11, 7)


@pytest.mark.parametrize("index", [{}, {"index": 0}])
def test_calls_with_no_index_or_the_same_one_stay_apart(index):
    calls = [{**index, "id": name, "function": {"name": "read", "arguments": f'{{"p":"{name}"}}'}} for name in "ab"]
    heard = read("chat", [*(delta(tool_calls=[call]) for call in calls), delta("stop"), DONE])
    assert [(call.id, call.input) for call in heard.calls] == [("a", {"p": "a"}), ("b", {"p": "b"})]
    assert heard.stop_reason == "tool_use"


@pytest.mark.parametrize("protocol", ["responses", "anthropic", "ollama"])
def test_a_reused_index_does_not_join_calls(protocol):
    data = whole(protocol, [], calls=[Call("a", "read", '{"p": 1}'), Call("b", "read", '{"p": 2}')])
    assert b'index": 1' in data
    heard = read(protocol, [data.replace(b'index": 1', b'index": 0')])
    assert [(call.id, call.input) for call in heard.calls] == [("a", {"p": 1}), ("b", {"p": 2})]


@every
@pytest.mark.parametrize("call_id", [None, "", "same"])
def test_calls_with_no_id_or_the_same_one_get_their_own(protocol, call_id):
    calls = [Call(call_id, "read", '{"path": "first"}'), Call(call_id, "read", '{"path": "second"}')]
    first, second = read(protocol, [whole(protocol, [], calls=calls)]).calls
    assert first.id and second.id and first.id != second.id
    assert (first.input, second.input) == ({"path": "first"}, {"path": "second"})


@every
def test_usage_that_is_not_reported_is_not_zero(protocol):
    heard = read(protocol, [whole(protocol, ["Hi"], usage=None)])
    assert (heard.text, heard.usage, heard.stop_reason) == ("Hi", None, "end_turn")


@pytest.mark.parametrize("protocol", ["anthropic", "gemini"])
def test_usage_is_kept_from_an_answer_that_never_ends(protocol):
    assert read(protocol, up_to(protocol, "Hel", pieces=["Hel", "lo"])).usage == Usage(11, 1)


def test_usage_has_one_meaning():
    details = {"prompt_tokens_details": {"cached_tokens": 60, "cache_write_tokens": 30}}
    counted = usage(100, 26, **details, completion_tokens_details={"reasoning_tokens": 20}, cost=0.5)
    assert read("openrouter", [counted, DONE]).usage == Usage(10, 26, 60, 30, 20)
    assert read("openrouter", [counted, DONE]).cost == Cost(0.5, "reported")
    assert read("xai", [counted, DONE]).usage == Usage(10, 46, 60, 30, 20)
    counts = {
        "promptTokenCount": 100,
        "cachedContentTokenCount": 60,
        "candidatesTokenCount": 6,
        "thoughtsTokenCount": 20,
    }
    assert read("gemini", [event({"usageMetadata": counts})]).usage == Usage(40, 26, 60, 0, 20)


@every
def test_an_error_under_status_200_fails_and_keeps_the_text(protocol):
    heard = read(protocol, [*up_to(protocol, "Hel", pieces=["Hel"]), error_event(protocol, "busy"), DONE])
    assert (heard.text, heard.error[2]) == ("Hel", "busy")
    assert heard.error[0] == ("other" if protocol == "ollama" else "overloaded")


def test_a_failed_response_keeps_its_usage():
    failed = {"error": {"code": "rate_limit_exceeded", "message": "slow"}, "usage": {"input_tokens": 5}}
    heard = read("responses", [named_event("response.failed", response=failed)])
    assert (heard.error, heard.usage) == (("rate_limit", "rate_limited", "slow"), Usage(5))


@with_sse
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_keep_alives_and_loose_framing(protocol, line_end):
    noise = b': ping\n\nevent: keepalive\ndata: alive\n\nevent: novel\ndata: {"type": "novel",\ndata: "n": 1}\n\n'
    data = noise + noise.join(ANSWERS[protocol](["Hel", "lo"]))
    data = data.replace(b"data: ", b"data:").replace(b"\r\n", b"\n").replace(b"\n", line_end)
    for reads in ([data], bytewise(data)):
        heard = read(protocol, reads)
        assert (heard.text, heard.stop_reason) == ("Hello", "end_turn")


@every
def test_characters_split_between_reads(protocol):
    text = "é猫🙂\u2028\x85"
    heard = read(protocol, bytewise(whole(protocol, [text], thinking=[text])))
    assert (heard.text, heard.thinking, heard.error) == (text, text, None)


@pytest.mark.parametrize("protocol", ["chat", "ollama"])
def test_think_tags_count_only_at_the_start(protocol):
    heard = read(protocol, ANSWERS[protocol](["<th", "ink>plan</thi", "nk>Hi"]))
    assert (heard.thinking, heard.text) == ("plan", "Hi")
    quoted = read(protocol, ANSWERS[protocol](["Use `", "<think>", "x</think>`"]))
    assert (quoted.thinking, quoted.text) == ("", "Use `<think>x</think>`")
    assert read(protocol, ANSWERS[protocol](["<th"])).text == "<th"


@pytest.mark.parametrize("fields", [["reasoning"], ["reasoning_content"], ["reasoning", "reasoning_content"]])
def test_reasoning_under_either_name_is_shown_once(fields):
    heard = read("chat", [delta(**dict.fromkeys(fields, "plan")), delta("stop", content="Hi"), DONE])
    assert (heard.thinking, heard.text) == ("plan", "Hi")


@every
def test_empty_arguments_are_an_empty_object(protocol):
    (call,) = read(protocol, [whole(protocol, [], calls=[Call("a", "now", "")])]).calls
    assert (call.input, call.malformed) == ({}, None)


@every
def test_a_call_at_the_output_limit_is_dropped(protocol):
    call = Call("a", "write", "{}" if protocol in ("gemini", "ollama") else CUT_OFF)
    heard = read(protocol, [whole(protocol, ["Hi"], calls=[call], at_limit=True)])
    assert (heard.text, heard.calls, heard.stop_reason) == ("Hi", [], "max_tokens")


@with_fragments
def test_cut_off_arguments_are_not_mended(protocol):
    (call,) = read(protocol, [whole(protocol, [], calls=[Call("a", "write", CUT_OFF)])]).calls
    assert (call.input, call.malformed) == ({}, CUT_OFF)


@every
def test_a_stream_that_ends_early_is_incomplete_wherever_it_ends(protocol):
    events = ANSWERS[protocol](["Hel", "lo"], calls=[Call("a", "write", '{"path": "a"}')], usage=None)
    # For Chat Completions the finish reason is an ending, as some servers send no "[DONE]".
    data = b"".join(events[:-1] if protocol == "chat" else events).rstrip()
    for end in range(0, len(data) - 1, 5):
        heard = read(protocol, [data[:end]])
        assert (heard.error[:2], heard.calls) == (("incomplete", "stream_cut"), [])
        assert "Hello".startswith(heard.text)
    assert heard.text == "Hello"


@pytest.mark.parametrize(
    ("protocol", "usual", "declining"),
    [
        ("chat", b'"stop"', b'"content_filter"'),
        ("chat", b'"content": "No"', b'"refusal": "No"'),
        ("responses", b"output_text.delta", b"refusal.delta"),
        ("responses", b'"incomplete_details": null', b'"incomplete_details": {"reason": "content_filter"}'),
        ("anthropic", b"end_turn", b"refusal"),
        ("gemini", b"STOP", b"SAFETY"),
        ("gemini", b"STOP", b"IMAGE_PROHIBITED_CONTENT"),
    ],
)
def test_a_declined_answer_keeps_its_words(protocol, usual, declining):
    heard = read(protocol, [whole(protocol, ["No"]).replace(usual, declining)])
    assert (heard.text, heard.stop_reason) == ("No", "declined")


def test_gemini_blocks_a_prompt_or_botches_a_call():
    assert read("gemini", [event({"promptFeedback": {"blockReason": "OTHER"}})]).stop_reason == "declined"
    botched = read("gemini", [whole("gemini", ["Hi"]).replace(b"STOP", b"MALFORMED_FUNCTION_CALL")])
    assert botched.text == "Hi" and "MALFORMED_FUNCTION_CALL" in botched.error[2]


def test_a_responses_server_that_sends_no_deltas():
    events = [data for data in ANSWERS["responses"](["Hel", "lo"]) if b"output_text.delta" not in data]
    assert read("responses", events).text == "Hello"


@every
def test_an_unreadable_event_fails_and_keeps_the_text(protocol):
    broken = b"{broken\n" if protocol == "ollama" else b"data: {broken\n\n"
    heard = read(protocol, [b"".join(up_to(protocol, "Hel", pieces=["Hel"])) + broken])
    assert (heard.text, heard.error[1]) == ("Hel", "bad_stream")


@every
def test_an_error_as_plain_json_under_status_200(protocol):
    error = "no such model" if protocol == "ollama" else {"message": "no such model"}
    assert read(protocol, [json.dumps({"error": error}).encode()]).error[2] == "no such model"


@given(st.lists(st.text("abc", max_size=5)), st.lists(st.text("abc", min_size=1, max_size=4), max_size=16))
def test_stop_sequences_cut_the_same_however_the_text_is_split(pieces, sequences):
    stops, text = StopSequences(sequences), "".join(pieces)
    passed = [event for piece in pieces for event in stops.filter([Text(piece)])] + stops.flush()
    ends = [(end, end - len(stop)) for end in range(len(text) + 1) for stop in sequences if text[:end].endswith(stop)]
    assert "".join(event.text for event in passed) == (text[: min(ends)[1]] if ends else text)
    assert stops.reached == bool(ends)
