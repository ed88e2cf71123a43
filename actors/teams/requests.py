"""What people do to a team's open card."""

from collections.abc import Sequence

from msgspec.structs import replace

from actors.cards import open_card
from actors.conversation import Conversation
from actors.teams.proposing import estimate
from eyas.agents.agents import Agent
from eyas.agents.built_in import agent_named
from eyas.conversations.announcements import MessageAccepted
from eyas.conversations.cards import TeamCard
from eyas.conversations.records import Message
from eyas.conversations.titles import first_words
from eyas.conversations.views import message_view
from eyas.errors import not_found
from eyas.providers.directory import Directory
from eyas.record import new_id
from eyas.store import conversations as table
from eyas.store.storage import Db
from eyas.teams import proposal
from eyas.teams.roster import TeamPhase, numbered


async def edit(actor: Conversation, turn_id: str, phases: Sequence[TeamPhase]) -> Message:
    reply, card = await _team_card(actor, turn_id)
    return await _save(actor, reply, card, proposal.checked(phases, actor.context.directory.agents))


async def create_missing(actor: Conversation, turn_id: str) -> Message:
    """Each gets the conversation's tool list, and so gains nothing by being created."""
    reply, card = await _team_card(actor, turn_id)
    lead = actor.context.tool_agent(actor.record)

    def with_missing(directory: Directory) -> Directory:
        for _, _, member in numbered(card.phases):
            if member.prompt and agent_named(directory.agents, member.name) is None:
                agent = Agent(new_id(), member.name, member.prompt, lead.tools if lead else (), kind="specialist")
                directory = directory.with_agent(replace(agent, description=first_words(member.prompt)))
        return directory

    directory = await actor.context.providers.change(with_missing)
    return await _save(actor, reply, card, proposal.staffed(card.phases, directory.agents))


async def _team_card(actor: Conversation, turn_id: str) -> tuple[Message, TeamCard]:
    reply, card = await open_card(actor, turn_id)
    if not isinstance(card, TeamCard):
        raise not_found("card")
    return reply, card


async def _save(actor: Conversation, reply: Message, card: TeamCard, phases: tuple[TeamPhase, ...]) -> Message:
    assert reply.meta is not None
    context, lead = actor.context, reply.meta.answered_by
    card = replace(card, phases=phases, estimate=estimate(context, lead, card.goal, phases))
    changed = replace(reply, meta=replace(reply.meta, card=card))

    def job(db: Db) -> None:
        table.save_answer(db, changed)
        table.update(db, actor.record)  # The card stays open.

    await context.store.write(job)
    context.announce(actor.record, MessageAccepted(actor.id, message_view(changed)))
    return changed
