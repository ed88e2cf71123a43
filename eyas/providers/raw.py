"""The raw model routes' request and answer. Any other key of a request is dropped."""

from typing import Annotated, Any, Literal

from msgspec import Meta, field

from eyas.conversations.attachments import IMAGE_TYPES
from eyas.conversations.blocks import Block, Image, Text
from eyas.conversations.history import alternating
from eyas.conversations.outcome import Cost, EffortOutcome, StopReason, TurnMeta, Usage
from eyas.errors import Refusal, invalid
from eyas.providers.directory import Directory
from eyas.providers.models import ModelRef
from eyas.providers.request import ModelRequest, PromptMessage
from eyas.record import Record
from eyas.routing.binding import require_default
from eyas.routing.effort import Effort


class RawText(Record, frozen=True, tag="text"):
    text: str


class RawImageSource(Record, frozen=True):
    data: str = ""
    media_type: str = ""
    anthropic_media_type: str = field(default="", name="media_type")


class RawImage(RawImageSource, frozen=True, tag="image"):
    """Base64 `data` and its `mediaType`, here or under `source`."""

    source: RawImageSource | None = None


class RawMessage(Record, frozen=True):
    role: Literal["user", "assistant"]
    content: str | list[RawText | RawImage]


class RawRequest(Record, frozen=True):
    messages: Annotated[list[RawMessage], Meta(min_length=1, max_length=1000)]
    provider: str | None = None
    model: str | None = None
    system: str | None = None
    max_tokens: Annotated[int, Meta(gt=0, le=100_000_000)] | None = None
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None
    stop_sequences: Annotated[list[Annotated[str, Meta(min_length=1, max_length=1000)]], Meta(max_length=16)] | None = (
        None
    )
    effort: Effort | None = None

    def target(self, directory: Directory) -> ModelRef:
        return directory.find(self.provider, self.model) if self.provider or self.model else require_default(directory)

    def as_model_request(self, model: ModelRef) -> ModelRequest:
        messages = [PromptMessage(message.role, _blocks(message, index)) for index, message in enumerate(self.messages)]
        if not any(message.blocks for message in messages):
            raise invalid("messages", "Every message is empty.")
        return ModelRequest(
            model=model.model_id,
            messages=alternating([message for message in messages if message.blocks]),
            system=self.system or "",
            max_tokens=self.max_tokens,
            temperature=self.temperature,
            stop_sequences=tuple(self.stop_sequences or ()),
        )


class RawResponse(Record, frozen=True):
    provider: str | None
    model: str | None
    content: list[RawText]
    stop_reason: StopReason | None
    usage: Usage | None
    cost: Cost | None
    effort_outcome: EffortOutcome | None
    notices: list[Any]


def response(text: str, meta: TurnMeta) -> RawResponse:
    """Raises a Refusal for a call that did not end in an answer."""
    if meta.stop_reason is None:
        raise refusal_for(*((meta.error.kind, meta.error.code, meta.error.detail) if meta.error else _ABORTED))
    content = [RawText(text)]
    return RawResponse(
        meta.provider, meta.model, content, meta.stop_reason, meta.usage, meta.cost, meta.effort, list(meta.notices)
    )


def refusal_for(kind: str, code: str, detail: str) -> Refusal:
    """For a failed model call that a request has waited for."""
    status = {"budget_exceeded": 402, "context_overflow": 400}.get(code) or {"rate_limit": 429}.get(kind, 502)
    return Refusal(status, code, detail, kind=kind, detail=detail)


_ABORTED = ("aborted", "interrupted", "The call was interrupted.")


def _blocks(message: RawMessage, index: int) -> list[Block]:
    blocks: list[Block] = []
    for part in [RawText(message.content)] if isinstance(message.content, str) else message.content:
        if isinstance(part, RawImage):
            image = part.source or part
            media_type = image.media_type or image.anthropic_media_type
            if media_type not in IMAGE_TYPES or not image.data or message.role != "user":
                problem = (
                    f"An image goes in a user's message, with `data` and a `mediaType` of {', '.join(IMAGE_TYPES)}."
                )
                raise invalid(f"messages[{index}].content", problem)
            blocks.append(Image(media_type, data=image.data))
        elif part.text.strip():
            blocks.append(Text(part.text))
    return blocks
