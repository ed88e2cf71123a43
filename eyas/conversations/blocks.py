"""What a message is made of. A stream yields the same types, text and thinking a piece at a time."""

import secrets
from typing import Any, Literal, TypeAlias

from eyas.record import Record

ToolStatus: TypeAlias = Literal["running", "succeeded", "failed", "denied", "needs_approval", "skipped", "unknown"]


class _Block(Record, frozen=True, omit_defaults=True):
    pass


class Text(_Block, frozen=True, tag="text"):
    text: str
    # In a request: it is an attachment's content.
    from_file: bool = False


class Thinking(_Block, frozen=True, tag="thinking"):
    text: str
    # What its provider wants back with it, such as a signature. In a stream, it closes the block.
    replay: Any = None


class Image(_Block, frozen=True, tag="image"):
    media_type: str
    attachment_id: str = ""
    name: str = ""
    # Base64. Filled in for a request; a stored message names its attachment instead.
    data: str = ""

    @property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{self.data}"


class File(_Block, frozen=True, tag="file"):
    """An attachment that is no image. A request carries its text, or a note, in its place."""

    media_type: str
    attachment_id: str
    name: str


class ToolCall(_Block, frozen=True, tag="tool_call"):
    id: str
    name: str
    input: dict[str, Any]
    replay: Any = None
    # The arguments as they came, where they were no JSON object. Such a call never runs.
    malformed: str | None = None
    # What a CLI calls this tool of its own.
    native_name: str | None = None


class ToolResult(_Block, frozen=True, tag="tool_result"):
    call_id: str
    name: str
    status: ToolStatus
    output: str
    duration_ms: int | None = None
    diff: str | None = None
    approval_id: str | None = None
    # Why it was denied, skipped or put to a person, for the page to translate.
    code: str | None = None
    images: tuple[Image, ...] = ()


Block: TypeAlias = Text | Thinking | Image | File | ToolCall | ToolResult


def new_call_id() -> str:
    """In a form that every provider takes back."""
    return f"call_{secrets.token_hex(8)}"
