"""The conversations of routines, in the real tree."""

from msgspec.structs import replace

from actors import rail
from actors.retention import sweep_routines
from eyas.config import Memory, Retention
from eyas.conversations import changes
from eyas.conversations.records import Conversation
from eyas.record import new_id, timestamp
from eyas.store import conversations, runs
from eyas.unattended.routines import Routine
from eyas.unattended.runs import new_run
from eyas.unattended.terms import Terms
from tests.actors.memory_kit import ADA, new_home, running_tree

LONG_AGO = timestamp(-200 * 86_400)


def add(db, name, kind="routine", at=LONG_AGO, questions=1, routine_id="daily"):
    run = new_run(kind, ADA, name, "Report", Terms(run_id=name, origin_id=name, agent_id="engineer"))
    run = replace(run, routine_id=routine_id).to("completed")
    conversations.insert(db, record := Conversation(id=name, user_id=ADA, run=run.status, created_at=at, updated_at=at))
    runs.add(db, run)
    for _ in range(questions):
        record, question = changes.ask(record, "Report", [])
        conversations.update(db, replace(record, updated_at=at), question)


async def test_an_old_one_goes_with_its_files_unless_someone_worked_in_it_or_it_is_the_last(tmp_path):
    old = new_id()

    def fill(db):
        runs.insert_routine(db, Routine(id="daily", user_id=ADA, paused=True))
        add(db, old)
        add(db, new_id(), routine_id="deleted")
        add(db, "noted")
        add(db, "answered", questions=2)
        add(db, "recent", at=timestamp())
        add(db, "card", kind="card", routine_id=None)
        add(db, "last")

    async with running_tree(home := new_home(tmp_path), Memory("none")) as context:
        await context.store.write(fill)
        await sweep_routines(context)
        assert await context.store.read(lambda db: conversations.get(db, old)), "by default, all stay"
    async with running_tree(home, Memory("none"), retention=Retention(routine_days=180)) as context:
        await rail.add_note(context, ADA, "noted", "Keep this")
        (workspace := context.places.workspace(old)).mkdir(parents=True)
        await sweep_routines(context)
        left = await context.store.read(lambda db: {one.id for one in conversations.select(db, "")})
    assert left == {"noted", "answered", "recent", "card", "last"} and not workspace.exists()
