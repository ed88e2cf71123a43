"""Edits, regenerates and switches branch. Nothing is overwritten: each only moves the conversation's head.

Each request runs in the conversation's actor.
"""

from msgspec import UNSET
from msgspec.structs import replace

from actors import conversation_requests as requests
from actors.conversation import Conversation
from actors.live import LiveTurn
from actors.send_keys import once
from eyas.conversations import plans
from eyas.conversations.changes import NewMessage
from eyas.conversations.records import Message, TurnRequest
from eyas.conversations.views import message_view
from eyas.errors import Refusal, invalid, not_found
from eyas.providers.models import ModelRef
from eyas.store import branches
from eyas.store import conversations as table
from eyas.store.storage import Db


def busy() -> Refusal:
    return Refusal(409, "conversation_busy", "Wait for the running turn to end, or stop it.")


async def edit(actor: Conversation, message_id: str, message: NewMessage) -> LiveTurn:
    return await once(actor, message, lambda: _edit(actor, message_id, message))


async def _edit(actor: Conversation, message_id: str, message: NewMessage) -> LiveTurn:
    original = await settled_message(actor, message_id)
    if original.role != "user":
        raise invalid("messageId", "Only a user's message can be edited.")
    if message.attachment_ids is UNSET:
        message = replace(message, attachment_ids=[one.id for one in message_view(original).attachments])
    if message.plan_first is UNSET:
        is_waiting = actor.context.summary(actor.record).status == "waiting_plan"
        plan = is_waiting or await actor.context.store.read(lambda db: _was_planned(db, original))
        message = replace(message, plan_first=plan)
    turn = await requests.accept(actor, message, replace(actor.record, head_id=original.parent_id))
    await _leave_branch(actor)
    return turn


async def regenerate(actor: Conversation, message_id: str, model: ModelRef | None) -> LiveTurn:
    """The question is answered afresh, however many replies its answer took."""
    chosen = await settled_message(actor, message_id)

    def question(db: Db) -> tuple[str | None, bool]:
        """Its id, and whether it asked for a plan first."""
        message: Message | None = chosen
        while message and message.role != "user":
            message = table.message(db, actor.id, message.parent_id)
        return (message.id, _was_planned(db, message)) if message else (None, False)

    head_id, plan = await actor.context.store.read(question)
    if head_id is None:
        raise invalid("messageId", "This reply answers no question.")
    request = await actor.as_race(TurnRequest(model, plan=plan))
    turn = await actor.open_turn(replace(actor.record, head_id=head_id), request)
    await _leave_branch(actor)
    return turn


async def select(actor: Conversation, message_id: str) -> None:
    if message_id in await actor.context.store.read(lambda db: branches.line(db, actor.record.head_id)):
        return
    chosen = await settled_message(actor, message_id)
    head = await actor.context.store.read(lambda db: table.message(db, actor.id, branches.newest_below(db, chosen)))
    assert head is not None
    await actor.save(replace(actor.record, head_id=head.id, open_card=head.open_card))
    actor.announce()
    actor.announce_thread()


async def settled_message(actor: Conversation, message_id: str) -> Message:
    """Refused while a turn runs."""
    message = await actor.context.store.read(lambda db: table.message(db, actor.id, message_id))
    if message is None:
        raise not_found("message")
    if actor.context.live.current(actor.id):
        raise busy()
    return message


def _was_planned(db: Db, question: Message) -> bool:
    """Then another try at it waits for a plan too."""
    return any(map(plans.began_with_plan, table.replies_to(db, question)))


async def _leave_branch(actor: Conversation) -> None:
    """What was asked for on the branch that is left lapses, so that it cannot allow a call on the new one."""
    context = actor.context
    actor.announce_thread()
    if context.permissions.value.approvals:
        kept = await context.store.read(lambda db: branches.line(db, actor.record.head_id))
        await requests.give_up_requests(actor, lambda turn_id: turn_id not in kept)
