"""Which model answers a conversation's next message, and why."""

from typing import Literal, TypeAlias

from msgspec import Struct

from eyas.conversations.outcome import Notice
from eyas.conversations.records import Conversation
from eyas.errors import Refusal
from eyas.providers.directory import Directory, unavailable
from eyas.providers.models import ModelRef
from eyas.record import Record

Reason: TypeAlias = Literal["override", "pinned", "default", "fallback"]


class Binding(Struct, frozen=True):
    model: ModelRef
    reason: Reason
    notice: Notice | None = None


def resolve(conversation: Conversation, override: ModelRef | None, directory: Directory) -> Binding:
    """A model that the user chose is never swapped: without it, the message is refused."""
    if override is not None:
        directory.require(override)
        return Binding(override, "override")
    own = conversation.model
    if own is not None and directory.usable(own):
        return Binding(own, "pinned")
    default = directory.default_model()
    if own is not None and (conversation.picked or default is None):
        raise unavailable(own)
    if default is None:
        raise Refusal(400, "no_model_configured", "No model is set up. Switch one on under Providers.")
    if own is None:
        return Binding(default, "default")
    return Binding(default, "fallback", {"code": "model_fallback", "provider": own.provider_id, "model": own.model_id})


class EffectiveBinding(Record, frozen=True):
    """What `resolve` would say now. With a `problem`, which is an error code, a message would be refused."""

    provider_id: str | None
    model_id: str | None
    reason: Reason | None
    supports_images: bool | None
    problem: str | None


def effective_binding(conversation: Conversation, directory: Directory) -> EffectiveBinding:
    try:
        binding = resolve(conversation, None, directory)
    except Refusal as refusal:
        return EffectiveBinding(conversation.provider_id, conversation.model_id, None, None, refusal.code)
    model = binding.model
    return EffectiveBinding(
        model.provider_id, model.model_id, binding.reason, directory.facts(model).supports_images, None
    )
