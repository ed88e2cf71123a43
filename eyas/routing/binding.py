"""Which model answers a conversation's next message, and why."""

from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from eyas.conversations.outcome import Notice
from eyas.conversations.records import Conversation
from eyas.errors import Refusal
from eyas.providers.directory import Directory, unavailable
from eyas.providers.models import ModelRef
from eyas.record import Record
from eyas.routing import effort
from eyas.routing.effort import EffortOptions, Wish
from eyas.routing.tiers import AUTO_TIERS, TierName

Reason: TypeAlias = Literal["override", "pinned", "default", "fallback", "auto", "agent", "parent"]


class Binding(Struct, frozen=True):
    model: ModelRef
    reason: Reason
    notice: Notice | None = None
    # The tier that it was routed through.
    tier: TierName | None = None


def resolve(conversation: Conversation, override: ModelRef | None, directory: Directory) -> Binding:
    """A model that the user chose is never swapped: without it, the message is refused.

    For Auto, this is the Standard tier until triage has spoken.
    """
    if override is not None:
        directory.require(override := directory.row_for(override))
        return Binding(override, "override")
    agent = directory.agent_of(conversation.agent_id)
    if conversation.binding == "inherit" and agent and agent.model_id:
        if model := directory.model_of(agent):
            return Binding(model, "agent")
        return replace(_own_or_default(conversation, directory), notice={"code": "agent-binding-unavailable"})
    if conversation.binding != "auto":
        return _own_or_default(conversation, directory)
    if directory.routing.auto_enabled and any(directory.tier_models(tier) for tier in AUTO_TIERS):
        return through_tier("standard", directory)
    binding = _own_or_default(conversation, directory)
    return replace(binding, notice=binding.notice or {"code": "auto_routing_unavailable"})


def through_tier(wanted: TierName, directory: Directory) -> Binding:
    """A tier that has no model hands over to Standard, and that to the default model."""
    for tier in (wanted, "standard"):
        if models := directory.tier_models(tier):
            return Binding(models[0], "auto", tier=tier)
    return Binding(require_default(directory), "auto")


def require_default(directory: Directory) -> ModelRef:
    if (default := directory.default_model()) is None:
        raise Refusal(400, "no_model_configured", "No model is set up. Switch one on under Providers.")
    return default


def stand_in(conversation: Conversation, binding: Binding, directory: Directory) -> ModelRef | None:
    """Who answers if the bound model fails. A default that EYAS fixed came from the Standard tier."""
    if binding.reason in ("override", "agent") or (binding.reason == "pinned" and conversation.picked):
        return None
    models = directory.tier_models(binding.tier or "standard")
    return models[1] if len(models) == 2 and models[0] == binding.model else None


def effort_wish(conversation: Conversation, binding: Binding, directory: Directory) -> Wish | None:
    of_tier = directory.routing.tier(binding.tier).effort if binding.tier else None
    agent = directory.agent_of(conversation.agent_id)
    return effort.first_wish(
        (conversation.effort, "conversation"),
        ("max" if conversation.orchestration == "deep" else None, "deep"),
        (agent.effort if agent else None, "agent"),
        (conversation.lineage.effort if conversation.lineage else None, "parent"),
        (of_tier, "tier"),
    )


def auto_effort_options(directory: Directory) -> EffortOptions:
    models = [model for tier in AUTO_TIERS for model in directory.tier_models(tier)[:1]]
    return effort.options_of_any([directory.facts(model).reasoning for model in models])


def effort_options(conversation: Conversation, directory: Directory) -> EffortOptions:
    try:
        binding = resolve(conversation, None, directory)
    except Refusal:
        return replace(effort.options_of(None), current=conversation.effort)
    if binding.reason == "auto":
        options = auto_effort_options(directory)
    else:
        options = effort.options_of(directory.facts(binding.model).reasoning)
    inherited = effort_wish(replace(conversation, effort=None), binding, directory)
    return replace(options, current=conversation.effort, inherited=inherited)


def require_effort_offered(conversation: Conversation, directory: Directory) -> None:
    now = effective_binding(conversation, directory)
    if now.provider_id and now.model_id and now.problem is None and conversation.binding != "auto":
        effort.require_offered(conversation.effort, directory.facts(ModelRef(now.provider_id, now.model_id)).reasoning)


def _own_or_default(conversation: Conversation, directory: Directory) -> Binding:
    own = conversation.model
    if own is None:
        return Binding(require_default(directory), "default")
    if directory.usable(own):
        return Binding(own, "parent" if conversation.parent_id and not conversation.picked else "pinned")
    if conversation.picked or (default := directory.default_model()) is None:
        raise unavailable(own)
    return Binding(default, "fallback", {"code": "model_fallback", "provider": own.provider_id, "model": own.model_id})


class EffectiveBinding(Record, frozen=True):
    """What `resolve` would say now."""

    provider_id: str | None
    model_id: str | None
    reason: Reason | None = None
    supports_images: bool | None = None
    # The code of the notice that the next reply would carry.
    warning: str | None = None
    # The code of the error that the next message would be refused with.
    problem: str | None = None


def effective_binding(conversation: Conversation, directory: Directory) -> EffectiveBinding:
    try:
        binding = resolve(conversation, None, directory)
    except Refusal as refusal:
        return EffectiveBinding(conversation.provider_id, conversation.model_id, problem=refusal.code)
    model, warning = binding.model, str(binding.notice["code"]) if binding.notice else None
    sees_images = directory.facts(model).supports_images
    return EffectiveBinding(model.provider_id, model.model_id, binding.reason, sees_images, warning)
