"""Compaction on demand, as a supervised job."""

from msgspec.structs import replace

from actors.branching import busy
from actors.context import Context
from actors.jobs import run_job
from actors.listeners import Listener
from actors.prompting import Prompter, gather
from eyas.conversations import compaction
from eyas.conversations.records import Conversation
from eyas.errors import Refusal
from eyas.record import Record
from eyas.routing.binding import resolve
from eyas.store import conversations as table


class Compacted(Record, frozen=True):
    """From the next turn on, the digest is sent in place of that many messages."""

    messages: int
    digest: str
    summarised: bool
    tokens_before: int
    tokens_after: int


async def compact(context: Context, user_id: str, conversation: Conversation) -> Compacted:
    """The last question and its answer stay as they are. The call is entered in the books as that user's."""
    conversation = replace(conversation, user_id=user_id)
    if context.live.current(conversation.id):
        raise busy()
    model = resolve(conversation, None, context.directory).model

    async def work() -> Compacted:
        prompter = Prompter(context, await gather(context, conversation, conversation.head_id), model, Listener())
        await prompter.load_attachments()
        from_seq = compaction.cut_for(prompter.messages, 0)
        if not (earlier := compaction.split(prompter.messages, from_seq)[0]):
            raise Refusal(409, "nothing_to_compact", "There is nothing before the last question to shorten.")
        made = await prompter.compact(from_seq, compaction.room_in(prompter.facts), on_demand=True)
        await context.store.write(lambda db: table.save_compaction(db, made))
        sizes = map(compaction.tokens, (prompter.messages, compaction.compacted(prompter.messages, made)))
        return Compacted(len(earlier), made.digest, made.summarised, *sizes)

    return await run_job(context.jobs, f"compact/{conversation.id}", work)
