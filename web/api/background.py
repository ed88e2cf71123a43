"""Background runs and routines."""

from contextlib import suppress
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict

from actors import conversations
from actors.context import Context
from actors.unattended import driving, routines, starting
from eyas.conversations.views import ConversationSummary
from eyas.errors import Refusal
from eyas.providers.reasoning import Level
from eyas.record import Record, timestamp
from eyas.security.access import Caller
from eyas.store import runs
from eyas.store.storage import Db
from eyas.unattended.routines import Routine, RoutineFields, Short
from eyas.unattended.runs import Run
from eyas.unattended.schedule import upcoming
from eyas.unattended.terms import RunStatus
from web.routes import Area, Done

area = Area()

TIMES_SHOWN = 3


class RunOrder(Record, frozen=True):
    # With none, the card's colleague, or else its project's.
    agent_id: Short | None = None
    # With none, the card's title and thread are the task.
    instruction: Annotated[str, Meta(max_length=100_000)] = ""


class RoutineRun(RunStatus, frozen=True, kw_only=True):
    # Null where it was skipped.
    conversation_id: str | None
    created_at: str
    ended_at: str | None


class RoutineView(Record, frozen=True):
    id: str
    name: str
    agent_id: str
    prompt: str
    project_id: str | None
    effort: Level | None
    schedule: str
    time_zone: str
    paused: bool
    # None while it is paused.
    next_runs: list[str]
    last_run: RoutineRun | None


class Routines(Record, frozen=True):
    routines: list[RoutineView]


class RoutineRuns(Record, frozen=True):
    runs: list[RoutineRun]


class RoutineRunsQuery(Record, frozen=True):
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50


class ScheduleQuery(Record, frozen=True):
    schedule: Short
    time_zone: Short = "UTC"


class ScheduleTimes(Record, frozen=True):
    next_runs: list[str]


@area.route("POST", "/conversations/<conversation_id>/run", "chat", status=202)
async def start_run(context: Context, caller: Caller, conversation_id: str, body: RunOrder) -> ConversationSummary:
    """Have a colleague work on a card in the background. `run` says how that stands."""
    card = await conversations.ask(
        context,
        caller.user.id,
        conversation_id,
        lambda actor: starting.run_card(actor, body.agent_id, body.instruction),
    )
    return context.summary(card)


@area.route("DELETE", "/conversations/<conversation_id>/run", "chat")
async def stop_run(context: Context, caller: Caller, conversation_id: str) -> ConversationSummary:
    """Stop a card's background runs, also those that wait."""
    await driving.stop_and_wait(context, caller.user.id, conversation_id)
    return context.summary(await conversations.seen_by(context, caller.user.id, conversation_id))


@area.route("GET", "/routines", "read")
async def list_routines(context: Context, caller: Caller) -> Routines:
    """One's own routines."""
    return Routines(
        await context.store.read(lambda db: [_view(db, one) for one in runs.routines_of(db, caller.user.id)])
    )


@area.route("POST", "/routines", "chat", status=201)
async def create_routine(context: Context, caller: Caller, body: RoutineFields) -> RoutineView:
    """Add a routine. It needs a name, a colleague, a prompt and a cron schedule."""
    routine = await routines.create(context, caller.user.id, body)
    return await context.store.read(lambda db: _view(db, routine))


@area.route("PATCH", "/routines/<routine_id>", "chat")
async def change_routine(context: Context, caller: Caller, routine_id: str, body: RoutineFields) -> RoutineView:
    """Change or pause a routine. What it missed while paused is not made up for."""
    routine = await routines.change(context, caller.user.id, routine_id, body)
    return await context.store.read(lambda db: _view(db, routine))


@area.route("DELETE", "/routines/<routine_id>", "chat")
async def delete_routine(context: Context, caller: Caller, routine_id: str) -> Done:
    """Delete a routine. Its runs' conversations stay."""
    await routines.delete(context, caller.user.id, routine_id)
    return Done()


@area.route("POST", "/routines/<routine_id>/runs", "chat", status=202)
async def run_routine(context: Context, caller: Caller, routine_id: str) -> RoutineRun:
    """Run a routine now, even a paused one. Its schedule stays as it is."""
    return _run_view(await routines.run_now(context, caller.user.id, routine_id))


@area.route("GET", "/routines/<routine_id>/runs", "read")
async def list_routine_runs(context: Context, caller: Caller, routine_id: str, query: RoutineRunsQuery) -> RoutineRuns:
    """A routine's runs, the newest first."""
    found = await context.store.read(
        lambda db: runs.history(db, routines.own(db, caller.user.id, routine_id).id, query.limit)
    )
    return RoutineRuns(list(map(_run_view, found)))


@area.route("GET", "/schedule", "read")
async def preview_schedule(query: ScheduleQuery) -> ScheduleTimes:
    """When a schedule would next be due, or what is wrong with it."""
    return ScheduleTimes(upcoming(query.schedule, query.time_zone.strip(), timestamp(), TIMES_SHOWN))


def _view(db: Db, routine: Routine) -> RoutineView:
    times = []
    if not routine.paused:
        times.append(routine.next_at)
        with suppress(Refusal):  # Its history will name the cause.
            times += upcoming(routine.schedule, routine.time_zone, routine.next_at, TIMES_SHOWN - 1)
    settings = {name: value for name, value in asdict(routine).items() if name in RoutineView.__struct_fields__}
    last = next(map(_run_view, runs.history(db, routine.id, 1)), None)
    return RoutineView(**settings, next_runs=times, last_run=last)


def _run_view(run: Run) -> RoutineRun:
    return RoutineRun(
        **asdict(run.status), conversation_id=run.conversation_id, created_at=run.created_at, ended_at=run.ended_at
    )
