"""One call to a model, before any wire protocol has shaped it."""

from typing import Any, Literal

from msgspec import Struct

from eyas.conversations.blocks import Block
from eyas.providers.models import ModelFacts
from eyas.providers.reasoning import Level


class PromptMessage(Struct, frozen=True):
    """Tool results travel in a user's message."""

    role: Literal["user", "assistant"]
    blocks: list[Block]
    # Where it is a stored question, its place in the thread. History may be cut before such a one.
    question_seq: int = 0


class ToolDefinition(Struct, frozen=True):
    name: str
    description: str
    schema: dict[str, Any]


class ModelRequest(Struct, frozen=True, kw_only=True):
    model: str
    messages: list[PromptMessage]
    # What is known of the model, for the adapter to send only what it takes.
    facts: ModelFacts = ModelFacts()
    # One of the model's own levels. None sends no reasoning parameter.
    effort: Level | None = None
    system: str = ""
    tools: tuple[ToolDefinition, ...] = ()
    max_tokens: int | None = None
    temperature: float | None = None
    stop_sequences: tuple[str, ...] = ()
    # The window that a local server is to load the model with. Its adapter works that out.
    window: int | None = None
