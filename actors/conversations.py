"""What the API and the websocket can do with conversations. Changes go to the conversation's actor; reads do not."""

import math
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

import trio
from msgspec import UNSET

from actors import conversation_requests as requests
from actors import folders
from actors.clis.warming import CUT_SHORT, warm_up
from actors.context import Context
from actors.conversation import Conversation, Message, Request
from actors.live import LiveTurn
from actors.runtime import Address, ChildSpec, Restart, StartFailed, across_restarts
from actors.runtime.supervision import ensure_child
from actors.sources import pinning
from eyas.conversations import changes, records
from eyas.conversations.draft import Draft
from eyas.conversations.signals import Stop
from eyas.errors import Refusal, not_found
from eyas.gate.permissions import Approval
from eyas.security.access import User
from eyas.store import conversations as table
from eyas.store.storage import Db

T = TypeVar("T")

STOP_TIMEOUT = 2.0


def conversation_spec(context: Context, conversation_id: str) -> ChildSpec:
    address: Address[Message] = Address(f"conversation/{conversation_id}")
    return ChildSpec(address, lambda: Conversation(context, conversation_id), Restart.TRANSIENT, shutdown=1.0)


async def create(context: Context, user: User, wanted: changes.NewConversation) -> records.Conversation:
    conversation = changes.create(user.id, wanted, await _look_up(context, user, wanted), context.directory)
    await context.store.write(lambda db: table.insert(db, conversation))
    if not conversation.folders:
        folders.make_workspace(context, conversation)
    context.announce_change(conversation)
    warm_up(context, conversation)
    if (wanted.project_id or wanted.stage_id) and context.projects.value.stage(conversation).agent_id:
        await ask(context, user.id, conversation.id, requests.enter_stage)
        return await seen_by(context, user.id, conversation.id)
    return conversation


async def send(context: Context, user_id: str, conversation_id: str, message: changes.NewMessage) -> LiveTurn:
    """Returns once the message is on disk."""
    await context.pacer.admit()
    return await ask(context, user_id, conversation_id, lambda actor: requests.send(actor, message))


async def begin(context: Context, user: User, message: changes.NewMessage) -> LiveTurn:
    """A new conversation with its first message. A refused message leaves no empty conversation behind."""
    conversation = await create(context, user, changes.NewConversation())
    try:
        return await send(context, user.id, conversation.id, message)
    except Refusal:
        await delete(context, user.id, conversation.id)
        raise


async def resume(context: Context, user_id: str, conversation_id: str) -> LiveTurn:
    return await ask(context, user_id, conversation_id, requests.resume)


async def patch(context: Context, user: User, conversation_id: str, change: changes.ConversationPatch) -> None:
    looked = await _look_up(context, user, change)
    await ask(context, user.id, conversation_id, lambda actor: requests.patch(actor, change, looked))


async def decide(context: Context, approval: Approval, by: User, *, approve: bool, go_on: bool) -> Approval:
    work = partial(requests.decide, approval=approval, by=by, approve=approve, go_on=go_on)
    return await ask(context, approval.user_id, approval.conversation_id, work)


async def delete(context: Context, user_id: str, conversation_id: str) -> None:
    await ask(context, user_id, conversation_id, requests.delete)


async def stop(context: Context, user_id: str, conversation_id: str) -> bool:
    """Straight to the turn, since its conversation may be waiting for the disk. False if none was running."""
    await seen_by(context, user_id, conversation_id)
    if (turn := context.live.current(conversation_id)) is None:
        return False
    if turn.address.cell is None and not turn.draft.ended:
        # Nothing hears it yet. Its conversation starts it when the request in hand has been served.
        await ask(context, user_id, conversation_id, requests.nothing)
    turn.address.signal(Stop())
    with trio.move_on_after(STOP_TIMEOUT):
        await turn.settled.wait()
    return True


async def seen_by(context: Context, user_id: str, conversation_id: str) -> records.Conversation:
    """The access check: it is the user's own and private, or in a project that they are in."""
    return await context.store.glance(lambda db: table.require_seen(db, user_id, conversation_id))


async def thread(
    context: Context, user_id: str, conversation_id: str, *, before: str | None = None, limit: int = -1
) -> tuple[records.Conversation, list[records.Message]]:
    """The latest messages, or those before a given one, with a running reply as far as it has got."""

    def job(db: Db) -> tuple[records.Conversation, list[records.Message]]:
        conversation = table.require_seen(db, user_id, conversation_id)
        if before is None:
            return conversation, table.thread(db, conversation.head_id, limit)
        if (later := table.message(db, conversation_id, before)) is None:
            raise not_found("message")
        return conversation, table.thread(db, later.parent_id, limit)

    # A turn may end, or begin, while the read is under way.
    turns = context.live.of(conversation_id)
    conversation, stored = await context.store.read(job)
    if before is None and not turns and not (stored and stored[-1].meta and stored[-1].meta.outcome in CUT_SHORT):
        warm_up(context, conversation)
    return conversation, context.live.overlay(turns, conversation_id, stored)


async def draft_to_follow(
    context: Context, user_id: str, conversation_id: str, last_event_id: str | None
) -> Draft | None:
    """The turn that a returning watcher had not seen to its end, or else the running or the last one."""
    turn_id, _, position = (last_event_id or "").partition(".")

    def job(db: Db) -> list[records.Message | None]:
        head_id = table.require_seen(db, user_id, conversation_id).head_id
        return [table.message(db, conversation_id, one) for one in (None if position == "done" else turn_id, head_id)]

    turns = context.live.of(conversation_id)
    left_off, last = await context.store.read(job)
    live = {turn.id: turn.draft for turn in turns + context.live.of(conversation_id)}
    if left_off is None or left_off.role != "assistant":
        if current := context.live.current(conversation_id):
            return current.draft
        left_off = last
    return (live.get(left_off.id) or Draft(left_off)) if left_off and left_off.role == "assistant" else None


async def _look_up(
    context: Context, user: User, wanted: changes.NewConversation | changes.ConversationPatch
) -> changes.Looked:
    known = context.projects.value
    project = known.starting_from(user.id, wanted.project_id or None)
    typed = wanted.working_directories
    checked = None if typed is UNSET else await folders.checked(context, user, typed)
    return changes.Looked(project, checked, known, pins=await pinning.checked(context, user.id, wanted))


async def ask(context: Context, user_id: str, conversation_id: str, work: Callable[[Conversation], Awaitable[T]]) -> T:
    """Runs `work` in the conversation's actor, with nothing else changing it meanwhile. It may raise a Refusal."""

    async def attempt() -> T:
        address = context.live.children.get(conversation_id) or await ensure_child(
            context.conversations, conversation_spec(context, conversation_id)
        )
        # No timeout: the actor waits for nothing but the store, which has its own.
        result: T = await address.call(lambda reply: Request(user_id, work, reply), timeout=math.inf)
        return result

    try:
        return await across_restarts(attempt)
    except StartFailed as failure:
        if failure.exit.reason == "ignore":
            raise not_found("conversation") from None
        raise
