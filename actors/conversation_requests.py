"""The basic requests to a conversation. Each runs in its actor."""

from collections.abc import Callable
from functools import reduce
from itertools import product

from msgspec.structs import replace

from actors import folders, projects, send_keys
from actors.clis.warming import warm_up
from actors.conversation import Conversation
from actors.live import LiveTurn
from actors.runtime.cell import stop_together
from actors.scene import Scene
from actors.screening import screened
from eyas.conversations import changes, records
from eyas.conversations.announcements import ConversationDeleted, MessageAccepted
from eyas.conversations.attachments import MAX_BYTES_PER_MESSAGE
from eyas.conversations.changes import ConversationPatch, NewMessage
from eyas.conversations.records import Attachment, TurnRequest
from eyas.conversations.views import message_view
from eyas.errors import Refusal, too_large
from eyas.gate.permissions import Approval, Permissions
from eyas.routing.binding import resolve
from eyas.routing.calls import Origin
from eyas.security.access import User
from eyas.store import branches, sharing
from eyas.store import conversations as table
from eyas.store.storage import Db
from eyas.unattended.view import under


async def send(actor: Conversation, message: NewMessage) -> LiveTurn:
    return await send_keys.once(actor, message, lambda: accept(actor, message, actor.record))


async def accept(actor: Conversation, message: NewMessage, before: records.Conversation) -> LiveTurn:
    """The message follows the head of `before`."""
    context, request = actor.context, await actor.as_race(message.check(), message.content)
    origin = Origin("chat", actor.asker or actor.record.user_id, actor.id)
    content = await screened(context, origin, message, actor.binding_for(actor.record, request))
    had_title = bool(actor.record.title)
    record, question = changes.ask(before, content, await _attachments(actor, message))
    reordering = None
    if message.steer and context.live.current(actor.id):
        from actors import queueing

        reordering = await queueing.Reordering.of(actor)

    def also(db: Db, reply: records.Message) -> None:
        send_keys.claim(message, db, reply)
        if reordering:
            reordering.add_steering(db, (question, reply))

    turn = await actor.open_turn(record, request, question, also=also)
    if not had_title and content.strip():
        actor.opening = content
    context.announce(record, MessageAccepted(actor.id, message_view(actor.signed(question))))
    if reordering:
        reordering.show()
    return turn


async def nothing(actor: Conversation) -> None:
    """A request whose answer says that all before it have been served."""


async def resume(actor: Conversation) -> LiveTurn:
    last = await actor.context.store.read(lambda db: table.message(db, actor.id, actor.record.head_id))
    request = changes.resumed_request(last)
    if last and request.roster:
        request = await actor.as_race(replace(request, roster=None))
        await give_up_requests(actor, lambda turn_id: turn_id == last.id)
    return await actor.open_turn(actor.record, request)


async def give_up_requests(actor: Conversation, is_given_up: Callable[[str], bool]) -> None:
    """What those turns or their children asked for lapses, so that it is not done beside the new work."""
    context = actor.context
    if not context.permissions.value.approvals:
        return
    below: set[str] = set()
    for child in await context.store.read(lambda db: table.descendants(db, actor.id)):
        is_own = child.parent_id == actor.id
        if child.parent_id in below or (is_own and child.lineage and is_given_up(child.lineage.turn_id)):
            below.add(child.id)

    def is_over(one: Approval) -> bool:
        return is_given_up(one.turn_id) if one.conversation_id == actor.id else one.conversation_id in below

    if any(map(is_over, context.permissions.value.approvals.values())):
        await context.permissions.change(lambda old: old.lapsed(is_over))


async def patch(
    actor: Conversation, change: ConversationPatch, looked: changes.Looked, by: Scene | None = None
) -> None:
    """`by` is the turn whose tool asks for it."""
    before, known = actor.record, actor.context.projects.value
    changed = changes.patch(before, change, replace(looked, projects=known), actor.context.directory)
    is_moved = changed.project_id != before.project_id
    await (_move(actor, changed) if is_moved else actor.save(changed))
    actor.announce()
    warm_up(actor.context, changed)
    if is_moved or known.stage(before) != known.stage(changed):
        await enter_stage(actor, by)


