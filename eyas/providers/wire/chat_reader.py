"""Reads a Chat Completions stream, with the liberties that its imitators take."""

from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec import Struct

from eyas.conversations.outcome import Cost, StopReason
from eyas.providers import failures
from eyas.providers.events import Answering
from eyas.providers.registry import Quirks
from eyas.providers.wire.reader import MAX_CALLS, Reader, usage_of
from eyas.providers.wire.think_tags import ThinkTags

_STOP_REASONS: dict[str, StopReason] = {
    "length": "max_tokens",
    "model_length": "max_tokens",
    "content_filter": "declined",
    "tool_calls": "tool_use",
}


class _Function(Struct, gc=False):
    name: str | None = None
    arguments: str | dict[str, Any] | None = None


class _CallDelta(Struct, gc=False):
    index: int | None = None
    id: str | None = None
    function: _Function | None = None
    extra_content: Any = None


class _Part(Struct, gc=False):
    text: str | None = None
    thinking: "list[_Part] | str | None" = None


class _Delta(Struct, gc=False):
    content: str | list[_Part] | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None
    reasoning_details: list[dict[str, Any]] | None = None
    refusal: str | None = None
    tool_calls: list[_CallDelta] | None = None


class _Choice(Struct, gc=False):
    delta: _Delta | None = None
    # In place of deltas, from a server that does not stream.
    message: _Delta | None = None
    finish_reason: str | None = None
    error: Any = None


class _Details(Struct, gc=False):
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    reasoning_tokens: int | None = None


class _Usage(Struct, gc=False):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None
    # Kimi's place for it.
    cached_tokens: int | None = None
    cost: Any = None


class _Groq(Struct, gc=False):
    usage: _Usage | None = None


class _Chunk(Struct, gc=False):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    x_groq: _Groq | None = None
    error: Any = None


class _Named(Struct, gc=False):
    model: str | None = None


@dataclass(slots=True)
class _OpenCall:
    index: int | None
    id: str | None
    name: str = ""
    arguments: list[str] = field(default_factory=list)
    replay: Any = None


_decode = msgspec.json.Decoder(_Chunk, strict=False).decode


class ChatReader(Reader):
    ends_at_done = True

    def __init__(self, quirks: Quirks, model: str) -> None:
        super().__init__(quirks, model)
        self._tags = ThinkTags(self.say, self.think)
        self._open_calls: list[_OpenCall] = []
        self._reasoning_details: list[dict[str, Any]] = []
        self._refused = False
        # LM Studio may answer with whichever model it has loaded.
        self._wants_name = quirks.is_lm_studio

    def read(self, payload: bytes) -> None:
        chunk = _decode(payload)
        if self._wants_name:
            self._wants_name = False
            if (name := msgspec.json.decode(payload, type=_Named).model) and name != self.model:
                self.emit(Answering(name[:200], as_reported=True))
        error = chunk.error
        if chunk.choices:
            choice = chunk.choices[0]
            if delta := choice.delta or choice.message:
                self._read_delta(delta)
            if choice.finish_reason:
                self.stop_reason = _STOP_REASONS.get(choice.finish_reason, "end_turn")
                if choice.finish_reason == "error":
                    error = error or choice.error or "The provider ended the answer with an error."
        if usage := chunk.usage or (chunk.x_groq and chunk.x_groq.usage):
            self._read_usage(usage)
        if error:
            self.fail(failures.from_stream(error))

    def conclude(self) -> None:
        self._tags.flush()
        if self._refused:
            self.stop_reason = "declined"
        if self._open_calls and self._reasoning_details:
            self.end_thought(self._reasoning_details)
        for call in () if self.error else self._open_calls:
            self.call(call.id, call.name, "".join(call.arguments), call.replay)
        # Only the collector frees a reader, and that may take long.
        self._open_calls.clear()

    def _read_delta(self, delta: _Delta) -> None:
        # Some servers fill both fields with the same text.
        if reasoning := delta.reasoning_content or delta.reasoning:
            self.think(reasoning)
        if delta.reasoning_details:
            self._read_details(delta.reasoning_details, shown=bool(reasoning))
        if content := delta.content:
            if isinstance(content, str):
                self._tags.feed(content)
            else:
                self._read_parts(content)
        if delta.refusal:
            self._refused = True
            self.say(delta.refusal)
        if delta.tool_calls:
            for call in delta.tool_calls:
                self._read_call(call)

    def _read_parts(self, parts: list[_Part]) -> None:
        for part in parts:
            if part.thinking:
                inner = part.thinking
                self.think(inner if isinstance(inner, str) else "".join(piece.text or "" for piece in inner))
            elif part.text:
                self._tags.feed(part.text)

    def _read_details(self, details: list[dict[str, Any]], *, shown: bool) -> None:
        """Each detail comes in fragments, and has to go back whole."""
        for detail in details:
            key = "summary" if "summary" in detail else "text"
            text = detail.get(key) if isinstance(detail.get(key), str) else None
            if text and not shown:
                self.think(text)
            last = self._reasoning_details[-1] if self._reasoning_details else None
            if last and "data" not in detail and all(last.get(k) == detail.get(k) for k in ("type", "index")):
                whole = f"{last.get(key) or ''}{text or ''}"
                last.update({name: value for name, value in detail.items() if value}, **{key: whole})
            else:
                self._reasoning_details.append(detail)

    def _read_call(self, delta: _CallDelta) -> None:
        function = delta.function or _Function()
        call = self._call_for(delta, function)
        if call is None:
            if len(self._open_calls) >= MAX_CALLS:
                return
            self._open_calls.append(call := _OpenCall(delta.index, delta.id))
        call.name = call.name or function.name or ""
        call.replay = delta.extra_content or call.replay
        if isinstance(function.arguments, dict):
            call.arguments.append(msgspec.json.encode(function.arguments).decode())
        elif function.arguments:
            call.arguments.append(function.arguments)

    def _call_for(self, delta: _CallDelta, function: _Function) -> _OpenCall | None:
        """The call that a fragment continues. Indexes are missing or reused, so a new id starts a new one."""
        for call in reversed(self._open_calls):
            if delta.index is not None and call.index != delta.index:
                continue
            if delta.id and call.id and delta.id != call.id:
                continue
            # With nothing else to go by, a name after finished arguments is the next call.
            if function.name and function.arguments and not delta.id and _is_json("".join(call.arguments)):
                return None
            return call
        return None

    def _read_usage(self, usage: _Usage) -> None:
        prompt, output = usage.prompt_tokens_details or _Details(), usage.completion_tokens_details or _Details()
        reasoning = output.reasoning_tokens or 0
        total_output = (usage.completion_tokens or 0) + reasoning * self.quirks.reasoning_counted_apart
        read = prompt.cached_tokens or usage.cached_tokens
        if counted := usage_of(usage.prompt_tokens, total_output, read, prompt.cache_write_tokens, reasoning):
            self.usage = counted
            if isinstance(usage.cost, int | float):
                self.emit(Cost(float(usage.cost), "reported"))


def _is_json(text: str) -> bool:
    try:
        msgspec.json.decode(text)
    except msgspec.DecodeError:
        return False
    return True
