"""Takes a conversation's runs a step further. All that changes one happens in that conversation's actor."""

import logging
from collections.abc import Callable
from contextlib import suppress

import trio
from msgspec.structs import replace

from actors import conversations
from actors.context import Context
from actors.conversation import Conversation
from actors.runtime import ActorError
from actors.screening import screened
from eyas.conversations import changes, records
from eyas.conversations.announcements import MessageAccepted, RoutinesChanged
from eyas.conversations.signals import Stop
from eyas.conversations.views import message_view
from eyas.errors import Refusal
from eyas.providers.models import ModelRef
from eyas.record import timestamp
from eyas.routing.binding import resolve
from eyas.routing.calls import Origin
from eyas.security.access import User
from eyas.store import accounts, branches, runs
from eyas.store import conversations as table
from eyas.store.storage import Db, StoreUnavailable
from eyas.unattended.runs import Run, Step, after_turn
from eyas.unattended.terms import AUTHOR, OPEN
from eyas.unattended.view import under

TRY_AGAIN_AFTER = 30.0

log = logging.getLogger(__name__)


async def advance_all(context: Context) -> str | None:
    """Returns when the next one is due. One with a turn under way wakes the scheduler when that ends."""
    times = []
    for conversation_id, project_id, creator_id in await context.store.read(runs.open_conversations):
        if context.live.current(conversation_id):
            continue
        # Not as the run's user, who may have left the project.
        project = context.projects.value.all.get(project_id or "")
        asker_id = project.user_id if project else creator_id
        try:
            times.append(await conversations.ask(context, asker_id, conversation_id, advance))
        except (Refusal, ActorError) as error:
            log.warning("run_not_advanced", extra={"conversation": conversation_id, "cause": type(error).__name__})
            times.append(timestamp(TRY_AGAIN_AFTER))
    return min(filter(None, times), default=None)


async def advance(actor: Conversation) -> str | None:
    """Runs take turns, and wait for a person's turn or card too."""
    for run in await actor.context.store.read(lambda db: runs.open_in(db, actor.id)):
        if actor.context.live.current(actor.id) or _has_open_card(actor.record):
            break
        step = await _next_step(actor, run)
        if step.run.state == "running":
            try:
                await _open_turn(actor, step)
                break
            except StoreUnavailable:
                raise
            except Refusal as refusal:
                step = Step(run.to("failed", refusal.code))
        if step.run != run:
            await _save(actor, step.run, runs.save)
        if step.run.state in OPEN:
            return step.wake_at
    return None


async def add(actor: Conversation, run: Run) -> None:
    await _save(actor, run, runs.add)


async def is_busy(actor: Conversation) -> bool:
    context = actor.context
    if context.live.current(actor.id) or context.permissions.value.awaits(actor.record.head_id):
        return True
    return _has_open_card(actor.record) or bool(await context.store.read(lambda db: runs.open_in(db, actor.id)))


async def stop(actor: Conversation) -> bool:
    """Ends all its runs, whatever they wait for. False if there was none."""
    context = actor.context
    found = await context.store.read(lambda db: runs.open_in(db, actor.id))
    turn = context.live.current(actor.id)
    if turn and turn.request.run:
        turn.address.signal(Stop())
    for run in reversed(found):
        await _save(actor, run.to("stopped"), runs.save)
        if run.turn_id:
            with suppress(ActorError):
                await context.withdraw_requests(run.turn_id)
    return bool(found)


async def stop_and_wait(context: Context, user_id: str, conversation_id: str) -> None:
    turn = context.live.current(conversation_id)
    if await conversations.ask(context, user_id, conversation_id, stop) and turn and turn.request.run:
        with trio.move_on_after(conversations.STOP_TIMEOUT):
            await turn.settled.wait()


def require_able(user: User | None) -> User:
    if user is None or not user.may_chat:
        raise Refusal(403, "run_user_disabled", "The user whose run this is can no longer start turns.")
    return user


def _has_open_card(record: records.Conversation) -> bool:
    """A task would close it, and be taken for a comment on a plan."""
    return record.open_card is not None and record.open_card.turn_id == record.head_id