async def enter_stage(actor: Conversation, by: Scene | None = None) -> None:
    """The card has come into its stage. If that has a colleague, and the card says anything, a run follows."""
    card = actor.record
    stage = actor.context.projects.value.stage(card)
    if stage.agent_id and (card.title or card.head_id) and not (card.parent_id or card.archived):
        from actors.unattended import starting

        await starting.enter_stage(actor, stage, by)


async def _move(actor: Conversation, moved: records.Conversation) -> None:
    """Its sub-conversations go along in the same transaction, so that they are always seen by the same people."""
    context, before, known = actor.context, actor.record, actor.context.projects.value
    if actor.asker != before.user_id or before.parent_id:
        raise Refusal(403, "not_yours_to_move", "Only its creator can move it. A sub-conversation follows its parent.")
    opens_up = known.is_shared(moved.project_id) and not known.is_shared(before.project_id)
    below: list[str] = []
    await actor.save(moved, also=lambda db: below.extend(sharing.take_along(db, moved, opens_up=opens_up)))
    # Their actors hold the records as they were.
    await stop_together(list(filter(None, map(context.actor_of, below))))
    await _leave_behind(actor, before, below)


async def _leave_behind(actor: Conversation, before: records.Conversation, below: list[str]) -> None:
    """To those who saw it only where it was, it is gone."""
    context, known = actor.context, actor.context.projects.value
    if left := set(known.people(before)).difference(known.people(actor.record)):
        context.projects.narrowings += 1
        for user_id, gone in product(left, [actor.id, *below]):
            context.hub.publish(user_id, ConversationDeleted(gone))
        await projects.shut_out(context, left, [actor.id, *below])


async def decide(actor: Conversation, approval: Approval, by: User, *, approve: bool, go_on: bool) -> Approval:
    context = actor.context
    asked = await context.store.read(lambda db: table.message(db, actor.id, approval.turn_id))
    request = replace((asked and asked.request) or TurnRequest(), approval_id=approval.id)
    if actor.id in context.live.children:
        # Its parent waits, so whatever is decided, the work goes on.
        go_on = approve or context.permissions.value.is_last_of_its_turn(approval)
    if go_on:
        if asked and asked.id not in await context.store.read(lambda db: branches.line(db, actor.record.head_id)):
            raise Refusal(409, "approval_off_branch", "This was asked on another branch. Switch to it first.")
        # If it cannot go on, nothing is decided.
        resolve(under(actor.record, request.run), request.model, context.directory)
    decided = await context.permissions.change(lambda old: old.decided(approval.id, by, approve=approve))
    if go_on:
        turn = await actor.open_turn(actor.record, request)
        if decided.awaits(approval.turn_id):
            await context.permissions.change(lambda old: old.handed_on(approval.turn_id, turn.id))
    else:
        actor.announce()
    return decided.approvals[approval.id]


async def delete(actor: Conversation) -> None:
    context = actor.context
    context.projects.value.require_may_delete(actor.asker or "", actor.record)
    below = await context.store.write(lambda db: table.delete(db, actor.id))
    actor.stop()
    context.clis.drop_spare(actor.id)
    for turn in context.live.of(actor.id):
        context.live.call_off(turn)
    context.announce(actor.record, ConversationDeleted(actor.id))
    # Before its files go, so that no tool call writes one afterwards.
    on_their_own = list(filter(None, map(context.actor_of, below)))
    await stop_together([*actor.cell.children.values(), *on_their_own])
    await folders.remove_files(context, actor.record, below)
    if actor.record.has_raced:
        from actors.racing import trees

        await trees.sweep(context)
    for gone in below:
        for turn in context.live.of(gone):
            context.live.call_off(turn)
        context.announce(actor.record, ConversationDeleted(gone))
    await context.permissions.change(
        lambda old: reduce(Permissions.without_conversation, below, old).without_conversation(actor.id)
    )


async def _attachments(actor: Conversation, message: NewMessage) -> list[Attachment]:
    if not (ids := list(dict.fromkeys(message.attachment_ids or ()))):
        return []
    found = await actor.context.store.read(lambda db: [table.attachment(db, actor.id, one) for one in ids])
    if None in found:
        raise Refusal(400, "attachment_not_found", "attachmentIds: no such attachment.", field="attachmentIds")
    if sum(attachment.size for attachment in found if attachment) > MAX_BYTES_PER_MESSAGE:
        raise too_large("attachmentIds", MAX_BYTES_PER_MESSAGE)
    return [attachment for attachment in found if attachment]
