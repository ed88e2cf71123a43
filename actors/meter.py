"""Measures and prices one attempt as its events pass, and enters it in the books however it ends."""

import trio

from actors.budget import today
from actors.context import Context
from actors.listeners import Listener
from eyas.conversations.outcome import Cost, ErrorKind, Usage
from eyas.providers.catalog import cost_of
from eyas.providers.events import Answering, Event
from eyas.record import timestamp
from eyas.routing.calls import Call, CallRecord, price_for


class Meter:
    def __init__(self, context: Context, call: Call, listener: Listener) -> None:
        self._context, self._call, self._listener = context, call, listener
        self._directory = context.directory
        self.started_at = trio.current_time()
        self.first_output_at: float | None = None
        self._usage: Usage | None = None
        self._cost: Cost | None = None

    def emit(self, events: list[Event]) -> None:
        usage = self._usage
        for event in events:
            if type(event) is Usage:
                self._usage = event
            elif type(event) is Cost:
                self._cost = event
            elif self.first_output_at is None and type(event) is not Answering:
                self.first_output_at = trio.current_time()
        if self._usage is not usage and (estimate := self._estimate()):
            self._cost = estimate
            events = [*events, estimate]
        self._listener.emit(events)

    def _estimate(self) -> Cost | None:
        if self._usage is None or (self._cost is not None and self._cost.source == "reported"):
            return None
        price = price_for(self._call.model, self._usage.prompt_tokens, self._directory, self._context.config)
        return Cost(cost_of(price, self._usage), "estimated") if price else None

    def close(self, error_kind: ErrorKind | None) -> None:
        call, usage, ledger = self._call, self._usage, self._context.ledger
        if error_kind is None:
            ledger.last_cost[call.model] = self._cost.usd if self._cost else 0.0
        first_output = self.first_output_at
        record = CallRecord(
            at=timestamp(),
            day=today().isoformat(),
            purpose=call.origin.purpose,
            user_id=call.origin.user_id,
            conversation_id=call.origin.conversation_id,
            provider=call.provider_id,
            model=call.request.model,
            input_tokens=usage.prompt_tokens if usage else None,
            output_tokens=usage.output_tokens if usage else None,
            usd=self._cost.usd if self._cost else None,
            first_token_ms=None if first_output is None else round((first_output - self.started_at) * 1000),
            duration_ms=round((trio.current_time() - self.started_at) * 1000),
            error_kind=error_kind,
        )
        ledger.enter(record)
