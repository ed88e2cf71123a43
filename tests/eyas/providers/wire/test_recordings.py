"""Real responses, read by our adapters and by each vendor's own SDK. The SDK says what is in them."""

import base64
import json
import random
from dataclasses import dataclass, field
from itertools import pairwise

import httpx2
import pytest

from eyas.conversations.outcome import Usage
from eyas.providers import failures
from tests.fakes.wire import read
from tests.harness import FAKE_KEY, ROOT

FOLDER = ROOT / "../shared/recordings"
FILES = {"anthropic": "anthropic", "gemini": "gemini", "openai-chat": "chat", "openai-responses": "responses"}
NOWHERE = "http://127.0.0.1:9"
HI = [{"role": "user", "content": "hi"}]

if not FOLDER.is_dir():
    pytest.skip(f"There are no recordings at {FOLDER}.", allow_module_level=True)

RECORDINGS = [
    pytest.param(protocol, recording, id=f"{protocol}-{recording['name']}")
    for name, protocol in FILES.items()
    for recording in map(json.loads, (FOLDER / f"{name}.jsonl").read_bytes().splitlines())
]


@dataclass
class Expected:
    text: str = ""
    thinking: str = ""
    calls: list = field(default_factory=list)
    usage: Usage | None = None
    # What has to go back to the provider: signatures and encrypted reasoning.
    seals: list = field(default_factory=list)
    at_limit: bool = False
    status: int = 200
    error: str | None = None


def playing(recording):
    headers = {"content-type": recording["content_type"]}
    response = httpx2.Response(recording["status"], headers=headers, content=recording["body"].encode())
    return httpx2.Client(transport=httpx2.MockTransport(lambda request: response), trust_env=False)


def openai_usage(prompt, output, prompt_details, output_details):
    cached, written = (getattr(prompt_details, name, 0) or 0 for name in ("cached_tokens", "cache_write_tokens"))
    reasoning = getattr(output_details, "reasoning_tokens", 0) or 0
    return Usage(prompt - cached - written, output, cached, written, reasoning) if prompt or output else None


def by_openai(read_stream):
    def expect(http, expected):
        import openai

        try:
            read_stream(openai.OpenAI(api_key=FAKE_KEY, base_url=NOWHERE, http_client=http, max_retries=0), expected)
        except openai.APIError as error:
            expected.status, expected.error = getattr(error, "status_code", 200), error.body["message"]

    return expect


@by_openai
def chat(client, expected):
    from openai.types import CompletionUsage

    calls = {}
    for chunk in client.chat.completions.create(model="m", messages=HI, stream=True):
        groq = (getattr(chunk, "x_groq", None) or {}).get("usage")
        if usage := chunk.usage or (groq and CompletionUsage.model_validate(groq)):
            details = usage.prompt_tokens_details, usage.completion_tokens_details
            expected.usage = openai_usage(usage.prompt_tokens, usage.completion_tokens, *details)
        for choice in chunk.choices or ():
            delta = choice.delta
            expected.at_limit |= choice.finish_reason == "length"
            thought = getattr(delta, "reasoning_content", None) or getattr(delta, "reasoning", None)
            details = getattr(delta, "reasoning_details", None) or ()
            expected.thinking += thought or "".join(detail.get("text") or "" for detail in details)
            if isinstance(delta.content, list):
                for part in delta.content:
                    expected.text += part.get("text", "")
                    expected.thinking += "".join(piece["text"] for piece in part.get("thinking", ()))
            else:
                expected.text += delta.content or ""
            for call in delta.tool_calls or ():
                calls.setdefault(call.index, [call.id, call.function.name, ""])[2] += call.function.arguments or ""
    expected.calls = [(call_id, name, json.loads(arguments)) for call_id, name, arguments in calls.values()]


@by_openai
def responses(client, expected):
    for event in client.responses.create(model="m", input="hi", stream=True):
        if event.type == "response.output_item.done" and event.item.type == "reasoning":
            expected.seals += filter(None, [event.item.encrypted_content])
    # From the final object, which our reader does not take its content from.
    response, usage = event.response, event.response.usage
    expected.text, expected.at_limit = response.output_text, response.status == "incomplete"
    details = usage.input_tokens_details, usage.output_tokens_details
    expected.usage = openai_usage(usage.input_tokens, usage.output_tokens, *details)
    for item in response.output:
        if item.type == "function_call":
            expected.calls.append((item.call_id, item.name, json.loads(item.arguments)))
        elif item.type == "reasoning":
            expected.thinking += "\n\n".join(part.text for part in item.summary or item.content or ())


