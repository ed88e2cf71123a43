"""EYAS's own small model calls: no tools, no history, a capped answer, and never a reason for a turn to fail."""

import logging
from collections.abc import Callable, Sequence

import trio
from msgspec import Struct

from actors.context import Context
from actors.jobs import once
from actors.listeners import Listener
from actors.model_call import call_model, call_with_failover
from actors.runtime import ChildSpec, Job
from eyas.conversations import compaction, titles
from eyas.conversations.blocks import Text
from eyas.conversations.outcome import StopReason
from eyas.providers.failures import ProviderError
from eyas.providers.models import ModelRef
from eyas.providers.request import ModelRequest, PromptMessage
from eyas.routing.calls import Call, Origin
from eyas.routing.effort import Wish
from eyas.routing.tiers import TierName

TITLE_TIMEOUT = 60.0
TITLE_PATIENCE = 300.0
LOOK_AGAIN_AFTER = 0.25

log = logging.getLogger(__name__)


class Errand(Struct, frozen=True):
    origin: Origin
    instructions: str
    question: str
    max_tokens: int
    timeout: float


def models_of(context: Context, tier: TierName, *, stay_local: bool) -> list[ModelRef]:
    """What is said to a local model is told to no remote one."""
    models = [model for model in context.directory.tier_models(tier) if _may_work_unseen(context, model.provider_id)]
    return [model for model in models if not stay_local or context.is_local(model)]


def _may_work_unseen(context: Context, provider_id: str) -> bool:
    is_cli = context.directory.entry(provider_id).provider.kind == "cli"
    return not is_cli or context.clis.standing(provider_id).status == "verified"


async def ask(context: Context, errand: Errand, tier: TierName, models: Sequence[ModelRef]) -> str | None:
    """None where there is no model, no answer in time, or a failure."""
    listener = Listener()
    # Left to its default, a model that reasons would spend the whole cap on that.
    wish = Wish(context.directory.routing.tier(tier).effort or "none", "tier")

    async def call(model: ModelRef) -> StopReason:
        question = [PromptMessage("user", [Text(errand.question)])]
        request = ModelRequest(
            model=model.model_id, system=errand.instructions, messages=question, max_tokens=errand.max_tokens
        )
        return await call_model(context, Call(errand.origin, model.provider_id, request, wish), listener)

    with trio.move_on_after(errand.timeout):
        try:
            if models and await call_with_failover(models, listener, call) != "declined":
                longest = int(errand.max_tokens * compaction.CHARACTERS_PER_TOKEN * 2)
                return "".join(listener.pieces)[:longest].strip() or None
        except ProviderError as error:
            log.info("background_call_failed", extra={"purpose": errand.origin.purpose, "code": error.code})
    return None


async def ask_when_free(context: Context, errand: Errand, model: ModelRef) -> str | None:
    """For an answer that nobody waits for: it takes only a slot that is free, and gives it up when a turn wants it."""
    while context.directory.usable(model):
        if context.slots.is_free(context.directory.entry(model.provider_id)):
            with context.slots.giving_way(model.provider_id):
                return await ask(context, errand, "heartbeat", [model])
        await trio.sleep(LOOK_AGAIN_AFTER)
    return None


def heartbeat_models(context: Context, answered_by: ModelRef) -> list[ModelRef]:
    """Those that may see what was said to the model that answered."""
    return models_of(context, "heartbeat", stay_local=context.may_be_local(answered_by))


class Title(Job):
    def __init__(self, context: Context, errand: Errand, models: list[ModelRef], then: Callable[[str], None]) -> None:
        self._context, self._errand, self._models, self._then = context, errand, models, then

    async def run(self) -> None:
        with trio.move_on_after(TITLE_PATIENCE):
            for model in self._models:
                if title := titles.from_answer(await ask_when_free(self._context, self._errand, model) or ""):
                    return self._then(title)
        return None


def title_spec(
    context: Context, origin: Origin, message: str, answered_by: ModelRef, then: Callable[[str], None]
) -> ChildSpec | None:
    """None where the Heartbeat tier has no model that may see the message."""
    if not (models := heartbeat_models(context, answered_by)):
        return None
    errand = Errand(origin, titles.INSTRUCTIONS, titles.question(message), titles.MAX_TOKENS, TITLE_TIMEOUT)
    return once("title", Title(context, errand, models, then))
