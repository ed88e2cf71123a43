"""Fits a history that many models may have written to the one that is to read it."""

import hashlib
import re
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from eyas.conversations.blocks import Block, Image, Text, Thinking, ToolCall, ToolResult
from eyas.providers.request import ModelRequest, PromptMessage

USUAL_ID = re.compile(r"[A-Za-z0-9_-]{1,40}")
SHORT_ID = re.compile(r"[A-Za-z0-9]{9}")
_USUAL_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")


def sealed(model: str, data: Any) -> dict[str, Any]:
    """The stored form of a `replay`. Only the model that signed something can verify it."""
    return {"model": model, "data": data}


def fit(request: ModelRequest, legal_id: re.Pattern[str], takes: Callable[[Image], bool]) -> list[PromptMessage]:
    """Call ids are legal and unique, and a `replay` is either what the provider sent, or None."""
    fitter, loop_start = _Fitter(request, legal_id, takes), _loop_start(request.messages)
    return [
        message
        if len(message.blocks) == 1 and type(message.blocks[0]) is Text
        else PromptMessage(message.role, [fitter.fit(block, index >= loop_start) for block in message.blocks])
        for index, message in enumerate(request.messages)
    ]


def without_replay(request: ModelRequest) -> ModelRequest:
    def bare(block: Block) -> Block:
        return replace(block, replay=None) if isinstance(block, Thinking | ToolCall) else block

    return replace(request, messages=[replace(old, blocks=list(map(bare, old.blocks))) for old in request.messages])


def _loop_start(messages: list[PromptMessage]) -> int:
    """Signed reasoning is needed only in the latest tool loop. Older signatures break when history is edited."""
    for index in range(len(messages) - 1, -1, -1):
        message = messages[index]
        if message.role == "user" and not any(type(block) is ToolResult for block in message.blocks):
            return index
    return 0


class _Fitter:
    def __init__(self, request: ModelRequest, legal_id: re.Pattern[str], takes: Callable[[Image], bool]) -> None:
        self._model, self._legal_id, self._takes = request.model, legal_id, takes
        # Such a model's template refuses tool blocks, or drops them unseen.
        self._as_text = request.facts.supports_tools is False and not request.tools
        self._names = {tool.name: tool.name for tool in request.tools}
        self._taken: set[str] = set()
        self._latest: dict[str, str] = {}

    def fit(self, block: Block, in_loop: bool) -> Block:
        if type(block) is ToolCall:
            if self._as_text:
                return Text(f"[called {block.name} with {msgspec.json.encode(block.input).decode()}]")
            replay = self._unsealed(block.replay) if in_loop else None
            return ToolCall(self._new_id(block.id), self._name(block.name), block.input, replay)
        if type(block) is ToolResult:
            if self._as_text:
                return Text(f"[result of {block.name}, {block.status}]\n{block.output}")
            call_id = self._latest.get(block.call_id, block.call_id)
            return ToolResult(call_id, self._name(block.name), block.status, block.output)
        if type(block) is Thinking:
            return Thinking(block.text, self._unsealed(block.replay) if in_loop else None)
        if type(block) is Image and not self._takes(block):
            return Text(f"[image omitted ({block.media_type}): this provider takes no image of its type or size]")
        return block

    def _unsealed(self, replay: Any) -> Any:
        return replay.get("data") if isinstance(replay, dict) and replay.get("model") == self._model else None

    def _new_id(self, stored: str) -> str:
        """Some servers number each answer's calls from zero. The stand-in is the same in every request."""
        call_id = stored
        if call_id in self._taken or not self._legal_id.fullmatch(call_id):
            call_id = hashlib.sha256(f"{len(self._taken)} {stored}".encode()).hexdigest()[:9]
        self._taken.add(call_id)
        self._latest[stored] = call_id
        return call_id

    def _name(self, name: str) -> str:
        """A model can make up any name, and it then stands in the history for good."""
        if name not in self._names:
            legal = _USUAL_NAME.fullmatch(name)
            self._names[name] = name if legal else "_" + re.sub(r"[^A-Za-z0-9_-]", "_", name)[:63]
        return self._names[name]
