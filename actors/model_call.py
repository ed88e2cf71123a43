"""The one way to a model. Every attempt is fitted, masked, admitted by the budget, and entered in the books."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import pairwise

import trio
from msgspec.structs import replace

from actors.context import Context
from actors.embedded import borrowed
from actors.listeners import Listener
from actors.meter import Meter
from actors.placeholders import masked
from actors.seat import Seat
from eyas.conversations.outcome import EffortOutcome, ErrorKind, StopReason, Usage
from eyas.providers.call import images_not_taken, stream_answer
from eyas.providers.catalog import cost_of
from eyas.providers.embedded.reports import Progress
from eyas.providers.entry import Entry
from eyas.providers.events import Answering
from eyas.providers.failures import MAX_ATTEMPTS, ProviderError, retry_wait
from eyas.providers.models import ModelRef
from eyas.providers.registry import EMBEDDED, Endpoint
from eyas.providers.wire.effort import output_limit
from eyas.routing import effort
from eyas.routing.calls import Call, counted_price, price_for, prompt_tokens
from eyas.routing.tiers import BudgetLimits

# What is set aside for an answer of unknown length.
EXPECTED_OUTPUT = 4096
LONGEST_OUTPUT = 128_000


class AnswerBroken(ProviderError):
    """It failed after some of it was shown, so nothing may take its place."""


async def call_with_failover(
    models: Sequence[ModelRef], listener: Listener, call: Callable[[ModelRef], Awaitable[StopReason]]
) -> StopReason:
    """The next model steps in for one that cannot be reached. One that refuses the request has the last word."""
    for model, successor in pairwise(models):
        try:
            return await call(model)
        except ProviderError as error:
            if isinstance(error, AnswerBroken) or error.kind in ("rejected", "isolation") or error.code == "cliSignIn":
                raise
            failed = {"failedProvider": model.provider_id, "failedModel": model.model_id, "kind": error.kind}
            listener.note(
                {"code": "failover", "provider": successor.provider_id, "model": successor.model_id, **failed}
            )
    return await call(models[-1])


async def call_model(context: Context, call: Call, listener: Listener) -> StopReason:
    """Tries again after a passing failure. Raises ProviderError."""
    attempts = 0
    while True:
        attempts += 1
        try:
            return await _attempt(context, call, listener)
        except ProviderError as error:
            if (wait := retry_wait(error, attempts)) is None:
                raise
            retry = {"attempt": attempts + 1, "maxAttempts": MAX_ATTEMPTS, "waitMs": round(wait * 1000)}
            listener.note({"code": "retrying", "kind": error.kind, **retry})
        await trio.sleep(wait)


async def _attempt(context: Context, call: Call, listener: Listener) -> StopReason:
    seat = listener.turn.seat if listener.turn else Seat()
    with ExitStack() as held:
        held.callback(seat.leave)
        # A CLI keeps its slot while its call is being judged, so the judge must not wait for one.
        if not (call.origin.purpose == "judge" and _entry(context, call).provider.kind == "cli"):
            await _take_slot(context, _entry(context, call), listener, seat)
        await _hold_money(context, call, listener, seat.money)
        # Only now: settings may have changed during either wait, and masking must match the address used.
        entry, is_local = _entry(context, call), context.is_local(call.model)
        call, fitted = _fitted(call, entry)
        listener.attempt(call.model, fitted)
        for notice in () if entry.provider.kind == "cli" else images_not_taken(entry.endpoint, call.request.messages):
            listener.note(notice)
        if not is_local and context.privacy.value.policy.enabled:
            call = replace(call, request=await masked(context, call, listener))
        else:
            listener.screened("local" if is_local else "off")
        meter = Meter(context, call, listener, fitted)
        ending: ErrorKind | None = "aborted"
        stop_reason: StopReason | None = None
        try:
            with _given_up_if_silent(context, listener, meter):
                stop_reason = await _stream(context, entry, call, meter, listener)
            ending = None
            context.refused_keys.pop(call.provider_id, None)
            return stop_reason
        except ProviderError as error:
            ending = error.kind
            if error.kind == "auth":
                context.refused_keys[call.provider_id] = entry.endpoint
            if meter.first_output_at is None:
                raise
            raise AnswerBroken(error.kind, error.code, error.detail) from error
        finally:
            meter.close(ending, stop_reason)


@contextmanager
def _given_up_if_silent(context: Context, listener: Listener, meter: Meter) -> Iterator[None]:
    """The turn's supervisor keeps the time. The same model is not asked again: that would double a long wait."""

    def give_up() -> bool:
        if meter.first_output_at is not None or scope.cancel_called:
            return False
        scope.cancel()
        return True

    with trio.CancelScope() as scope, ExitStack() as undo:
        if turn := listener.turn:
            turn.give_up_attempt = give_up
            undo.callback(setattr, turn, "give_up_attempt", None)
        yield
    if scope.cancelled_caught:
        seconds = context.config.model.cli.idle_timeout_ms / 1000
        raise ProviderError("timeout", "idle_timeout", f"Nothing was heard for {seconds:.0f} s.")


