"""Masking with a conversation's own placeholders, which are stored so that each keeps its meaning."""

from functools import partial

import trio

from actors.context import Context
from actors.listeners import Listener
from eyas.conversations import compaction
from eyas.privacy.audit import audit_entry
from eyas.privacy.mask import Placeholders, placeholders_in
from eyas.privacy.outbound import Masking
from eyas.providers.request import ModelRequest
from eyas.routing.calls import Call
from eyas.store import placeholders as table

# A prompt of more tokens, or of more messages, is masked in a thread.
MASKED_IN_PLACE, FEW_MESSAGES = 10_000, 200


async def masked(context: Context, call: Call, listener: Listener) -> ModelRequest:
    masking, request = await _mask(context, call)
    listener.screened("scanned", masking)
    if masking.masked:
        context.ledger.enter(audit_entry("privacy.masked", call.origin, call.model, masking.masked))
    if masking.warned:
        context.ledger.enter(audit_entry("privacy.warned", call.origin, call.model, masking.warned))
    for code, types in (("privacy_masked", masking.newly_masked), ("privacy_warning", masking.newly_warned)):
        if types:
            listener.note({"code": code, "types": types})
    return request


async def stored(context: Context, conversation_id: str) -> Placeholders:
    return Placeholders(await context.store.read(lambda db: table.load(db, conversation_id)))


async def restore(context: Context, conversation_id: str, text: str) -> str:
    if not placeholders_in(text, context.privacy.value.policy):
        return text
    return (await stored(context, conversation_id)).restore(text)


async def _mask(context: Context, call: Call) -> tuple[Masking, ModelRequest]:
    conversation_id, request = call.origin.conversation_id, call.request
    is_short = len(request.messages) <= FEW_MESSAGES and (
        compaction.text_tokens(request.system) + compaction.tokens(request.messages) <= MASKED_IN_PLACE
    )

    async def attempt(known: dict[str, str]) -> tuple[Masking, ModelRequest]:
        masking = Masking(context.privacy.value, known, quotes_tools=call.origin.purpose not in ("chat", "raw"))
        return masking, masking.apply(request) if is_short else await trio.to_thread.run_sync(masking.apply, request)

    if conversation_id is None:
        return await attempt({})
    # Most requests hold nothing, and so need no look at the store. A long one costs more to mask twice.
    first = await attempt({}) if is_short else None
    if first and not (first[0].placeholders.added or first[0].saw_tools):
        return first
    while True:
        known = await context.store.read(lambda db: table.load(db, conversation_id))
        masking, sent = first if first and not known else await attempt(known)
        added = masking.placeholders.added
        add = partial(table.add, conversation_id=conversation_id, known_count=len(known), added=added)
        if not added or await context.store.write(add):
            return masking, sent
