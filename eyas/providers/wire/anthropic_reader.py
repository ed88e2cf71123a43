"""Reads a Messages stream."""

from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec import Struct

from eyas.conversations.outcome import StopReason, Usage
from eyas.providers import failures
from eyas.providers.registry import Quirks
from eyas.providers.wire.reader import MAX_CALLS, Reader

_STOP_REASONS: dict[str, StopReason] = {
    "tool_use": "tool_use",
    "max_tokens": "max_tokens",
    "model_context_window_exceeded": "max_tokens",
    "stop_sequence": "stop_sequence",
    "refusal": "declined",
}


class _OutputDetails(Struct, gc=False):
    thinking_tokens: int | None = None


class _Usage(Struct, gc=False):
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    output_tokens_details: _OutputDetails | None = None


class _Message(Struct, gc=False):
    usage: _Usage | None = None


class _Content(Struct, gc=False):
    """A block as it starts, or a delta. They share most of their fields."""

    type: str = ""
    text: str | None = None
    thinking: str | None = None
    signature: str | None = None
    partial_json: str | None = None
    stop_reason: str | None = None
    id: str | None = None
    name: str | None = None
    input: Any = None
    data: Any = None


class _Event(Struct, gc=False):
    type: str = ""
    index: int = 0
    delta: _Content | None = None
    content_block: _Content | None = None
    message: _Message | str | None = None
    usage: _Usage | None = None
    error: Any = None


@dataclass(slots=True)
class _OpenBlock:
    start: _Content
    # Of a call's arguments, or of a thought's signature.
    pieces: list[str] = field(default_factory=list)


_decode = msgspec.json.Decoder(_Event, strict=False).decode


class AnthropicReader(Reader):
    def __init__(self, quirks: Quirks, model: str) -> None:
        super().__init__(quirks, model)
        self._open: dict[int, _OpenBlock] = {}
        self._counts = [0] * 5
        # It counts only once the last event has come.
        self._ending: StopReason = "end_turn"

    def read(self, payload: bytes) -> None:
        event = _decode(payload)
        kind, delta = event.type, event.delta
        if kind == "content_block_delta" and delta:
            if delta.text:
                self.say(delta.text)
            elif delta.thinking:
                self.think(delta.thinking)
            elif block := self._open.get(event.index):
                block.pieces.append(delta.partial_json or delta.signature or "")
        elif kind == "content_block_start" and (start := event.content_block):
            self._close(event.index)
            if len(self._open) > MAX_CALLS:
                self._close(next(iter(self._open)))
            self._open[event.index] = _OpenBlock(start)
            if start.type == "text" and start.text:
                self.say(start.text)
            elif start.thinking:
                self.think(start.thinking)
        elif kind == "content_block_stop":
            self._close(event.index)
        elif kind == "message_start" and isinstance(event.message, _Message):
            self._read_usage(event.message.usage)
        elif kind == "message_delta":
            self._read_usage(event.usage)
            if delta and delta.stop_reason:
                self._ending = _STOP_REASONS.get(delta.stop_reason, "end_turn")
        elif kind == "message_stop":
            for index in list(self._open):
                self._close(index)
            self.over, self.stop_reason = True, self._ending
        elif kind == "error" or event.error:
            self.fail(failures.from_stream(event.error or msgspec.json.decode(payload)))

    def _close(self, index: int) -> None:
        if (block := self._open.pop(index, None)) is None:
            return
        start, streamed = block.start, "".join(block.pieces)
        if start.type == "tool_use":
            self.call(start.id, start.name or "", streamed or (start.input if isinstance(start.input, dict) else {}))
        elif start.type == "thinking":
            self.end_thought({"type": "thinking", "signature": streamed or start.signature or ""})
        elif start.type == "redacted_thinking":
            self.end_thought({"type": "redacted_thinking", "data": start.data})

    def _read_usage(self, usage: _Usage | None) -> None:
        """Each figure is a running total, and one that is left out stays as it was."""
        if usage is None:
            return
        reported = (
            usage.input_tokens,
            usage.output_tokens,
            usage.cache_read_input_tokens,
            usage.cache_creation_input_tokens,
            (usage.output_tokens_details or _OutputDetails()).thinking_tokens,
        )
        self._counts = [old if new is None else new for old, new in zip(self._counts, reported, strict=True)]
        if any(self._counts):
            self.usage = Usage(*self._counts)
