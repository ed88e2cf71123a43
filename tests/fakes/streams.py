"""Whole answers and model lists in each wire protocol, shaped as the real services send them.

`ANSWERS[protocol](pieces)` gives an answer's events, each as bytes, and `whole` joins them. `speak` makes a
FakeProvider answer and list its models in a protocol.
"""

import json
from dataclasses import dataclass

from tests.fakes.provider import DONE, Response, event, json_response

PROTOCOLS = ("chat", "responses", "anthropic", "gemini", "ollama")
# A built-in provider that speaks each.
PROVIDER_IDS = {
    "chat": "vllm",
    "responses": "openai",
    "anthropic": "anthropic",
    "gemini": "gemini",
    "ollama": "ollama",
}
MODEL = "fake-small"
WINDOW, OUTPUT_LIMIT = 200_000, 64_000
_CREATED = 1_790_000_000


@dataclass
class Call:
    id: str | None
    name: str
    arguments: str = "{}"

    @property
    def fragments(self):
        return [self.arguments[at : at + 7] for at in range(0, len(self.arguments), 7)]


def signature(model):
    return f"signed-by-{model}"


def named_event(kind, **fields):
    return f"event: {kind}\n".encode() + event({"type": kind, **fields})


def chat(pieces, *, thinking=(), calls=(), usage=(11, 7), at_limit=False, model=MODEL):
    head = {"id": "chatcmpl-C9xT4bq7Zk2Lw", "object": "chat.completion.chunk", "created": _CREATED, "model": model}

    def chunk(finish=None, **delta):
        choice = {"index": 0, "delta": delta, "logprobs": None, "finish_reason": finish}
        return event({**head, "system_fingerprint": "fp_07871e2ad8", "choices": [choice], "usage": None})

    events = [chunk(role="assistant", content="")]
    events += [chunk(reasoning_content=piece) for piece in thinking]
    events += [chunk(content=piece) for piece in pieces]
    for index, call in enumerate(calls):
        function = {"name": call.name, "arguments": ""}
        events.append(chunk(tool_calls=[{"index": index, "id": call.id, "type": "function", "function": function}]))
        events += [chunk(tool_calls=[{"index": index, "function": {"arguments": part}}]) for part in call.fragments]
    events.append(chunk("length" if at_limit else "tool_calls" if calls else "stop"))
    if usage:
        counts = {"prompt_tokens": usage[0], "completion_tokens": usage[1], "total_tokens": sum(usage)}
        events.append(event({**head, "choices": [], "usage": counts}))
    return [*events, DONE]


def responses(pieces, *, thinking=(), calls=(), usage=(11, 7), at_limit=False, model=MODEL):
    events, output = [], []
    response = {"id": "resp_68c42d0fb418819dbfa5", "object": "response", "created_at": _CREATED, "model": model}

    def send(kind, **fields):
        events.append(named_event(f"response.{kind}", sequence_number=len(events), **fields))

    def item(start, kind, deltas, end, part=None, **place):
        at = {"item_id": start["id"], "output_index": len(output), **place}
        send("output_item.added", output_index=len(output), item=start)
        if part:
            send(f"{part[0]}.added", **at, part=part[1])
        for piece in deltas:
            send(f"{kind}.delta", **at, delta=piece)
        send(f"{kind}.done", **at, **{"text" if part else "arguments": "".join(deltas)})
        send("output_item.done", output_index=len(output), item=start | end)
        output.append(start | end)

    send("created", response={**response, "status": "in_progress", "output": []})
    if thinking:
        part = {"type": "summary_text", "text": ""}
        end = {"summary": [part | {"text": "".join(thinking)}], "encrypted_content": signature(model)}
        start = {"type": "reasoning", "id": "rs_68c42d1d0878", "summary": [], "encrypted_content": "partial"}
        item(start, "reasoning_summary_text", thinking, end, ("reasoning_summary_part", part), summary_index=0)
    if pieces:
        part = {"type": "output_text", "text": "", "annotations": []}
        start = {"type": "message", "id": "msg_68c42d26866c819da8d5", "role": "assistant", "content": []}
        end = {"status": "completed", "content": [part | {"text": "".join(pieces)}]}
        end["phase"] = "commentary" if calls else "final_answer"
        item(start, "output_text", pieces, end, ("content_part", part), content_index=0)
    for index, call in enumerate(calls):
        start = {"type": "function_call", "id": f"fc_{index}", "call_id": call.id, "name": call.name, "arguments": ""}
        item(start, "function_call_arguments", call.fragments, {"arguments": call.arguments})
    status = "incomplete" if at_limit else "completed"
    response |= {"status": status, "output": output, "error": None}
    response["incomplete_details"] = {"reason": "max_output_tokens"} if at_limit else None
    response["usage"] = usage and {"input_tokens": usage[0], "output_tokens": usage[1], "total_tokens": sum(usage)}
    send(status, response=response)
    return events


def anthropic(pieces, *, thinking=(), calls=(), usage=(11, 7), at_limit=False, model=MODEL):
    blocks = []
    if thinking:
        deltas = [{"type": "thinking_delta", "thinking": piece} for piece in thinking]
        deltas.append({"type": "signature_delta", "signature": signature(model)})
        blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, deltas))
    if pieces:
        blocks.append(({"type": "text", "text": ""}, [{"type": "text_delta", "text": piece} for piece in pieces]))
    for call in calls:
        deltas = [{"type": "input_json_delta", "partial_json": part} for part in ("", *call.fragments)]
        blocks.append(({"type": "tool_use", "id": call.id, "name": call.name, "input": {}}, deltas))
    message = {"id": "msg_01ALwQ87pTS7hH1P", "type": "message", "role": "assistant", "model": model, "content": []}
    message["usage"] = usage and {"input_tokens": usage[0], "output_tokens": 1}
    events = [named_event("message_start", message=message), named_event("ping")]
    for index, (start, deltas) in enumerate(blocks):
        events.append(named_event("content_block_start", index=index, content_block=start))
        events += [named_event("content_block_delta", index=index, delta=delta) for delta in deltas]
        events.append(named_event("content_block_stop", index=index))
    ending = {"stop_reason": "max_tokens" if at_limit else "tool_use" if calls else "end_turn", "stop_sequence": None}
    events.append(named_event("message_delta", delta=ending, usage=usage and {"output_tokens": usage[1]}))
    return [*events, named_event("message_stop")]


