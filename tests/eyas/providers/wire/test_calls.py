"""Whole calls over loopback: how each protocol fails, stops and recovers."""

import json
import socket

import pytest
import trio

from eyas.conversations.blocks import ToolResult
from eyas.conversations.outcome import Usage
from eyas.providers.call import MAX_AMENDMENTS
from eyas.providers.models import ModelFacts
from eyas.providers.reasoning import Reasoning
from tests.fakes import streams
from tests.fakes.provider import CUT, Gate, Response, json_response
from tests.fakes.streams import ANSWERS, MODEL, PROTOCOLS, Call, answer, refusal, streamed
from tests.fakes.wire import ask, assistant, read, user
from tests.harness import FAKE_KEY

every = pytest.mark.parametrize("protocol", PROTOCOLS)
PAGE = b"<!DOCTYPE html>\n<html>\n\n<body>Bad gateway</body></html>\n"
TOO_LONG = {
    "chat": "This model's maximum context length is 8192 tokens.",
    "responses": "Your input exceeds the context window of this model.",
    "anthropic": "prompt is too long: 208310 tokens > 200000 maximum",
    "gemini": "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575).",
    "ollama": "the input length exceeds the context length",
}


def beginning(protocol):
    events = ANSWERS[protocol](["Hel", "lo"])
    return events[: next(at for at, data in enumerate(events) if b'"lo"' in data)]


@every
async def test_a_wrong_key_is_named_and_never_quoted(provider, protocol):
    status, message = (400, "API key not valid") if protocol == "gemini" else (401, "Unauthorized")
    provider.script(refusal(protocol, status, f"{message}: {FAKE_KEY}"))
    heard = await ask(protocol, provider.url)
    assert heard.error == ("auth", "provider_auth", f"HTTP {status}: {message}: [key]")
    assert FAKE_KEY not in provider.requests[0].path


@every
async def test_an_unreachable_host(protocol):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        heard = await ask(protocol, f"http://127.0.0.1:{deaf.getsockname()[1]}")
    assert heard.error[:2] == ("network", "unreachable")


@every
@pytest.mark.parametrize(("status", "code"), [(502, "provider_unavailable"), (200, "not_an_api")])
async def test_a_web_page(provider, protocol, status, code):
    provider.script(Response([PAGE], status, {"content-type": "text/html"}))
    heard = await ask(protocol, provider.url)
    assert (heard.text, heard.error[1]) == ("", code) and "Bad gateway" in heard.error[2]


@every
@pytest.mark.parametrize(("last", "kind"), [(CUT, "network"), (b"", "incomplete")])
async def test_a_cut_stream_keeps_the_partial_answer(provider, protocol, last, kind):
    provider.script(streamed(protocol, [*beginning(protocol), last]))
    heard = await ask(protocol, provider.url)
    assert (heard.text, heard.error[0]) == ("Hel", kind)


@every
async def test_a_lasting_overflow_ends_in_a_clear_error(provider, protocol):
    streams.speak(provider, protocol, lambda request: refusal(protocol, 400, TOO_LONG[protocol]))
    heard = await ask(protocol, provider.url)
    assert heard.error[:2] == ("rejected", "context_overflow")
    assert sum("stream" in body or "contents" in body for body in provider.calls) <= 1 + MAX_AMENDMENTS


@every
async def test_a_rate_limit_is_left_to_the_caller(provider, protocol):
    provider.script(refusal(protocol, 429, "Slow down", retry_after="86400"))
    assert (await ask(protocol, provider.url)).error[:2] == ("rate_limit", "rate_limited")
    assert len(provider.requests) == 1


@every
async def test_cancelling_hangs_up(provider, protocol):
    provider.script(streamed(protocol, [*beginning(protocol), gate := Gate()]))
    async with trio.open_nursery() as nursery:
        nursery.start_soon(ask, protocol, provider.url)
        await trio.to_thread.run_sync(gate.wait_until_reached)
        nursery.cancel_scope.cancel()
    gate.wait_for_hang_up()


@every
async def test_the_sixteenth_stop_sequence_takes_effect(provider, protocol):
    stops = (*(f"never {number}" for number in range(15)), "\n\n")
    provider.script(answer(protocol, ["one\n", "two\n", "\nthree"], thinking=["a\n\nb"], calls=[Call("a", "read")]))
    heard = await ask(protocol, provider.url, stop_sequences=stops)
    assert (heard.thinking, heard.text, heard.calls) == ("a\n\nb", "one\ntwo", [])
    assert (heard.stop_reason, heard.usage) == ("stop_sequence", Usage(11, 7))


