"""Races that are read, or acted on, from outside their turn."""

import trio

from actors import folders
from actors.branching import settled_message
from actors.context import Context
from actors.conversation import Conversation
from actors.racing import promoting, trees
from eyas.conversations.announcements import RunTreeChanged
from eyas.errors import Refusal, not_found
from eyas.racing import comparing
from eyas.racing.records import APPLICABLE, Race, RaceChange
from eyas.security.access import User
from eyas.store import races as table


def as_now(context: Context, race: Race) -> Race:
    """One that has no ending and no turn was cut off by a crash."""
    is_running = trees.is_running(context, race.conversation_id, race.id)
    return race if is_running else race.ended("interrupted", race.updated_at)


async def read(context: Context, conversation_id: str, race_id: str) -> Race:
    # It may end while the read is under way.
    was_running = trees.is_running(context, conversation_id, race_id)
    race = await context.store.read(lambda db: table.get(db, race_id))
    if race is None or race.conversation_id != conversation_id:
        raise not_found("race")
    return race if was_running else as_now(context, race)


def has_copies(context: Context, race: Race) -> bool:
    return trees.base_of(context, race.id).is_dir()


async def diff(context: Context, race: Race, racer_id: str, index: int) -> str | None:
    racer = race.racer(racer_id)
    if racer is None or index >= len(racer.changes):
        raise not_found("race")
    _require_copies(context, race)
    change = racer.changes[index]
    return await trio.to_thread.run_sync(
        comparing.diff_of, trees.copies_of(context, race, racer_id)[change.folder], change
    )


async def apply(actor: Conversation, user: User, race_id: str, indexes: list[int]) -> None:
    """It runs in the conversation's actor, so no turn of its can start meanwhile."""
    context = actor.context
    race = await read(context, actor.id, race_id)
    await settled_message(actor, race_id)
    winner, wanted = race.winner, set(indexes)
    asked = {
        one for index, one in enumerate(winner.changes if winner else ()) if index in wanted and one.state in APPLICABLE
    }
    if winner is None or not asked:
        raise Refusal(409, "race_nothing_to_apply", "None of these changes is waiting to be applied.")
    _require_copies(context, race)
    outcome = race

    def note(changes: tuple[RaceChange, ...]) -> None:
        nonlocal outcome
        outcome = race.with_racer(winner.id, changes=changes)

    reach, _ = await folders.reach_of(context, actor.record, user)
    await promoting.promote(context, reach, race, asked, note)
    await context.store.write(lambda db: table.put(db, outcome))
    context.announce(actor.record, RunTreeChanged(actor.id))


def _require_copies(context: Context, race: Race) -> None:
    if not has_copies(context, race):
        raise Refusal(410, "race_copies_gone", "The racers' copies have been cleared away. Run the race again.")
