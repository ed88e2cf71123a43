"""One streamed answer, a text or a tool call, in each protocol that a CLI speaks to its model."""

import json
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

Json: TypeAlias = dict[str, Any]


class ToolUse(NamedTuple):
    id: str
    name: str
    # As JSON.
    arguments: str


def _messages(model: str, said: str | ToolUse) -> Iterator[Json]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": model, "content": [], "usage": usage}
    block: Json
    if isinstance(said, str):
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": said}, "end_turn"
    else:
        block, reason = {"type": "tool_use", "id": said.id, "name": said.name, "input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": said.arguments}
        message["id"] = f"msg_{said.id}"
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": reason, "stop_sequence": None}, "usage": usage}
    yield {"type": "message_stop"}


def _responses(model: str, said: str | ToolUse) -> Iterator[Json]:
    response = {"id": "resp_1", "object": "response", "created_at": 1, "model": model}
    item: Json
    empty: Json
    if isinstance(said, str):
        item, empty = {"type": "message", "id": "msg_1", "role": "assistant"}, {"content": []}
        item["content"] = [{"type": "output_text", "text": said, "annotations": []}]
        kind, delta = "output_text", {"content_index": 0, "delta": said}
    else:
        item = {"type": "function_call", "id": f"fc_{said.id}", "call_id": said.id, "name": said.name}
        item["arguments"], empty = said.arguments, {"arguments": ""}
        kind, delta = "function_call_arguments", {"delta": said.arguments}
    item["status"] = "completed"
    details = {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2, **details}
    events: dict[str, Json] = {
        "created": {"response": {**response, "status": "in_progress", "output": []}},
        "output_item.added": {"output_index": 0, "item": {**item, **empty, "status": "in_progress"}},
        f"{kind}.delta": {"output_index": 0, "item_id": item["id"], **delta},
        "output_item.done": {"output_index": 0, "item": item},
        "completed": {"response": {**response, "status": "completed", "output": [item], "usage": usage}},
    }
    for number, (name, fields) in enumerate(events.items()):
        yield {"type": f"response.{name}", "sequence_number": number, **fields}


def _chat(model: str, said: str | ToolUse) -> Iterator[Json]:
    head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": model}
    delta: Json
    if isinstance(said, str):
        delta, reason = {"content": said}, "stop"
    else:
        function = {"name": said.name, "arguments": said.arguments}
        delta = {"tool_calls": [{"index": 0, "id": said.id, "type": "function", "function": function}]}
        reason = "tool_calls"
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    yield {**head, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": None}]}
    yield {**head, "choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage}


PROTOCOLS: dict[str, Callable[[str, str | ToolUse], Iterator[Json]]] = {
    "/v1/messages": _messages,
    "/v1/responses": _responses,
    "/v1/chat/completions": _chat,
}


def streamed(path: str, model: str, said: str | ToolUse) -> bytes:
    events = [
        (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
        for event in PROTOCOLS[path](model, said)
    ]
    return "".join([*events, "data: [DONE]\n\n" * (PROTOCOLS[path] is _chat)]).encode()


def offered_tools(request: Json) -> set[str]:
    return {str(tool.get("function", tool).get("name")) for tool in request.get("tools") or ()}
