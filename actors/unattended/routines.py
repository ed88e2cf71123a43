"""Keeps routines, and fires them."""

from msgspec import UNSET
from msgspec.structs import replace

from actors.context import Context
from actors.unattended.driving import require_able
from actors.unattended.starting import terms_for
from eyas.agents.agents import Agent
from eyas.conversations import changes, records
from eyas.conversations.announcements import RoutinesChanged
from eyas.errors import Refusal, not_found
from eyas.record import new_id, timestamp
from eyas.store import accounts, runs
from eyas.store import conversations as table
from eyas.store.storage import Db
from eyas.unattended.routines import CORRECTION, MOST_PER_USER, Routine, RoutineFields, edited
from eyas.unattended.runs import Run, new_run


async def create(context: Context, user_id: str, fields: RoutineFields) -> Routine:
    routine = edited(Routine(id=new_id(), user_id=user_id), fields, timestamp())
    _check(context, user_id, fields)

    def job(db: Db) -> None:
        if len(runs.routines_of(db, user_id)) >= MOST_PER_USER:
            message = f"A user has at most {MOST_PER_USER} routines. Delete some."
            raise Refusal(409, "too_many_routines", message, limit=MOST_PER_USER)
        runs.insert_routine(db, routine)

    await context.store.write(job)
    _changed(context, user_id)
    return routine


async def change(context: Context, user_id: str, routine_id: str, fields: RoutineFields) -> Routine:
    def job(db: Db) -> Routine:
        runs.save_routine(db, routine := edited(own(db, user_id, routine_id), fields, timestamp()))
        return routine

    _check(context, user_id, fields)
    routine = await context.store.write(job)
    _changed(context, user_id)
    return routine


async def delete(context: Context, user_id: str, routine_id: str) -> None:
    await context.store.write(lambda db: runs.delete_routine(db, own(db, user_id, routine_id).id))
    _changed(context, user_id)


async def run_now(context: Context, user_id: str, routine_id: str) -> Run:
    run, card = await context.store.write(lambda db: _start(db, context, own(db, user_id, routine_id), None))
    _changed(context, user_id, card)
    return run


async def fire_due(context: Context) -> str | None:
    """Returns when the next one is due."""
    for due in await context.store.read(lambda db: runs.routines_due(db, timestamp(), timestamp(CORRECTION))):
        await _fire(context, due)
    return await context.store.read(runs.next_due)


def own(db: Db, user_id: str, routine_id: str) -> Routine:
    if (routine := runs.routine(db, user_id, routine_id)) is None:
        raise not_found("routine")
    return routine


async def _fire(context: Context, routine: Routine) -> None:
    """The run and the routine's next time are one transaction, so that a crash leaves both or neither."""

    def job(db: Db) -> records.Conversation | None:
        now, key = timestamp(), f"{routine.id}@{routine.next_at}"
        if runs.routine(db, routine.user_id, routine.id) != routine:
            return None
        # Until it is planned again: this may be a machine that does not know its zone.
        runs.save_routine(db, replace(routine, paused=True))
        try:
            runs.save_routine(db, routine.planned(now))
            if routine.next_at <= now and runs.with_key(db, key) is None:
                return _start(db, context, routine, key)[1]
        except Refusal as refusal:
            run = _run(routine, Agent(routine.agent_id), None, key=None)
            runs.add_unstarted(db, run.to("skipped", refusal.code))
        return None

    _changed(context, routine.user_id, await context.store.write(job))


def _start(db: Db, context: Context, routine: Routine, key: str | None) -> tuple[Run, records.Conversation]:
    require_able(accounts.user(db, routine.user_id))
    if runs.is_under_way(db, routine.id):
        raise Refusal(409, "routine_busy", "Its last run has not ended yet.")
    known, agent = context.projects.value, context.directory.colleague(routine.agent_id)
    project = known.starting_from(routine.user_id, routine.project_id)
    wanted = changes.NewConversation(title=routine.name, project_id=routine.project_id, agent_id=agent.id)
    card = changes.create(routine.user_id, wanted, changes.Looked(project, projects=known), context.directory)
    run = _run(routine, agent, card.id, key)
    table.insert(db, card := replace(card, effort=routine.effort, run=run.status))
    runs.add(db, run)
    return run, card


def _run(routine: Routine, agent: Agent, conversation_id: str | None, key: str | None) -> Run:
    run = new_run("routine", routine.user_id, conversation_id, routine.prompt, terms_for(agent))
    return replace(run, routine_id=routine.id, key=key, is_typed=True)


def _check(context: Context, user_id: str, fields: RoutineFields) -> None:
    if fields.agent_id is not UNSET:
        context.directory.colleague(fields.agent_id)
    if fields.project_id:
        context.projects.value.joined(user_id, fields.project_id)


def _changed(context: Context, user_id: str, card: records.Conversation | None = None) -> None:
    context.hub.publish(user_id, RoutinesChanged())
    if card is not None:
        context.announce_change(card)
    context.scheduler.set()