async def test_a_model_that_writes_on_past_a_stop_sequence_is_hung_up_on(provider, monkeypatch):
    monkeypatch.setattr("eyas.providers.call.USAGE_TIMEOUT", 0.01)
    provider.script(streamed("chat", [*beginning("chat"), gate := Gate()]))
    heard = await ask("chat", provider.url, stop_sequences=("l",))
    assert (heard.text, heard.stop_reason) == ("He", "stop_sequence")
    gate.wait_for_hang_up()


async def test_the_start_of_a_stop_sequence_is_not_lost_at_the_end(provider):
    provider.say("The EN")
    heard = await ask("chat", provider.url, stop_sequences=("END",))
    assert (heard.text, heard.stop_reason) == ("The EN", "end_turn")


@pytest.mark.parametrize(
    ("protocol", "message"),
    [
        ("anthropic", "messages.1.content.0: Invalid `signature` in `thinking` block"),
        ("responses", "The encrypted content for item rs_1 could not be verified."),
        ("gemini", "Corrupted thought signature."),
    ],
)
async def test_a_refused_signature_is_left_out_on_a_second_try(provider, protocol, message):
    said = read(protocol, ANSWERS[protocol]([], thinking=["plan"], calls=[Call("a", "read")])).blocks
    provider.script(refusal(protocol, 400, message), answer(protocol, ["Fine"]))
    heard = await ask(protocol, provider.url, user("hi"), assistant(*said), user(ToolResult("a", "read", "failed", "")))
    assert heard.text == "Fine"
    assert [streams.signature(MODEL) in json.dumps(body) for body in provider.calls] == [True, False]


async def test_an_account_that_may_not_have_summaries_still_gets_answers(provider):
    message = "Your organization must be verified to generate reasoning summaries."
    provider.script(refusal("responses", 400, message), answer("responses", ["Fine"]))
    facts = ModelFacts(reasoning=Reasoning(("low",), summary_on_request=True))
    assert (await ask("responses", provider.url, facts=facts, effort="low")).text == "Fine"
    assert provider.calls[1]["reasoning"] == {"effort": "low"}


async def test_any_other_refusal_is_final(provider):
    provider.script(refusal("anthropic", 400, "Bad signature, though there is none"))
    assert (await ask("anthropic", provider.url)).error[1] == "provider_rejected"
    assert len(provider.calls) == 1


class FakeOllama:
    """Counts a token for each word, and loads a model with the window asked for, or its default."""

    def __init__(self, fake, default, trained=131_072):
        self.default, self.trained, self.running, self.windows = default, trained, None, []
        fake.answer, fake.listing = self._post, self._processes

    def _processes(self, request):
        return json_response({"models": [{"name": MODEL, "context_length": self.running}] if self.running else []})

    def _post(self, request):
        window = request.body.get("options", {}).get("num_ctx")
        self.running = min(window or self.default, self.trained)
        if request.path == "/api/generate":
            return json_response({"done": True, "done_reason": "load"})
        assert request.body["truncate"] is False and request.body["shift"] is False
        self.windows.append(window)
        if len(request.body["messages"][0]["content"].split()) > self.running:
            return refusal("ollama", 400, TOO_LONG["ollama"])
        return answer("ollama", ["Fits"])


@pytest.mark.parametrize(
    ("default", "prompt", "windows"),
    [
        (4096, "hi", [None]),
        (4096, "ab " * 10_000, [16_384]),
        (32_768, "ab " * 10_000, [32_768]),
        (2048, "a " * 2500, [None, 4096]),
        (4096, "a " * 8500, [8192, 16_384]),
    ],
    ids=["small", "widened", "never shrunk", "small default", "underestimated"],
)
async def test_ollama_gets_a_window_that_fits(provider, default, prompt, windows):
    server = FakeOllama(provider, default)
    assert (await ask("ollama", provider.origin, user(prompt))).text == "Fits"
    assert server.windows == windows


@pytest.mark.parametrize(("known", "windows"), [(4096, [4096]), (None, [16_384])])
async def test_ollama_says_when_no_window_fits(provider, known, windows):
    server = FakeOllama(provider, 4096, trained=4096)
    heard = await ask("ollama", provider.origin, user("ab " * 10_000), facts=ModelFacts(context_window=known))
    assert (heard.error[1], server.windows) == ("context_overflow", windows)


async def test_a_cloud_model_gets_no_window(provider):
    server = FakeOllama(provider, 131_072)
    await ask("ollama", provider.origin, user("ab " * 10_000), facts=ModelFacts(remote=True))
    assert (server.windows, len(provider.requests)) == ([None], 1)
