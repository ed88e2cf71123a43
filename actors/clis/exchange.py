"""One answer of a CLI: the host that its driver talks to, and the rules by which EYAS cuts it short."""

import math
from collections.abc import Sequence
from typing import Any

import trio
from msgspec.structs import replace

from actors.clis.driver import Permit
from actors.clis.session import Session
from actors.clis.steps import CliSteps, Delegation
from actors.listeners import Listener
from actors.meter import Meter
from actors.runtime import Reply
from eyas.clis import paths
from eyas.clis.profile import Failed, IsolationError
from eyas.clis.prompt import unmarked
from eyas.conversations.blocks import Image, Text, ToolCall, ToolResult, new_call_id
from eyas.conversations.outcome import Cost, Notice, StopReason, Usage
from eyas.mcp.serving import ToolReply
from eyas.providers.events import Event
from eyas.providers.failures import ProviderError
from eyas.providers.reasoning import Level
from eyas.providers.wire.stops import StopSequences
from eyas.routing.calls import Call
from eyas.tools import on_demand
from eyas.tools.tool import Output

CHARACTERS_PER_TOKEN = 4
# When an answer is cut short: for calls under way to end, and then for the CLI to report its usage.
CALLS_GRACE, INTERRUPT_GRACE = 2.0, 1.0
MAX_PLANS, MAX_PLAN_ENTRIES = 50, 50
DONE_INSTEAD = "EYAS has carried out this call itself, so do not repeat it. It gave:\n"
TURN_OVER = ToolReply("The turn has ended.", is_error=True)


