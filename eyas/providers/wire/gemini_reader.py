"""Reads a generateContent stream. Each event is a whole response, and none marks the end."""

from typing import Any

import msgspec
from msgspec import Struct

from eyas.conversations.outcome import StopReason, Usage
from eyas.providers import failures
from eyas.providers.failures import ProviderError
from eyas.providers.wire.reader import Reader

_DECLINED = ("SAFETY", "RECITATION", "BLOCKLIST", "SPII", "PROHIBITED_CONTENT", "MODEL_ARMOR")
# Any other reason is a failure.
_STOP_REASONS: dict[str, StopReason] = {
    "STOP": "end_turn",
    "MAX_TOKENS": "max_tokens",
    **{prefix + reason: "declined" for reason in _DECLINED for prefix in ("", "IMAGE_")},
}


class _Call(Struct, gc=False):
    id: str | None = None
    name: str = ""
    args: dict[str, Any] | None = None


class _Part(Struct, gc=False, rename="camel"):
    text: str | None = None
    thought: bool | None = None
    function_call: _Call | None = None
    thought_signature: str | None = None


class _Content(Struct, gc=False):
    parts: tuple[_Part, ...] | None = None


class _Candidate(Struct, gc=False, rename="camel"):
    content: _Content | None = None
    finish_reason: str | None = None
    finish_message: str | None = None


class _Usage(Struct, gc=False, rename="camel"):
    prompt_token_count: int = 0
    tool_use_prompt_token_count: int = 0
    cached_content_token_count: int = 0
    candidates_token_count: int = 0
    thoughts_token_count: int = 0


class _Feedback(Struct, gc=False, rename="camel"):
    block_reason: str | None = None


class _Chunk(Struct, gc=False, rename="camel"):
    candidates: tuple[_Candidate, ...] | None = None
    usage_metadata: _Usage | None = None
    prompt_feedback: _Feedback | None = None
    error: Any = None


_decode = msgspec.json.Decoder(_Chunk, strict=False).decode


class GeminiReader(Reader):
    _counted: _Usage | None = None

    def read(self, payload: bytes) -> None:
        chunk = _decode(payload)
        self._counted = chunk.usage_metadata or self._counted
        if chunk.candidates:
            candidate = chunk.candidates[0]
            for part in (candidate.content and candidate.content.parts) or ():
                if part.text:
                    (self.think if part.thought else self.say)(part.text)
                elif call := part.function_call:
                    self.call(call.id, call.name, call.args or {}, part.thought_signature)
            if reason := candidate.finish_reason:
                self.stop_reason = _STOP_REASONS.get(reason)
                if self.stop_reason is None:
                    detail = f"The model stopped with {reason}. {candidate.finish_message or ''}"
                    self.fail(ProviderError("other", "provider_error", detail.strip()))
        elif chunk.prompt_feedback and chunk.prompt_feedback.block_reason:
            self.stop_reason = "declined"
        if chunk.error:
            self.fail(failures.from_stream(chunk.error))

    def take_usage(self) -> Usage | None:
        """Every event has the totals so far, so only the last of a read is looked at."""
        counted, self._counted = self._counted, None
        if counted is None or not (counted.prompt_token_count or counted.candidates_token_count):
            return None
        cached, thoughts = counted.cached_content_token_count, counted.thoughts_token_count
        uncached = counted.prompt_token_count + counted.tool_use_prompt_token_count - cached
        return Usage(uncached if uncached > 0 else 0, counted.candidates_token_count + thoughts, cached, 0, thoughts)
