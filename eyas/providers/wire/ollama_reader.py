"""Reads Ollama's native stream, which is one JSON object a line."""

from typing import Any

import msgspec
from msgspec import Struct

from eyas.providers import failures
from eyas.providers.registry import Quirks
from eyas.providers.wire.framing import Lines
from eyas.providers.wire.reader import Reader, usage_of
from eyas.providers.wire.think_tags import ThinkTags


class _Function(Struct, gc=False):
    name: str = ""
    arguments: dict[str, Any] | str | None = None


class _Call(Struct, gc=False):
    function: _Function
    id: str | None = None


class _Message(Struct, gc=False):
    content: str | None = None
    thinking: str | None = None
    tool_calls: list[_Call] | None = None


class _Line(Struct, gc=False):
    message: _Message | None = None
    done: bool = False
    done_reason: str | None = None
    prompt_eval_count: int | None = None
    eval_count: int | None = None
    error: Any = None


_decode = msgspec.json.Decoder(_Line, strict=False).decode


class OllamaReader(Reader):
    framing = Lines

    def __init__(self, quirks: Quirks, model: str) -> None:
        super().__init__(quirks, model)
        # An imported model that the server does not know as a thinker leaves its tags in the answer.
        self._tags = ThinkTags(self.say, self.think)

    def read(self, payload: bytes) -> None:
        line = _decode(payload)
        if message := line.message:
            if message.thinking:
                self.think(message.thinking)
            if message.content:
                self._tags.feed(message.content)
            for call in message.tool_calls or ():
                self.call(call.id, call.function.name, call.function.arguments or {})
        if line.error:
            self.fail(failures.from_stream(line.error))
        elif line.done:
            self.over, self.stop_reason = True, "max_tokens" if line.done_reason == "length" else "end_turn"
            self.usage = usage_of(line.prompt_eval_count, line.eval_count)

    def conclude(self) -> None:
        self._tags.flush()
