"""A team's proposal while it is open, and its dashboard."""

from actors import conversations
from actors.context import Context
from actors.teams import dashboard, requests
from eyas.conversations.views import MessageView, message_view
from eyas.record import Record
from eyas.security.access import Caller
from eyas.teams.roster import TeamPhase
from web.routes import Area

area = Area()

TEAM = "/conversations/<conversation_id>/team"


class TeamQuery(Record, frozen=True):
    team_id: str | None = None


class TeamEdit(Record, frozen=True):
    phases: list[TeamPhase]


@area.route("GET", TEAM, "read")
async def get_team(context: Context, caller: Caller, conversation_id: str, query: TeamQuery) -> dashboard.Teams:
    """The newest team, or the one with the id `teamId`: its phases, members, usage and memory."""
    lead = await conversations.seen_by(context, caller.user.id, conversation_id)
    return await dashboard.read(context, lead, query.team_id)


@area.route("PUT", f"{TEAM}/<turn_id>", "chat")
async def edit_team(
    context: Context, caller: Caller, conversation_id: str, turn_id: str, body: TeamEdit
) -> MessageView:
    """Replace the phases on that reply's open card."""
    changed = await conversations.ask(
        context, caller.user.id, conversation_id, lambda actor: requests.edit(actor, turn_id, body.phases)
    )
    return message_view(changed)


@area.route("POST", f"{TEAM}/<turn_id>/specialists", "admin")
async def create_missing_specialists(
    context: Context, caller: Caller, conversation_id: str, turn_id: str
) -> MessageView:
    """Add the open card's missing specialists as agents, with the conversation's tool list."""
    changed = await conversations.ask(
        context, caller.user.id, conversation_id, lambda actor: requests.create_missing(actor, turn_id)
    )
    return message_view(changed)
