"""Usage and traces: one's own, or for an admin everyone's."""

from collections.abc import AsyncIterator
from datetime import date, timedelta
from functools import partial
from typing import Annotated

from msgspec import Meta
from quart import Response

from actors.budget import today
from actors.context import Context
from eyas.record import Record
from eyas.routing.calls import Purpose
from eyas.security.access import Caller
from eyas.store import accounts, traces, usage
from eyas.store.storage import Db
from eyas.store.traces import Trace, TraceFilter
from eyas.store.usage import UsageReport
from eyas.watching import spreadsheet
from web.routes import Area

area = Area()

EXPORT_BATCH = 1000
# The export's columns, after the time, the user and the tools.
EXPORTED = (
    *("purpose", "provider", "model", "effort_requested", "effort_effective", "effort_source"),
    *("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "reasoning_tokens"),
    *("usd", "cost_source", "first_token_ms", "duration_ms", "stop_reason", "error_kind", "conversation_id", "turn_id"),
)

Name = Annotated[str, Meta(min_length=1, max_length=200)]


class UsageQuery(Record, frozen=True):
    days: Annotated[int, Meta(ge=1, le=366)] = 30
    user_id: Name | None = None

    @property
    def since(self) -> date:
        return today() - timedelta(days=self.days - 1)


class TraceQuery(UsageQuery, frozen=True):
    provider: Name | None = None
    purpose: Purpose | None = None
    conversation_id: Name | None = None
    failed: bool = False

    def filter_for(self, caller: Caller) -> TraceFilter:
        return TraceFilter(
            since=self.since,
            user_id=caller.whose_figures(self.user_id),
            provider=self.provider,
            purpose=self.purpose,
            conversation_id=self.conversation_id,
            failed=self.failed,
        )


class TracePageQuery(TraceQuery, frozen=True):
    before: Annotated[int, Meta(ge=0, le=2**62)] | None = None
    limit: Annotated[int, Meta(ge=1, le=500)] = 50


class TracePage(Record, frozen=True):
    traces: list[Trace]
    # For the next page, if there is one.
    before: int | None
    # Zero is for good.
    kept_for_days: int


@area.route("GET", "/observability/usage", "signed_in")
async def get_usage(context: Context, caller: Caller, query: UsageQuery) -> UsageReport:
    """Calls, tokens and cost by day, provider, model, purpose and user. Admins get everyone's, others their own."""
    user_id = caller.whose_figures(query.user_id)
    await context.ledger.saved()
    return await context.store.read(lambda db: usage.report(db, query.since, user_id))


@area.route("GET", "/observability/traces", "signed_in")
async def list_traces(context: Context, caller: Caller, query: TracePageQuery) -> TracePage:
    """Model calls, newest first. Admins get everyone's, others their own."""
    wanted = query.filter_for(caller)
    await context.ledger.saved()
    found = await context.store.read(lambda db: traces.page(db, wanted, query.before, query.limit + 1))
    before = found[query.limit - 1].number if len(found) > query.limit else None
    return TracePage(found[: query.limit], before, context.config.retention.trace_days)


@area.route("GET", "/observability/traces.csv", "signed_in", answers="text/csv")
async def export_traces(context: Context, caller: Caller, query: TraceQuery) -> Response:
    """All the calls that match, as CSV for a spreadsheet."""
    wanted = query.filter_for(caller)
    await context.ledger.saved()
    headers = {"Content-Disposition": f'attachment; filename="eyas-traces-{today()}.csv"', "Cache-Control": "no-store"}
    return Response(_exported(context, wanted), headers=headers, content_type="text/csv; charset=utf-8")


async def _exported(context: Context, wanted: TraceFilter) -> AsyncIterator[bytes]:
    names = {user.id: user.username for user in await context.store.read(accounts.users)}

    def batch(db: Db, before: int | None) -> tuple[bytes, int | None]:
        found = traces.page(db, wanted, before, EXPORT_BATCH)
        return spreadsheet.lines(_row(one, names) for one in found), found[-1].number if found else None

    yield spreadsheet.BYTE_ORDER_MARK + spreadsheet.lines([("at", "user", "tools", *EXPORTED)])
    lines, before = await context.store.read(partial(batch, before=None))
    while before is not None:
        yield lines
        lines, before = await context.store.read(partial(batch, before=before))


def _row(trace: Trace, names: dict[str, str]) -> list[str | float | None]:
    tools = " ".join(f"{name}:{count}" for name, count in trace.tools.items())
    return [trace.at, names.get(trace.user_id, trace.user_id), tools, *(getattr(trace, name) for name in EXPORTED)]