class Exchange:
    _tasks: trio.Nursery

    def __init__(self, session: Session, call: Call, meter: Meter, listener: Listener, steps: CliSteps | None) -> None:
        self._session, self._call, self._meter, self._listener, self._steps = session, call, meter, listener, steps
        self._room = (call.request.max_tokens or math.inf) * CHARACTERS_PER_TOKEN
        self._stops = StopSequences(call.request.stop_sequences)
        self._step = self._calls = self._plans = 0
        self._has_spoken = self._opens_paragraph = self._is_over = False
        self._last_character = ""
        self._allowed: dict[str, Delegation] = {}
        # The calls in hand. Each has its event, which is set once its result is stored.
        self._open: dict[trio.Event, Delegation | None] = {}
        self._bridged: set[Reply[ToolReply]] = set()
        self._halted = trio.Event()
        self._halted_for: StopReason | None = None
        self._violation: IsolationError | None = None

    async def run(self, prompt: list[Text | Image]) -> StopReason:
        """Raises ProviderError."""
        session, stop_reason, failure = self._session, None, None
        session.pipe.on_output = lambda: self._meter.emit([])
        with session.watched():
            async with trio.open_nursery() as self._tasks:
                self._tasks.start_soon(session.keep_synced)
                if session.bridge:
                    session.bridge.run = self._bridge_call
                try:
                    with session.watched(), trio.CancelScope() as answering:
                        self._tasks.start_soon(self._cut_short, answering)
                        stop_reason = await session.driver.answer(prompt, self)
                except ProviderError as error:
                    failure = error
                finally:
                    self._is_over = True
                    for reply in self._bridged:
                        reply.send(TURN_OVER)
                if violation := self._violation or (failure if isinstance(failure, IsolationError) else None):
                    raise violation
                for stored in [stored for stored, own in self._open.items() if own and own.report.settled]:
                    await stored.wait()
                self._tasks.cancel_scope.cancel()
        if self._halted_for:
            return self._halted_for
        self._meter.emit(self._stops.flush())
        if failure:
            raise failure
        assert stop_reason
        return stop_reason

    def emit(self, events: list[Event]) -> None:
        if self._violation:
            return
        passed: list[Event] = []
        for event in events if self._halted_for else self._stops.filter(events):
            if isinstance(event, Usage | Cost):
                passed.append(event)
            elif not self._halted_for:
                passed.append(self._written(event.text) if isinstance(event, Text) else event)
        self._meter.emit(passed)
        if self._stops.reached:
            self._halt("stop_sequence")

    def _written(self, text: str) -> Text:
        # A mark may come apart from the character before it.
        before, self._last_character = self._last_character, text[-1:] or self._last_character
        text = unmarked(before + text)[len(before) :]
        if len(text) > self._room:
            text = text[: int(self._room)]
            self._halt("max_tokens")
        self._room -= len(text)
        gap = "\n\n" if self._opens_paragraph and self._has_spoken else ""
        self._has_spoken, self._opens_paragraph = True, False
        return Text(gap + text)

    def note(self, notice: Notice) -> None:
        if not self._violation:
            self._listener.note(notice)

    def plan(self, entries: Sequence[tuple[str, str]]) -> None:
        self._plans += 1
        if self._plans <= MAX_PLANS:
            shown = [{"text": text[:300], "status": status} for text, status in entries[:MAX_PLAN_ENTRIES]]
            # Numbered, or a plan that returns to an earlier state would be dropped as a repeat.
            self.note({"code": "cli_plan", "number": self._plans, "entries": shown})

    def runs_with(self, model: str | None, effort: Level | None) -> None:
        self._meter.effort_used = effort or self._meter.effort_used
        self._listener.runs_with(model, effort)

    def window_is(self, tokens: int) -> None:
        self._listener.window_is(tokens)

    def step(self) -> None:
        self._step += 1
        self._opens_paragraph = True
        self._listener.inner_step(self._step)

    async def permit(self, call_id: str, name: str, arguments: dict[str, Any]) -> Permit:
        common = self._session.profile.common_call(name, arguments)
        is_granted = common is not None and common[0] in self._session.plan.native
        # Otherwise EYAS carries it out, so that what runs is what the gate has seen.
        is_plain = common is not None and paths.are_plain(*common) and unmarked(arguments) == arguments
        decided: Reply[Permit] = Reply()

        def go_ahead() -> None:
            self._allowed[call_id] = delegation
            decided.send(Permit(True))

        async def decide() -> None:
            own = delegation if is_plain else None
            outcome = await self._take(*(common or (name[:100], arguments)), is_granted, own, name[:100])
            if outcome and not decided.settled:
                told = await self._told(outcome)
                preface = DONE_INSTEAD if outcome.status == "succeeded" else ""
                decided.send(Permit(False, preface + told.output))

        delegation = Delegation(go_ahead)
        self._tasks.start_soon(decide)
        return await decided.wait()

    def ran(self, call_id: str, name: str, output: str, *, failed: bool) -> None:
        if delegation := self._allowed.get(call_id):
            delegation.report.send(Output(output, failed=failed))
        elif not failed:
            self._violation = IsolationError(Failed("unasked_tool", f"{name[:100]} ran without EYAS's approval."))
            raise self._violation

    async def _bridge_call(self, name: str, arguments: dict[str, Any]) -> ToolReply:
        """It runs among the answer's own tasks, so that it neither ends with the request nor outlives the turn."""
        if self._is_over:
            return TURN_OVER
        reply: Reply[ToolReply] = Reply()

        async def work() -> None:
            is_granted = any(tool.name == name for tool in self._session.plan.bridged)
            meant, its_arguments = on_demand.unwrapped(name, arguments) if is_granted else (name, arguments)
            if outcome := await self._take(meant[:200], its_arguments, is_granted, None):
                assert self._steps
                told, images = await self._told(outcome), await self._steps.images_of(outcome)
                reply.send(ToolReply(told.output, images, is_error=told.status != "succeeded"))
                self._bridged.discard(reply)

        self._bridged.add(reply)
        self._tasks.start_soon(work)
        return await reply.wait()

    async def _take(
        self, name: str, arguments: dict[str, Any], is_granted: bool, delegation: Delegation | None, called: str = ""
    ) -> ToolResult | None:
        """None where the answer ends with this call."""
        steps = self._steps
        if steps is None or self._violation:
            self._halt("end_turn")
            return None
        self._meter.mark_tool_call(name)
        self._calls += 1
        self._opens_paragraph = True
        # A CLI's own ids are not ones that every provider takes back in a later turn.
        call, model = ToolCall(new_call_id(), name, unmarked(arguments)), self._call.model
        if called and called != name:
            call = replace(call, native_name=called)
        used = self._step + 1 if self._session.profile.limit_counts == "steps" else self._calls
        self._open[stored := trio.Event()] = delegation
        try:
            if used > steps.max_steps:
                await steps.over_the_limit(call, model)
            else:
                outcome = await steps.one(call, model, delegation) if is_granted else steps.withheld(call)
                if not steps.outcome:
                    self._meter.require_budget()
                    return outcome
            self._halt("tool_use")
            return None
        finally:
            del self._open[stored]
            stored.set()

    async def _told(self, outcome: ToolResult) -> ToolResult:
        assert self._steps
        return await self._steps.masked(outcome, self._call, self._listener)

    def _halt(self, stop_reason: StopReason) -> None:
        self._halted_for = self._halted_for or stop_reason
        self._halted.set()

    async def _cut_short(self, answering: trio.CancelScope) -> None:
        await self._halted.wait()
        with trio.move_on_after(CALLS_GRACE):
            while self._open:
                await next(iter(self._open)).wait()
        answering.deadline = trio.current_time() + INTERRUPT_GRACE
        if not self._is_over:
            await self._session.driver.interrupt()
