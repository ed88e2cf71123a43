"""What the real services refuse in a request, one check for each protocol."""

import base64
import json
import re

from tests.fakes import streams
from tests.harness import FAKE_KEY


class Refused(Exception):
    pass


def require(condition, message):
    if not condition:
        raise Refused(message)


def only(fields, known):
    unknown = set(fields) - set(known.split())
    require(not unknown, f"Unknown parameter: {unknown}")


def is_image(data):
    return base64.b64decode(data + "==").startswith((b"\x89PNG", b"\xff\xd8\xff"))


def check_data_url(url):
    require(re.match(r"data:image/\w+;base64,", url) and is_image(url.partition(",")[2]), "Invalid image")


def check_arguments(arguments):
    require(isinstance(arguments, str) and isinstance(json.loads(arguments), dict), "Arguments must be a JSON string")


def chat(body, model, *, wants_reasoning=False):
    only(body, "model messages stream stream_options tools max_tokens temperature stop reasoning_effort thinking")
    awaited = []
    for message in body["messages"]:
        only(message, "role content tool_calls tool_call_id reasoning_content")
        if message["role"] == "tool":
            require(message["tool_call_id"] in awaited, "A tool message must answer a preceding call")
            awaited.remove(message["tool_call_id"])
            continue
        require(not awaited, "Tool calls must be followed by tool messages")
        require(message["content"] or message.get("tool_calls"), "A message must not be empty")
        for call in message.get("tool_calls", ()):
            require(0 < len(call["id"]) <= 40, "A call id is too long")
            check_arguments(call["function"]["arguments"])
            require(not wants_reasoning or message.get("reasoning_content"), "reasoning_content is missing")
            awaited.append(call["id"])
        for part in message["content"] if isinstance(message["content"], list) else ():
            if part["type"] != "text":
                check_data_url(part["image_url"]["url"])
    require(not awaited, "Tool calls must be followed by tool messages")


def responses(body, model):
    only(body, "model instructions input stream store tools max_output_tokens temperature reasoning include")
    require(body.get("max_output_tokens", 16) >= 16, "max_output_tokens is below the minimum")
    items, awaited, reasoned = body["input"], [], False
    for item, following in zip(items, [*items[1:], {}], strict=True):
        kind = item.get("type", "message")
        require(kind == "reasoning" or reasoned or "id" not in item, "An item lacks its required 'reasoning' item")
        if kind == "reasoning":
            require(item.get("encrypted_content") == streams.signature(model), "Encrypted content is not verified")
            require("id" in following, "Item of type 'reasoning' was provided without its required following item")
            reasoned = True
        elif kind == "function_call":
            require(re.fullmatch(r"[\w-]{1,64}", item["name"]), "Invalid name")
            check_arguments(item["arguments"])
            awaited.append(item["call_id"])
        elif kind == "function_call_output":
            require(item["call_id"] in awaited, "No tool call found for function call output")
            awaited.remove(item["call_id"])
            reasoned = False
        else:
            allowed = ("output_text",) if item["role"] == "assistant" else ("input_text", "input_image")
            for part in item["content"] if isinstance(item["content"], list) else ():
                require(part["type"] in allowed, "Invalid value for a content part's type")
                if part["type"] == "input_image":
                    check_data_url(part["image_url"])
    require(not awaited, "No tool output found for function call")


