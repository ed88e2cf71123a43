"""Reads a Responses stream."""

from typing import Any

import msgspec
from msgspec import Struct

from eyas.conversations.outcome import Cost
from eyas.providers import failures
from eyas.providers.registry import Quirks
from eyas.providers.wire.adapter import present
from eyas.providers.wire.reader import Reader, usage_of


class _Details(Struct, gc=False):
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    reasoning_tokens: int | None = None


class _Usage(Struct, gc=False):
    input_tokens: int | None = None
    output_tokens: int | None = None
    input_tokens_details: _Details | None = None
    output_tokens_details: _Details | None = None
    cost: Any = None


class _Incomplete(Struct, gc=False):
    reason: str | None = None


class _Response(Struct, gc=False):
    status: str | None = None
    usage: _Usage | None = None
    incomplete_details: _Incomplete | None = None
    error: Any = None


class _Event(Struct, gc=False):
    type: str = ""
    # Text in the events that we read, and anything in the others.
    delta: Any = None
    summary_index: int | None = None
    item: dict[str, Any] | None = None
    response: _Response | None = None
    error: Any = None


class _Part(Struct, gc=False):
    text: str | None = None
    refusal: str | None = None


class _Item(Struct, gc=False):
    id: str | None = None
    call_id: str | None = None
    name: str = ""
    arguments: str | dict[str, Any] | None = None
    phase: str | None = None
    content: list[_Part] | None = None


_decode = msgspec.json.Decoder(_Event, strict=False).decode
_ENDINGS = ("response.completed", "response.incomplete", "response.failed")


class ResponsesReader(Reader):
    def __init__(self, quirks: Quirks, model: str) -> None:
        super().__init__(quirks, model)
        self._streamed = self._refused = False
        # The id and phase of the text before the calls, which has to go back with them.
        self._message: dict[str, Any] | None = None

    def read(self, payload: bytes) -> None:
        event = _decode(payload)
        kind, delta = event.type, event.delta
        if type(delta) is str:
            if kind == "response.output_text.delta":
                self._streamed = True
                self.say(delta)
            elif kind in ("response.reasoning_summary_text.delta", "response.reasoning_text.delta"):
                self.think(delta)
            elif kind == "response.refusal.delta":
                self._streamed = self._refused = True
                self.say(delta)
        elif kind == "response.reasoning_summary_part.added" and event.summary_index:
            self.think("\n\n")
        elif kind == "response.output_item.done" and event.item:
            self._read_item(event.item)
        elif kind in _ENDINGS:
            self._read_ending(kind, event.response or _Response())
        elif kind == "error" or event.error:
            self.fail(failures.from_stream(event.error or msgspec.json.decode(payload)))

    def _read_item(self, raw: dict[str, Any]) -> None:
        kind = raw.get("type")
        # With neither, it could only be looked up by its id, and we have asked that nothing be stored.
        if kind == "reasoning" and (raw.get("encrypted_content") or raw.get("content")):
            self.end_thought(present({**raw, "status": None}))
        elif kind == "function_call":
            item = msgspec.convert(raw, _Item)
            replay = present({"id": item.id, "message": self._message})
            self.call(item.call_id, item.name, item.arguments or "", replay)
        elif kind == "message":
            item = msgspec.convert(raw, _Item)
            self._message = self._message or present({"id": item.id, "phase": item.phase})
            for part in () if self._streamed else item.content or ():
                self._refused = self._refused or bool(part.refusal)
                self.say(part.text or part.refusal or "")

    def _read_ending(self, kind: str, response: _Response) -> None:
        self.over = True
        if usage := response.usage:
            prompt, output = usage.input_tokens_details or _Details(), usage.output_tokens_details or _Details()
            self.usage = usage_of(
                usage.input_tokens,
                usage.output_tokens,
                prompt.cached_tokens,
                prompt.cache_write_tokens,
                output.reasoning_tokens,
            )
            if isinstance(usage.cost, int | float):
                self.emit(Cost(float(usage.cost), "reported"))
        reason = (response.incomplete_details or _Incomplete()).reason
        if kind == "response.failed" or response.error:
            self.fail(failures.from_stream(response.error or "The provider ended the answer with an error."))
        elif self._refused or reason == "content_filter":
            self.stop_reason = "declined"
        elif kind == "response.incomplete" or response.status == "incomplete":
            self.stop_reason = "max_tokens"
