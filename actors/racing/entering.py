"""Makes a request into one for a race, or refuses it."""

from msgspec.structs import replace

from actors.context import Context
from eyas.conversations.compaction import text_tokens
from eyas.conversations.records import Conversation, TurnRequest
from eyas.errors import Refusal
from eyas.racing import entry
from eyas.racing.entry import RaceOutlook
from eyas.store import races as table
from eyas.store.conversations import thread
from eyas.store.storage import Db
from eyas.teams.proposal import goal_of_command

MESSAGES_COUNTED = 100


async def outlook(context: Context, conversation: Conversation, message: str = "") -> RaceOutlook:
    def job(db: Db) -> RaceOutlook:
        blocks = [block for one in thread(db, conversation.head_id, MESSAGES_COUNTED) for block in one.blocks]
        texts = [message, *(getattr(block, "text", None) or getattr(block, "output", "") for block in blocks)]
        return entry.outlook(table.roster(db), round(sum(map(text_tokens, texts))), context.directory, context.config)

    return await context.store.read(job)


async def with_roster(context: Context, conversation: Conversation, request: TurnRequest, message: str) -> TurnRequest:
    """One that names its model is for that model alone, and so are a command and one that nobody watches."""
    if request.model or not request.attended or goal_of_command(message) is not None:
        return request
    if request.plan:
        raise Refusal(409, "race_cannot_plan", "A race cannot begin with a plan. Turn off Plan first or God Mode.")
    ahead = await outlook(context, conversation, message)
    entry.require_fit(ahead)
    if not conversation.race_confirmed:
        told = "Several models would work and be paid. Set raceConfirmed on the conversation, and send it again."
        raise Refusal(409, "race_unconfirmed", told, estimateUsd=ahead.estimate_usd)
    return replace(request, roster=ahead.roster)