async def _next_step(actor: Conversation, run: Run) -> Step:
    context, record = actor.context, actor.record
    approvals = context.permissions.value.approvals.values()
    if run.turn_id is None:
        if run.stage_id and (context.projects.value.stage(record).id != run.stage_id or record.archived):
            return Step(run.to("skipped", "run_moved_on"))
        return Step(run.to("failed", run.code) if run.code else run.to("running"))

    def read(db: Db) -> tuple[records.Message | None, bool]:
        is_shown = record.head_id == run.turn_id or run.turn_id in branches.line(db, record.head_id)
        return table.message(db, actor.id, run.turn_id), is_shown

    reply, is_shown = await context.store.read(read)
    # Its ending may not have been stored yet.
    reply = reply and context.live.overlay([], actor.id, [reply])[0]
    if reply is None or reply.meta is None or not is_shown:
        return Step(run.to("stopped", "run_overtaken"))
    if reply.meta.outcome == "interrupted" and await _child_awaits_person(actor, reply.id):
        run = replace(run, resumes=0)  # To wait through restarts is no crash loop.
    its_own = [one for one in approvals if one.turn_id == reply.id]
    step = after_turn(run, reply.meta, its_own, timestamp(), is_last=record.head_id == reply.id)
    # An approved call that a failure kept from running is still to be run.
    return replace(step, approval_id=step.approval_id or (reply.request.approval_id if reply.request else None))


async def _child_awaits_person(actor: Conversation, turn_id: str) -> bool:
    context = actor.context
    below = await context.store.read(lambda db: table.descendants(db, actor.id, [turn_id]))
    return any(context.permissions.value.awaits(child.head_id) for child in below)


async def _open_turn(actor: Conversation, step: Step) -> None:
    context, run, record = actor.context, step.run, replace(actor.record, run=step.run.status)
    require_able(await context.store.read(lambda db: accounts.user(db, run.user_id)))
    if run.user_id not in context.projects.value.people(record):
        raise Refusal(403, "run_user_left", "The user whose run this is has left the project.")
    context.directory.colleague(run.terms.agent_id)
    request, asked = replace(run.request, approval_id=step.approval_id), []
    if own := await _model_to_stay_on(actor, run):
        request = replace(request, model=own)
    if run.turn_id is None:
        if run.is_typed:
            binding = resolve(under(record, run.terms), request.model, context.directory)
            await screened(context, Origin("chat", run.user_id, actor.id), changes.NewMessage(run.task), binding)
        record, task = changes.ask(record, run.task, [])
        asked.append(replace(task, author_id=run.user_id if run.is_typed else AUTHOR))
    actor.asker = run.user_id
    turn = await actor.open_turn(
        record, request, *asked, also=lambda db, reply: runs.save(db, replace(run, turn_id=reply.id))
    )
    if own:
        turn.draft.note({"code": "kept_local"})
    for message in asked:
        context.announce(record, MessageAccepted(actor.id, message_view(message)))
    if (before := run.turn_id) and context.permissions.value.awaits(before):
        await context.permissions.change(lambda old: old.handed_on(before, turn.id))
    _tell_owner(context, run)


async def _model_to_stay_on(actor: Conversation, run: Run) -> ModelRef | None:
    """The local one that answered last, where the run would show the thread to a remote one that nobody chose now."""
    context, record = actor.context, actor.record
    binding = resolve(under(record, run.terms), run.request.model, context.directory)
    is_unasked = binding.reason == "fallback" or (binding.reason == "agent" and run.kind != "card")
    if not is_unasked or context.is_local(binding.model):
        return None
    thread = await context.store.read(lambda db: table.thread(db, record.head_id))
    # Where no reply got as far as a model, the thread was written for the conversation's own.
    answering = [message.meta.answered_by for message in thread if message.meta and message.meta.provider]
    last = answering[-1] if answering else record.model if thread else None
    return last if last and context.may_be_local(last) else None


async def _save(actor: Conversation, run: Run, write: Callable[[Db, Run], None]) -> None:
    """The conversation shows the run whose turn it is, or else the last one."""

    def job(db: Db) -> records.Conversation:
        write(db, run)
        record = replace(actor.record, run=next(iter(runs.open_in(db, actor.id)), run).status)
        table.update(db, record)
        return record

    actor.record = await actor.context.store.write(job)
    actor.announce()
    _tell_owner(actor.context, run)


def _tell_owner(context: Context, run: Run) -> None:
    if run.routine_id:
        context.hub.publish(run.user_id, RoutinesChanged())