def gemini(pieces, *, thinking=(), calls=(), usage=(11, 7), at_limit=False, model=MODEL):
    def chunk(parts, written, **more):
        body = {"candidates": [{"content": {"parts": parts, "role": "model"}, "index": 0, **more}]}
        if usage:
            counts = {"promptTokenCount": usage[0], "candidatesTokenCount": min(written, usage[1])}
            body["usageMetadata"] = {**counts, "totalTokenCount": sum(counts.values())}
        return event({**body, "modelVersion": model, "responseId": "8e97asPMLaS4qtsP7oGv"})[:-2] + b"\r\n\r\n"

    steps = [[{"text": piece, "thought": True}] for piece in thinking] + [[{"text": piece}] for piece in pieces]
    if calls:
        steps.append(
            [{"functionCall": {"id": c.id, "name": c.name, "args": json.loads(c.arguments or "{}")}} for c in calls]
        )
        steps[-1][0]["thoughtSignature"] = signature(model)
    events = [chunk(parts, written) for written, parts in enumerate(steps, 1)]
    return [*events, chunk([{"text": ""}], usage and usage[1], finishReason="MAX_TOKENS" if at_limit else "STOP")]


def ollama(pieces, *, thinking=(), calls=(), usage=(11, 7), at_limit=False, model=MODEL):
    def line(message, **more):
        body = {"model": model, "created_at": "2026-09-21T14:13:20.092953275Z", "done": False, **more}
        body["message"] = {"role": "assistant", "content": "", **message}
        return json.dumps(body, ensure_ascii=False).encode() + b"\n"

    events = [line({"thinking": piece}) for piece in thinking] + [line({"content": piece}) for piece in pieces]
    for index, call in enumerate(calls):
        function = {"index": index, "name": call.name, "arguments": json.loads(call.arguments or "{}")}
        events.append(line({"tool_calls": [{"id": call.id, "function": function}]}))
    counts = {"prompt_eval_count": usage[0], "eval_count": usage[1]} if usage else {}
    return [*events, line({}, done=True, done_reason="length" if at_limit else "stop", **counts)]


ANSWERS = {"chat": chat, "responses": responses, "anthropic": anthropic, "gemini": gemini, "ollama": ollama}


def whole(protocol, pieces, **options):
    return b"".join(ANSWERS[protocol](pieces, **options))


def content_type(protocol):
    return "application/x-ndjson" if protocol == "ollama" else "text/event-stream"


def streamed(protocol, steps):
    return Response(list(steps), headers={"content-type": content_type(protocol)})


def answer(protocol, pieces, **options):
    """For `FakeProvider.script`."""
    return streamed(protocol, ANSWERS[protocol](pieces, **options))


def error_body(protocol, status, message):
    kind = {400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error"}.get(status, "api_error")
    match protocol:
        case "anthropic":
            return {"type": "error", "error": {"type": kind, "message": message}}
        case "gemini":
            return {"error": {"code": status, "message": message, "status": "UNKNOWN"}}
        case "ollama":
            return {"error": message}
    return {"error": {"message": message, "type": kind, "param": None, "code": None}}


def refusal(protocol, status, message, **headers):
    return json_response(error_body(protocol, status, message), status, **headers)


def error_event(protocol, message):
    """An error in mid-stream."""
    body = error_body(protocol, 500, message)
    match protocol:
        case "responses":
            return named_event("error", code="server_error", message=message, param=None)
        case "anthropic":
            return named_event("error", error=body["error"])
        case "ollama":
            return json.dumps(body).encode() + b"\n"
    return event(body)


def model_list(protocol, names):
    """The body of the response. Ollama is then asked about each model too: see `ollama_show`."""
    match protocol:
        case "anthropic":
            limits = {"max_input_tokens": WINDOW, "max_tokens": OUTPUT_LIMIT, "capabilities": None}
            rows = [{"type": "model", "id": name, "display_name": name, **limits} for name in names]
            return {"data": rows, "has_more": False, "last_id": names[-1] if names else None}
        case "gemini":
            facts = {"inputTokenLimit": WINDOW, "outputTokenLimit": OUTPUT_LIMIT}
            facts["supportedGenerationMethods"] = ["generateContent", "countTokens"]
            return {"models": [{"name": f"models/{name}", "displayName": name, **facts} for name in names]}
        case "ollama":
            return {"models": [{"name": name, "model": name, "size": 144_811_214} for name in names]}
    return {"object": "list", "data": [{"id": name, "object": "model", "created": _CREATED} for name in names]}


def ollama_show(window=WINDOW, capabilities=("completion", "tools", "vision"), **more):
    info = {"general.architecture": "llama", "llama.context_length": window}
    return {"capabilities": list(capabilities), "model_info": info, **more}


def speak(fake, protocol, respond=None):
    """`respond` makes the answer to a model call. Script a fake Ollama only after its models have been listed."""

    def post(request):
        if request.path == "/api/show":
            return json_response(ollama_show())
        return respond(request) if respond else answer(protocol, ["Hello", " there."])

    fake.answer = post
    fake.listing = lambda request: json_response(model_list(protocol, fake.models))
    return fake
