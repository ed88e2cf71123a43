"""Settles which model answers a turn, and which may step in."""

from msgspec.structs import replace

from actors import background
from actors.context import Context
from actors.live import LiveTurn
from eyas.conversations.records import Conversation
from eyas.providers.models import ModelRef
from eyas.routing import budget, triage
from eyas.routing.binding import Binding, resolve, stand_in, through_tier
from eyas.routing.calls import Origin
from eyas.routing.tiers import AUTO_TIERS, TierName

TRIAGE_TIMEOUT = 8.0


async def route(context: Context, conversation: Conversation, turn: LiveTurn, *, follows_up: bool) -> Binding:
    binding = resolve(conversation, turn.request.model, context.directory)
    if binding.reason != "auto":
        return binding
    standing = budget.tightest(context.ledger.standings(context.directory.routing.budget))
    if standing.level in ("downgrade", "stop") and context.directory.tier_models("quick"):
        return replace(through_tier("quick", context.directory), notice=standing.notice("budget_downgrade"))
    return through_tier(await _triage(context, conversation, turn.question or "", follows_up), context.directory)


def candidates(context: Context, conversation: Conversation, binding: Binding) -> list[ModelRef]:
    other = stand_in(conversation, binding, context.directory)
    may_step_in = other and (context.is_local(other) or not context.is_local(binding.model))
    return [binding.model, other] if other and may_step_in else [binding.model]


async def _triage(context: Context, conversation: Conversation, text: str, follows_up: bool) -> TierName:
    all_local = all(context.is_local(model) for tier in AUTO_TIERS for model in context.directory.tier_models(tier))
    origin = Origin("triage", conversation.user_id, conversation.id)
    errand = background.Errand(origin, triage.INSTRUCTIONS, triage.question(text), triage.MAX_TOKENS, TRIAGE_TIMEOUT)
    answer = await background.ask(
        context, errand, "triage", background.models_of(context, "triage", stay_local=all_local)
    )
    return triage.verdict(answer or "") or triage.by_look(text, follows_up=follows_up)
