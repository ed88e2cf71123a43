"""A conversation as one of a background run's turns sees it. This is never stored."""

from msgspec.structs import replace

from eyas.agents.lineage import Lineage
from eyas.conversations.records import Conversation
from eyas.unattended.terms import Terms


def under(conversation: Conversation, terms: Terms | None) -> Conversation:
    if terms is None:
        return conversation
    follows = terms.agent_id != conversation.agent_id and conversation.binding == "pinned" and not conversation.picked
    lineage = Lineage(
        role="background",
        ancestors=terms.ancestors,
        agents_above=terms.agents_above,
        turn_id=terms.origin_id,
        call_id=None,
        tools=terms.tools,
        max_steps=terms.max_steps,
    )
    return replace(
        conversation,
        lineage=lineage,
        agent_id=terms.agent_id,
        binding="inherit" if follows else conversation.binding,
        folders=conversation.folders if terms.folders is None else terms.folders,
        orchestration="solo" if terms.solo else conversation.orchestration,
        voice="external" if terms.outward else conversation.voice,
    )
