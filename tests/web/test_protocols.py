"""One conversation over all five protocols, against fakes that refuse what the real services refuse."""

import base64
import json
from contextlib import ExitStack

import httpx2
import pytest

from eyas.conversations.blocks import Image, ToolCall, ToolResult
from eyas.providers.wire import adapter_for
from tests.fakes.provider import FakeProvider
from tests.fakes.streams import PROTOCOLS, PROVIDER_IDS, Call
from tests.fakes.strict import Strict
from tests.fakes.wire import assistant, endpoint, model_request, user

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
# Kimi numbers its calls like this, from zero in each answer, and wants its reasoning back.
FOREIGN_ID = "functions.read:0"
PROVIDERS = PROVIDER_IDS | {"chat": "kimi"}


def strict(fake, protocol):
    return Strict(fake, protocol, **({"wants_reasoning": True} if protocol == "chat" else {}))


def test_one_conversation_moves_through_every_protocol_and_back(daemon):
    api = daemon.api
    with ExitStack() as stack:
        services = {protocol: strict(stack.enter_context(FakeProvider()), protocol) for protocol in PROTOCOLS}
        for protocol, service in services.items():
            api.use(service.fake, PROVIDERS[protocol], service.url)
        conversation = api.new_conversation()
        upload = api.post(
            f"/conversations/{conversation}/attachments", files={"file": ("a.png", base64.b64decode(PIXEL))}
        )
        attachments = [upload.json()["id"]]

        # Each provider in turn: one model twice, so that it meets its own reasoning, and then its sibling.
        there = [(protocol, model) for protocol in PROTOCOLS for model in ("fake-small", "fake-small", "fake-large")]
        route = there + [(protocol, "fake-small") for protocol in reversed(PROTOCOLS)]
        for number, (protocol, model) in enumerate(route):
            service, asked = services[protocol], f"question {number}."
            call = Call(FOREIGN_ID if protocol == "chat" else f"call_{number}", "read", f'{{"path": "file{number}."}}')
            service.answers.append({"thinking": [f"thought of {protocol}"], "calls": [call]})
            turn = api.turn(conversation, asked, provider=PROVIDERS[protocol], model=model, attachmentIds=attachments)
            attachments = []

            assert service.refusals == []
            assert (turn.text, turn.meta["outcome"]) == (f"From {protocol}\n\nFrom {protocol}", "completed")
            assert (turn.meta["provider"], turn.meta["usage"]["outputTokens"]) == (PROVIDERS[protocol], 14)
            assert turn.of("tool")[-1]["status"] == "denied"
            sent = json.dumps(service.accepted[-1])
            assert sent.count(PIXEL) == 1 and FOREIGN_ID not in sent
            assert all(f"question {earlier}." in sent and f"file{earlier}." in sent for earlier in range(number))
            assert not any(f"thought of {other}" in sent for other in PROTOCOLS if other != protocol)

    for protocol in ("responses", "anthropic", "gemini"):
        # It goes back within its own tool loop, and in no later turn.
        assert ["signed-by" in json.dumps(body) for body in services[protocol].accepted[:6]] == [False, True] * 3
    assert len(api.conversation(conversation)["messages"]) == 2 * len(route)


@pytest.mark.parametrize(
    ("protocol", "right", "wrong", "complaint"),
    [
        ("chat", ',"reasoning_content":" "', "", "reasoning_content"),
        ("chat", '"tool_call_id":"call_1"', '"tool_call_id":"other"', "preceding call"),
        ("chat", "call_1", "x" * 41, "too long"),
        ("chat", "data:image/png;base64,", "", "Invalid image"),
        ("responses", '"stream"', '"stop":["x"],"stream"', "Unknown parameter"),
        ("responses", "input_text", "text", "Invalid value"),
        ("responses", '"type":"function_call",', '"type":"function_call","id":"fc_1",', "required 'reasoning'"),
        ("responses", '"input":[', '"input":[{"type":"reasoning","encrypted_content":"x"},', "not verified"),
        ("responses", '"call_id":"call_1","output"', '"call_id":"other","output"', "No tool call"),
        ("anthropic", "call_1", FOREIGN_ID, "should match pattern"),
        ("anthropic", "call_2", "call_1", "unique"),
        ("anthropic", '"max_tokens":8192,', "", "max_tokens"),
        ("anthropic", '"look"', '" "', "non-whitespace"),
        ("anthropic", '"tool_use_id":"call_1"', '"tool_use_id":"other"', "without tool_result"),
        ("anthropic", '{"type":"tool_use"', '{"type":"thinking","signature":"x"},{"type":"tool_use"', "signature"),
        ("gemini", "skip_thought_signature_validator", "signed-by-another", "thought signature"),
        ("gemini", '"role":"model"', '"role":"assistant"', "valid role"),
        ("gemini", '{"error":"No."}', '"No."', "must be an object"),
        ("ollama", '"arguments":{}', '"arguments":"{}"', "must be an object"),
        ("ollama", '"stream"', '"think":true,"stream"', "does not support thinking"),
        ("ollama", PIXEL, f"data:image/png;base64,{PIXEL}", "base64"),
    ],
)
def test_the_fakes_do_refuse(provider, protocol, right, wrong, complaint):
    history = [user("look", Image("image/png", data=PIXEL))]
    for call_id in ("call_1", "call_2"):
        history += [assistant(ToolCall(call_id, "read", {})), user(ToolResult(call_id, "read", "denied", "No."))]
    adapter = adapter_for(endpoint(PROVIDERS[protocol], strict(provider, protocol).url))
    request = adapter.request(model_request(*history))
    with httpx2.Client(headers=request.headers, trust_env=False, verify=False) as client:
        assert client.post(request.url, content=request.body).status_code == 200
        refused = client.post(request.url, content=request.body.replace(right.encode(), wrong.encode()))
    assert refused.status_code == 400 and complaint in refused.text
