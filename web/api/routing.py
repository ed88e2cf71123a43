"""Routing tiers, effort, the budget, and how each model has done."""

from datetime import timedelta
from typing import Annotated

from msgspec import Meta

from actors import background
from actors.budget import today
from actors.context import Context
from eyas.errors import not_found
from eyas.providers.models import ModelRef
from eyas.record import Record
from eyas.routing import binding, budget, effort
from eyas.routing.budget import BudgetLevel, Standing
from eyas.routing.effort import Effort, EffortOptions
from eyas.routing.tiers import AUTO_TIERS, TIERS, BudgetLimits, Tier, TierName
from eyas.store import usage
from eyas.store.usage import DayFigures, ModelFigures
from web.routes import Area

area = Area()


class TierView(Tier, frozen=True, kw_only=True):
    name: TierName
    # Where its work goes right now: its model, else its fallback. Background work skips a CLI that is not verified.
    answering: ModelRef | None
    is_local: bool | None


class RoutingView(Record, frozen=True):
    auto_enabled: bool
    tiers: list[TierView]


class RoutingPatch(Record, frozen=True):
    auto_enabled: bool


class TierChange(Record, frozen=True, forbid_unknown_fields=True):
    model: ModelRef | None = None
    fallback: ModelRef | None = None
    effort: Effort | None = None


class BudgetView(Record, frozen=True):
    level: BudgetLevel
    periods: list[Standing]


class EffortQuery(Record, frozen=True):
    provider_id: str | None = None
    model_id: str | None = None


class AnalysisQuery(Record, frozen=True):
    days: Annotated[int, Meta(ge=1, le=366)] = 30


class Analysis(Record, frozen=True):
    models: list[ModelFigures]
    days: list[DayFigures]


@area.route("GET", "/routing", "lists")
async def get_routing(context: Context) -> RoutingView:
    """The tiers, and whether conversations may be routed among them."""
    routing, views = context.directory.routing, []
    for name in TIERS:
        is_seen = name in AUTO_TIERS
        able = context.directory.tier_models(name) if is_seen else background.models_of(context, name, stay_local=False)
        tier, answering = routing.tier(name), next(iter(able), None)
        is_local = context.is_local(answering) if answering else None
        views.append(
            TierView(tier.model, tier.fallback, tier.effort, name=name, answering=answering, is_local=is_local)
        )
    return RoutingView(routing.auto_enabled, views)


@area.route("PATCH", "/routing", "admin")
async def change_routing(context: Context, body: RoutingPatch) -> RoutingView:
    """Allow Auto routing, or not."""
    await context.providers.change(lambda old: old.with_routing(auto_enabled=body.auto_enabled))
    return await get_routing(context)


@area.route("PUT", "/routing/tiers/<name>", "admin")
async def set_tier(context: Context, name: str, body: TierChange) -> RoutingView:
    """Set a tier's model, fallback and default effort. What is left out is cleared."""
    if (known := next((tier for tier in TIERS if tier == name), None)) is None:
        raise not_found("tier")
    await context.providers.change(
        lambda old: old.with_tier(known, Tier(body.model, body.fallback, effort.stored(body.effort)))
    )
    return await get_routing(context)


@area.route("GET", "/routing/budget", "admin")
async def get_budget(context: Context) -> BudgetView:
    """What has been spent today, this week and this month, against the limits."""
    standings = context.ledger.standings(context.directory.routing.budget)
    return BudgetView(budget.tightest(standings).level, standings)


@area.route("PUT", "/routing/budget", "admin")
async def set_budget(context: Context, body: BudgetLimits) -> BudgetView:
    """Set the limits. At 80% of one EYAS warns, at 100% it routes to the Quick tier, at 120% it refuses paid calls."""
    await context.providers.change(lambda old: old.with_routing(budget=body))
    return await get_budget(context)


@area.route("GET", "/model/effort-options", "lists")
async def get_effort_options(context: Context, query: EffortQuery) -> EffortOptions:
    """A model's effort levels. With no model, those that any tier of Auto routing offers."""
    directory = context.directory
    if not query.model_id:
        return binding.auto_effort_options(directory)
    model = ModelRef(query.provider_id, query.model_id) if query.provider_id else directory.find(None, query.model_id)
    return effort.options_of(directory.facts(model).reasoning)


@area.route("GET", "/model/analysis", "admin")
async def get_analysis(context: Context, query: AnalysisQuery) -> Analysis:
    """This installation's own cost, speed and failures, by model and by day."""
    since = today() - timedelta(days=query.days - 1)
    await context.ledger.saved()
    return await context.store.read(lambda db: Analysis(usage.by_model(db, since), usage.by_day(db, since)))
