"""Reads a conversation's teams, with running members as far as they have got."""

from actors.context import Context
from actors.delegation import tree
from eyas.conversations.cards import TeamCard
from eyas.conversations.records import Conversation
from eyas.errors import not_found
from eyas.record import Record
from eyas.store import conversations, teams
from eyas.store.storage import Db
from eyas.teams.dashboard import TeamView, team_view


class TeamName(Record, frozen=True):
    id: str
    goal: str


class Teams(Record, frozen=True):
    # All that have started a member, the oldest first.
    teams: list[TeamName]
    team: TeamView | None


async def read(context: Context, lead: Conversation, team_id: str | None) -> Teams:
    below = await context.store.read(lambda db: conversations.descendants(db, lead.id))
    lines = {one.id: one.lineage for one in below if one.lineage}
    places = {one: line.membership for one, line in lines.items() if line.membership and line.ancestors[-1] == lead.id}
    ids = dict.fromkeys(place.team_id for place in places.values())
    cards = await context.store.read(lambda db: {one: card for one in ids if (card := _card_of(db, lead.id, one))})
    if team_id is not None and team_id not in cards:
        raise not_found("team")
    if not cards:
        return Teams([], None)
    shown = team_id or [*cards][-1]
    last_id, memory = await context.store.read(
        lambda db: (teams.last_reply(db, lead.id, shown), teams.entries(db, lead.id, shown))
    )
    root, *nodes = (await tree.of_turn(context, lead, last_id)).nodes
    numbers = {one: place.number for one, place in places.items() if place.team_id == shown}
    runs = {numbers[node.conversation_id]: node for node in nodes if node.conversation_id in numbers}
    theirs = numbers.keys() | {one for one, line in lines.items() if numbers.keys() & line.ancestors}
    worked = [node for node in nodes if node.conversation_id in theirs]
    names = [TeamName(one, card.goal) for one, card in cards.items()]
    return Teams(names, team_view(shown, cards[shown], root.status, runs, worked, memory))


def _card_of(db: Db, lead_id: str, team_id: str) -> TeamCard | None:
    first = conversations.message(db, lead_id, team_id)
    offer = first and conversations.message(db, lead_id, first.parent_id)
    return offer.meta.card if offer and offer.meta and isinstance(offer.meta.card, TeamCard) else None
