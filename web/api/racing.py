"""God Mode: the roster, a conversation's races, and how the models have done."""

from typing import Annotated

from msgspec import Meta

from actors import conversations
from actors.context import Context
from actors.racing import entering, stored, trees
from eyas.conversations.announcements import ProvidersChanged
from eyas.racing import entry
from eyas.racing.entry import RaceOutlook
from eyas.racing.records import Race
from eyas.racing.roster import Roster
from eyas.racing.standings import RaceStandings, standings
from eyas.record import Record
from eyas.security.access import Caller
from eyas.store import races as table
from web.routes import Area

area = Area()

RACES = "/conversations/<conversation_id>/races"
RACES_COUNTED = 500

Index = Annotated[int, Meta(ge=0)]


class RaceStart(Record, frozen=True):
    id: str
    started_at: str


class RaceList(Record, frozen=True):
    races: list[RaceStart]


class RaceView(Record, frozen=True):
    race: Race
    # Null once the racers' copies are gone.
    kept_until: str | None


class RaceDiffQuery(Record, frozen=True):
    racer: str
    change: Index


class RaceDiff(Record, frozen=True):
    # Null for a file that is large, or no text.
    diff: str | None


class ChangesToApply(Record, frozen=True):
    # Indexes into the winner's changes.
    changes: Annotated[list[Index], Meta(min_length=1)]


@area.route("GET", "/god-mode/roster", "read")
async def get_roster(context: Context) -> Roster:
    """The models that race in every conversation that is in God Mode."""
    return await context.store.read(table.roster)


@area.route("PUT", "/god-mode/roster", "admin")
async def set_roster(context: Context, body: Roster) -> Roster:
    """Set 2 to 5 models, or none. Messages that were sent before keep the roster that they had."""
    entry.check(body, context.directory)
    await context.store.write(lambda db: table.put_roster(db, body))
    context.hub.publish(None, ProvidersChanged())
    return body


@area.route("GET", "/god-mode/standings", "read")
async def get_race_standings(context: Context, caller: Caller) -> RaceStandings:
    """Win rates and cost multiples by model, over the last 500 races that one may see."""
    found = await context.store.read(lambda db: table.seen_by(db, caller.user.id, RACES_COUNTED))
    return standings([(stored.as_now(context, race), title) for race, title in found])


@area.route("GET", "/conversations/<conversation_id>/race-outlook", "read")
async def get_race_outlook(context: Context, caller: Caller, conversation_id: str) -> RaceOutlook:
    """Who would race for the next message, at about what cost, or why it would be refused."""
    return await entering.outlook(context, await conversations.seen_by(context, caller.user.id, conversation_id))


@area.route("GET", RACES, "read")
async def list_races(context: Context, caller: Caller, conversation_id: str) -> RaceList:
    """A conversation's races, the newest first. Each has the id of its reply."""
    await conversations.seen_by(context, caller.user.id, conversation_id)
    return RaceList([RaceStart(*one) for one in await context.store.read(lambda db: table.starts(db, conversation_id))])


@area.route("GET", f"{RACES}/<race_id>", "read")
async def get_race(context: Context, caller: Caller, conversation_id: str, race_id: str) -> RaceView:
    """A race as far as it has got: steps, racers, reviews, the decision and what became of the winner's changes."""
    await conversations.seen_by(context, caller.user.id, conversation_id)
    race = await stored.read(context, conversation_id, race_id)
    return RaceView(race, trees.kept_until(race).isoformat() if stored.has_copies(context, race) else None)


@area.route("GET", f"{RACES}/<race_id>/diff", "read")
async def get_race_diff(
    context: Context, caller: Caller, conversation_id: str, race_id: str, query: RaceDiffQuery
) -> RaceDiff:
    """One of a racer's changes, by its index, for as long as the copies are kept."""
    race = (await get_race(context, caller, conversation_id, race_id)).race
    return RaceDiff(await stored.diff(context, race, query.racer, query.change))


@area.route("POST", f"{RACES}/<race_id>/apply", "chat")
async def apply_race_changes(
    context: Context, caller: Caller, conversation_id: str, race_id: str, body: ChangesToApply
) -> RaceView:
    """Apply changes of the winner's that were held back, or that a crash or Stop left undone."""
    await conversations.ask(
        context, caller.user.id, conversation_id, lambda actor: stored.apply(actor, caller.user, race_id, body.changes)
    )
    return await get_race(context, caller, conversation_id, race_id)
