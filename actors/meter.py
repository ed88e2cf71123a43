"""Measures and prices one attempt as its events pass, and enters it in the books however it ends."""

import re
from collections import Counter

import trio
from msgspec.structs import replace

from actors.budget import today
from actors.context import Context
from actors.listeners import Listener
from eyas.conversations.blocks import Text, Thinking, ToolCall
from eyas.conversations.compaction import CHARACTERS_PER_TOKEN
from eyas.conversations.outcome import Cost, EffortOutcome, ErrorKind, StopReason, Usage
from eyas.providers.catalog import cost_of
from eyas.providers.events import Answering, Event
from eyas.providers.failures import ProviderError
from eyas.record import timestamp
from eyas.routing.calls import Call, CallRecord, counted_price, is_plausible, price_for, prompt_tokens

# A model may write anything where a name belongs, and a trace holds no text.
TOOL_NAME = re.compile(r"[\w.-]{1,64}", re.ASCII)
MOST_TOOLS = 100
# These are made for a turn while it runs, but not heard by it.
WITHIN_A_TURN = ("triage", "summary", "judge", "plan", "team", "review")


class Meter:
    def __init__(self, context: Context, call: Call, listener: Listener, effort: EffortOutcome | None) -> None:
        self._context, self._call, self._listener = context, call, listener
        self._directory, self._is_own = context.directory, context.is_own(call.model)
        self.started_at = trio.current_time()
        self.first_output_at: float | None = None
        self._effort = effort
        # A CLI may say that it runs with another.
        self.effort_used = effort.effective if effort else None
        self._tools: Counter[str] = Counter()
        self._written = 0
        self._usage: Usage | None = None
        self._cost: Cost | None = None

    def emit(self, events: list[Event]) -> None:
        usage, events = self._usage, [event for event in events if is_plausible(event)]
        for event in events:
            if type(event) is Text or type(event) is Thinking:
                self._written += len(event.text)
            elif type(event) is ToolCall:
                self._count_tool(event.name)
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

    def mark_tool_call(self, name: str) -> None:
        """For a tool call that a CLI makes, which is no event. After it, nothing may take the attempt's place."""
        self.first_output_at = self.first_output_at or trio.current_time()
        self._count_tool(name)

    def _count_tool(self, name: str) -> None:
        is_fit = name in self._tools or (len(self._tools) < MOST_TOOLS and TOOL_NAME.fullmatch(name))
        self._tools[name if is_fit else "other"] += 1

    def require_budget(self) -> None:
        """For a CLI, which makes many round trips in one attempt. Raises ProviderError."""
        so_far = (self._cost.usd if self._cost else 0.0) + self._assumed(is_whole=False)
        for standing in self._context.ledger.standings(self._context.directory.routing.budget):
            if so_far and so_far >= standing.headroom:
                spent = f"${standing.spent + so_far:.2f} of the {standing.period} budget of ${standing.limit:.2f}"
                raise ProviderError("rejected", "budget_exceeded", f"{spent} is spent.")

    def _estimate(self) -> Cost | None:
        if self._usage is None or (self._cost is not None and self._cost.source == "reported"):
            return None
        price = price_for(self._call.model, self._usage.prompt_tokens, self._directory, self._context.config)
        return Cost(cost_of(price, self._usage), "estimated") if price else None

    def _assumed(self, *, is_whole: bool) -> float:
        """What an answer seems to have cost beyond what is known. Or a stop or a missing price would make it free."""
        if (is_whole and self._usage and self._cost) or (self.first_output_at is None and self._usage is None):
            return 0.0
        written = round(self._written / CHARACTERS_PER_TOKEN)
        seen = self._usage or Usage(prompt_tokens(self._call.request), written)
        if not is_whole:
            seen = replace(seen, output_tokens=max(written, seen.output_tokens))
        price = price_for(self._call.model, seen.prompt_tokens, self._directory, self._context.config)
        if self._cost is None:
            price = counted_price(price, is_own=self._is_own)
        return max(0.0, cost_of(price, seen) - (self._cost.usd if self._cost else 0.0)) if price else 0.0

    def close(self, error_kind: ErrorKind | None, stop_reason: StopReason | None) -> None:
        call, usage, ledger = self._call, self._usage, self._context.ledger
        if error_kind is None:
            ledger.last_cost[call.model] = self._cost.usd if self._cost else 0.0
        first_output, effort, turn = self.first_output_at, self._effort, self._listener.turn
        if turn is None and call.origin.purpose in WITHIN_A_TURN:
            turn = self._context.live.current(call.origin.conversation_id or "")
        record = CallRecord(
            at=timestamp(),
            day=today().isoformat(),
            purpose=call.origin.purpose,
            user_id=call.origin.user_id,
            conversation_id=call.origin.conversation_id,
            turn_id=turn.id if turn else None,
            provider=call.provider_id,
            model=call.request.model,
            effort_requested=effort.requested if effort else None,
            effort_effective=self.effort_used,
            effort_source=effort.source if effort else None,
            input_tokens=usage.input_tokens if usage else None,
            output_tokens=usage.output_tokens if usage else None,
            cache_read_tokens=usage.cache_read_tokens if usage else None,
            cache_write_tokens=usage.cache_write_tokens if usage else None,
            reasoning_tokens=usage.reasoning_tokens if usage else None,
            usd=self._cost.usd if self._cost else None,
            cost_source=self._cost.source if self._cost else None,
            assumed_usd=self._assumed(is_whole=error_kind is None and stop_reason != "stop_sequence"),
            first_token_ms=None if first_output is None else round((first_output - self.started_at) * 1000),
            duration_ms=round((trio.current_time() - self.started_at) * 1000),
            tools=dict(self._tools),
            stop_reason=stop_reason,
            error_kind=error_kind,
        )
        ledger.enter(record)
