"""Masking with a conversation's own placeholders, which are stored so that each keeps its meaning."""

import trio

from actors.context import Context
from actors.listeners import Listener
from eyas.privacy.audit import audit_entry
from eyas.privacy.mask import Placeholders, placeholders_in
from eyas.privacy.outbound import Masking
from eyas.providers.request import ModelRequest
from eyas.routing.calls import Call, prompt_tokens
from eyas.store import placeholders as table

# A prompt of more tokens, or of more messages, is masked in a thread.
MASKED_IN_PLACE, FEW_MESSAGES = 10_000, 200


async def masked(context: Context, call: Call, listener: Listener) -> ModelRequest:
    masking, request = await _mask(context, call, {})
    # Most requests hold nothing, and so need no look at the store.
    if call.origin.conversation_id and (masking.placeholders.added or masking.saw_tools):
        masking, request = await _with_stored(context, call, call.origin.conversation_id, (masking, request))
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


async def _with_stored(
    context: Context, call: Call, conversation_id: str, first: tuple[Masking, ModelRequest]
) -> tuple[Masking, ModelRequest]:
    known = await context.store.read(lambda db: table.load(db, conversation_id))
    masking, request = await _mask(context, call, known) if known else first
    added = masking.placeholders.added
    if added and not await context.store.write(lambda db: table.add(db, conversation_id, len(known), added)):
        return await _with_stored(context, call, conversation_id, first)
    return masking, request


async def _mask(context: Context, call: Call, known: dict[str, str]) -> tuple[Masking, ModelRequest]:
    masking, request = (
        Masking(context.privacy.value, known, quotes_tools=call.origin.purpose not in ("chat", "raw")),
        call.request,
    )
    if len(request.messages) <= FEW_MESSAGES and prompt_tokens(request) <= MASKED_IN_PLACE:
        return masking, masking.apply(request)
    return masking, await trio.to_thread.run_sync(masking.apply, request)