def anthropic(http, expected):
    import anthropic

    client = anthropic.Anthropic(api_key=FAKE_KEY, base_url=NOWHERE, http_client=http, max_retries=0)
    try:
        with client.beta.messages.stream(model="m", max_tokens=10, messages=HI) as stream:
            message = stream.get_final_message()
    except anthropic.APIStatusError as error:
        expected.status, expected.error = error.status_code, error.body["error"]["message"]
        return
    for block in message.content:
        if block.type == "text":
            expected.text += block.text
        elif block.type == "thinking":
            expected.thinking += block.thinking
            expected.seals.append(block.signature)
        elif block.type == "redacted_thinking":
            expected.seals.append(block.data)
        elif block.type == "tool_use":
            expected.calls.append((block.id, block.name, block.input))
    usage, expected.at_limit = message.usage, message.stop_reason == "max_tokens"
    cache = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0
    thought = getattr(usage.output_tokens_details, "thinking_tokens", 0)
    expected.usage = Usage(usage.input_tokens, usage.output_tokens, *cache, thought)


def gemini(http, expected):
    from google import genai

    options = genai.types.HttpOptions(base_url=NOWHERE, httpx_client=http, async_client_args={"verify": False})
    client = genai.Client(api_key=FAKE_KEY, vertexai=False, http_options=options)
    try:
        chunks = list(client.models.generate_content_stream(model="m", contents="hi"))
    except genai.errors.APIError as error:
        expected.status, expected.error = error.code, error.message
        return
    for chunk in chunks:
        expected.at_limit |= chunk.candidates[0].finish_reason == "MAX_TOKENS"
        for part in chunk.parts or ():
            if call := part.function_call:
                expected.calls.append((call.id, call.name, call.args))
                expected.seals += [base64.b64encode(part.thought_signature).decode()] if part.thought_signature else []
            elif part.thought:
                expected.thinking += part.text or ""
            else:
                expected.text += part.text or ""
    usage = chunks[-1].usage_metadata
    cached, thoughts = usage.cached_content_token_count or 0, usage.thoughts_token_count or 0
    output = (usage.candidates_token_count or 0) + thoughts
    # From the total, so that no kind of input can go uncounted.
    expected.usage = Usage(usage.total_token_count - output - cached, output, cached, 0, thoughts)


ORACLES = {"chat": chat, "responses": responses, "anthropic": anthropic, "gemini": gemini}


def split(body, seed, longest):
    chance, cuts = random.Random(seed), [0]
    while cuts[-1] < len(body):
        cuts.append(cuts[-1] + chance.randint(1, longest))
    return [body[start:end] for start, end in pairwise(cuts)]


def test_every_recording_is_here():
    assert len(RECORDINGS) == 114


@pytest.mark.parametrize(("protocol", "recording"), RECORDINGS)
def test_a_recording_reads_as_the_vendors_sdk_reads_it(protocol, recording, monkeypatch):
    # Ids that we make up would differ between two readings.
    monkeypatch.setattr("secrets.token_hex", lambda size: "made_up")
    expected, body = Expected(), recording["body"].encode()
    ORACLES[protocol](playing(recording), expected)

    if expected.status != 200:
        error = failures.from_response(recording["status"], {}, body)
        assert error.detail.startswith(f"HTTP {expected.status}: {expected.error}")
        assert error.kind == {400: "rejected", 404: "rejected", 429: "rate_limit"}[expected.status]
        return

    heard = read(protocol, [body])
    assert (heard.text, heard.thinking) == (expected.text, expected.thinking)
    assert [(call.id, call.name, call.input) for call in heard.calls] == [
        (call_id or "call_made_up", name, arguments) for call_id, name, arguments in expected.calls
    ]
    replays = json.dumps([getattr(block, "replay", None) for block in heard.blocks])
    assert [seal for seal in expected.seals if f'"{seal}"' not in replays] == []
    if expected.error:
        assert expected.error in heard.error[2]
    else:
        assert heard.usage == expected.usage
        assert heard.stop_reason == (
            "max_tokens" if expected.at_limit else "tool_use" if expected.calls else "end_turn"
        )
    for longest in (9, 200, 5000):
        assert read(protocol, split(body, recording["name"], longest)) == heard