def _entry(context: Context, call: Call) -> Entry:
    if not context.directory.usable(call.model):
        raise ProviderError("rejected", "model_binding_unavailable", "The model was switched off meanwhile.")
    return context.directory.entry(call.provider_id)


async def _take_slot(context: Context, entry: Entry, listener: Listener, seat: Seat) -> None:
    if has_to_wait := not context.slots.is_free(entry):
        listener.waiting({"code": "provider_busy", "provider": entry.provider.id})
    seat.occupy(await context.slots.take(entry), lambda: context.slots.take(entry))
    if has_to_wait:
        listener.waiting(None)


async def _hold_money(context: Context, call: Call, listener: Listener, held: ExitStack) -> None:
    if context.directory.routing.budget == BudgetLimits() or not (usd := _expected_cost(context, call)):
        return
    standing = await context.ledger.hold(
        lambda: context.directory.routing.budget, usd, lambda: listener.waiting({"code": "budget_waiting"})
    )
    held.callback(context.ledger.release, usd)
    listener.waiting(None)
    if standing.level != "ok":
        listener.note(standing.notice("budget_warning"))


def _expected_cost(context: Context, call: Call) -> float:
    """Zero for a call that is free."""
    entry, last = _entry(context, call), context.ledger.last_cost.get(call.model, 0.0)
    request = _fitted(call, entry)[0].request
    usage = Usage(prompt_tokens(request), min(output_limit(request) or EXPECTED_OUTPUT, LONGEST_OUTPUT))
    known = price_for(call.model, usage.input_tokens, context.directory, context.config)
    price = counted_price(known, is_own=context.is_own(call.model))
    return max(cost_of(price, usage), last) if price else last


def _fitted(call: Call, entry: Entry) -> tuple[Call, EffortOutcome | None]:
    facts = entry.facts(call.request.model)
    outcome = effort.outcome(call.wish, facts.reasoning)
    return replace(
        call, request=replace(call.request, facts=facts, effort=outcome.effective if outcome else None)
    ), outcome


async def _stream(context: Context, entry: Entry, call: Call, meter: Meter, listener: Listener) -> StopReason:
    if entry.provider.kind == "cli":
        from actors.clis import calling

        return await calling.stream_answer(context, call, meter, listener)
    if call.provider_id != EMBEDDED:
        return await stream_answer(context.http, context.pacer, entry.endpoint, call.request, meter.emit)

    def on_progress(step: Progress) -> None:
        sizes = {"doneBytes": step.done_bytes, "totalBytes": step.total_bytes}
        listener.progress({"code": f"embedded_{step.phase}", "model": step.model, **sizes})

    async with borrowed(context.embedded, on_progress) as loaded:
        if loaded.instead_of:
            listener.note({"code": "embedded_fallback", "model": loaded.model, "wanted": loaded.instead_of})
            listener.emit([Answering(loaded.model)])
        meter.started_at = trio.current_time()
        endpoint = Endpoint(entry.provider, loaded.base_url, loaded.api_key)
        return await stream_answer(context.http, context.pacer, endpoint, call.request, meter.emit)