def anthropic(body, model):
    only(
        body,
        "model system messages max_tokens stream temperature stop_sequences tools tool_choice thinking output_config",
    )
    require(0 < body.get("max_tokens", 0) <= streams.OUTPUT_LIMIT, "max_tokens: Field required, within the limit")
    require(json.dumps(body).count('"cache_control"') <= 4, "At most 4 blocks with cache_control")
    thinking = body.get("thinking", {"type": "disabled"})
    require(thinking["type"] == "disabled" or "temperature" not in body, "No temperature with thinking")
    require(thinking["type"] != "enabled" or 1024 <= thinking["budget_tokens"] < body["max_tokens"], "Bad budget")
    awaited, seen = [], set()
    for message in body["messages"]:
        blocks = message["content"]
        require(message["role"] in ("user", "assistant") and blocks, "Unexpected role, or empty content")
        results = [block.get("tool_use_id") for block in blocks[: len(awaited)]]
        require(set(results) == set(awaited), "tool_use ids were found without tool_result blocks immediately after")
        blocks, awaited = blocks[len(awaited) :], []
        for block in blocks:
            require(block["type"] != "tool_result", "Unexpected tool_use_id found in tool_result blocks")
            if block["type"] == "text":
                require(block["text"].strip(), "Text content blocks must contain non-whitespace text")
            elif block["type"] == "thinking":
                require(block["signature"] == streams.signature(model), "Invalid `signature` in `thinking` block")
            elif block["type"] == "tool_use":
                require(re.fullmatch(r"[\w-]+", block["id"]), "tool_use.id: String should match pattern")
                require(block["id"] not in seen, "tool_use ids must be unique")
                require(isinstance(block["input"], dict), "tool_use.input: Input should be a valid dictionary")
                require(body.get("tools"), "Requests which include tool_use blocks must define tools")
                seen.add(block["id"])
                awaited.append(block["id"])
            else:
                require(is_image(block["source"]["data"]), "Could not process image")
    require(not awaited and body["messages"][-1]["role"] == "user", "The conversation must end with a user message")


def gemini(body, model):
    only(body, "systemInstruction contents tools generationConfig")
    awaited = []
    for content in body["contents"]:
        parts = content["parts"]
        require(content["role"] in ("user", "model") and parts, "Please use a valid role, and some parts")
        results = [part["functionResponse"] for part in parts if "functionResponse" in part]
        require([result["name"] for result in results] == awaited, "Function responses must match the calls")
        require(all(isinstance(result["response"], dict) for result in results), "A response must be an object")
        calls = [part for part in parts if "functionCall" in part]
        valid = (streams.signature(model), "skip_thought_signature_validator")
        require(not calls or calls[0].get("thoughtSignature") in valid, "Missing or corrupted thought signature")
        require(all(isinstance(part["functionCall"]["args"], dict) for part in calls), "args must be an object")
        awaited = [part["functionCall"]["name"] for part in calls]
        for part in parts:
            only(part, "text inlineData functionCall functionResponse thoughtSignature")
            require(part.get("text") != "", "Empty text parameter")
            require("inlineData" not in part or is_image(part["inlineData"]["data"]), "Unable to process input image")
    require(not awaited, "Function responses must match the calls")


def ollama(body, model):
    require("think" not in body or body["think"] is False, f"{model} does not support thinking")
    for message in body["messages"]:
        require(isinstance(message["content"], str), "cannot unmarshal content into type string")
        require(all(map(is_image, message.get("images", ()))), "illegal base64 data")
        for call in message.get("tool_calls", ()):
            require(isinstance(call["function"]["arguments"], dict), "Arguments must be an object")


CHECKS = {"chat": chat, "responses": responses, "anthropic": anthropic, "gemini": gemini, "ollama": ollama}
_ROUTES = {
    "chat": ("/v1/chat/completions", "authorization"),
    "responses": ("/v1/responses", "authorization"),
    "anthropic": ("/v1/messages", "x-api-key"),
    "gemini": (r"/v1beta/models/([^/]+):streamGenerateContent\?alt=sse", "x-goog-api-key"),
    "ollama": ("/api/chat", None),
}


class Strict:
    """Makes a FakeProvider check each model call. `answers` holds the options of the next ones' answers."""

    def __init__(self, fake, protocol, **rules):
        self.fake, self.protocol, self.rules = fake, protocol, rules
        self.answers, self.accepted, self.refusals = [], [], []
        self.url = fake.url if protocol in ("chat", "responses") else fake.origin
        streams.speak(fake, protocol, self._respond)

    def _respond(self, request):
        path, key_header = _ROUTES[self.protocol]
        try:
            require(route := re.fullmatch(path, request.path), "No such route")
            require(not key_header or request.headers.get(key_header, "").endswith(FAKE_KEY), "API key not valid")
            require(self.protocol != "anthropic" or "anthropic-version" in request.headers, "No anthropic-version")
            model = request.body.get("model") or route[1]
            CHECKS[self.protocol](request.body, model, **self.rules)
        except (Refused, LookupError, TypeError, ValueError) as problem:
            self.refusals.append(str(problem))
            return streams.refusal(self.protocol, 400, str(problem))
        self.accepted.append(request.body)
        options = self.answers.pop(0) if self.answers else {}
        return streams.answer(self.protocol, ["From ", self.protocol], model=model, **options)
