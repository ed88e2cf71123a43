"""A CLI's tool calls, taken one by one through the same steps as any model's.

For one of the CLI's own tools, "running" it means letting the CLI go ahead and waiting for what it reports.
"""

import dataclasses
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import trio
from msgspec.structs import replace

from actors import placeholders
from actors.context import Context
from actors.listeners import Listener
from actors.live import LiveTurn
from actors.prompting import Material
from actors.runtime import Reply
from actors.tool_call import result
from actors.tool_steps import ToolSteps
from eyas.clis.planning import Grant
from eyas.conversations import attachments
from eyas.conversations.blocks import Block, Image, ToolCall, ToolResult
from eyas.folders.reach import Reach
from eyas.providers.models import ModelRef
from eyas.providers.request import ModelRequest, PromptMessage
from eyas.routing.calls import Call
from eyas.tools import toolbox
from eyas.tools.diffs import unified_diff
from eyas.tools.tool import Output, Tool, ToolContext, ToolError
from eyas.tools.toolbox import Parsed

MAX_COMPARED_BYTES = 4 * 2**20


@dataclasses.dataclass(slots=True)
class Delegation:
    """A call that the CLI is to carry out itself."""

    go_ahead: Callable[[], None]
    report: Reply[Output] = dataclasses.field(default_factory=Reply)


class CliSteps(ToolSteps):
    def __init__(
        self,
        context: Context,
        turn: LiveTurn,
        material: Material,
        reach: Reach,
        offered: Mapping[str, Tool[Any]],
        grant: Grant,
    ) -> None:
        tools = {**offered, **{name: toolbox.BUILT_IN[name] for name in grant.native}}
        super().__init__(context, turn, material.conversation, material.user, material.thread, reach, tools)
        self.grant, self.max_steps, self.is_confined = grant, turn.max_steps, True
        self._delegations: dict[str, Delegation] = {}
        self._results: dict[str, ToolResult] = {}
        # One side effect is decided at a time, so that an approval cannot be used twice.
        self._deciding = trio.Semaphore(1)

    def was_told(self, code: str) -> bool:
        """Whether an earlier reply of the conversation carries that notice."""
        return any(notice["code"] == code for one in self._thread if one.meta for notice in one.meta.notices)

    async def one(self, call: ToolCall, model: ModelRef, delegation: Delegation | None) -> ToolResult:
        holds = toolbox.side_effect_of(call, self._offered) is not None
        if holds:
            await self._deciding.acquire()

        def release() -> None:
            nonlocal holds
            if holds:
                holds = False
                self._deciding.release()

        def go_ahead() -> None:
            # A CLI may ask about a whole batch before it runs any of it.
            release()
            assert delegation
            delegation.go_ahead()

        if delegation:
            self._delegations[call.id] = Delegation(go_ahead, delegation.report)
        try:
            await self.run([call], model)
        finally:
            release()
        return self._results.pop(call.id)

    async def over_the_limit(self, call: ToolCall, model: ModelRef) -> None:
        self.outcome = self.outcome or "max_turns"
        await self.skip([call], model)

    def withheld(self, call: ToolCall) -> ToolResult:
        self._turn.draft.add([call])
        self._add(result(call, "denied", "This tool is not available here.", code="not_offered"))
        return self._results.pop(call.id)

    async def masked(self, outcome: ToolResult, call: Call, listener: Listener) -> ToolResult:
        if not self._context.privacy.value.policy.enabled:
            return outcome
        # The calls show which values were handed back, which may then stand in a result with nothing to mark them.
        blocks = [*(block for message in self._thread for block in message.blocks), *self._turn.draft.closed_blocks]
        calls: list[Block] = [block for block in blocks if isinstance(block, ToolCall)]
        messages = [PromptMessage("assistant", calls), PromptMessage("user", [outcome])]
        request = ModelRequest(model=call.request.model, messages=messages)
        sent = await placeholders.masked(self._context, replace(call, request=request), listener)
        block = sent.messages[-1].blocks[0]
        assert isinstance(block, ToolResult)
        return block

    async def images_of(self, outcome: ToolResult) -> tuple[Image, ...]:
        """With their data."""
        prompt = [PromptMessage("user", list(outcome.images))]
        if outcome.images:
            folder = self._context.home.attachments(self._turn.conversation_id)
            await trio.to_thread.run_sync(lambda: attachments.load(folder, prompt, sees_images=True))
        return tuple(block for block in prompt[0].blocks if isinstance(block, Image))

    async def _enter(self, calls: list[ToolCall], model: ModelRef | None) -> list[tuple[ToolCall, Parsed | ToolError]]:
        [(call, parsed)] = await super()._enter(calls, model)
        delegation = self._delegations.pop(call.id, None)
        if delegation and isinstance(parsed, Parsed) and call.input == calls[0].input and self._can_delegate(parsed):
            run = partial(_delegated, delegation, parsed.proposal.intent.writes)
            parsed = replace(parsed, tool=dataclasses.replace(parsed.tool, run=run))
        return [(call, parsed)]

    def _can_delegate(self, parsed: Parsed) -> bool:
        """Its sandbox lets no CLI write a guarded file, and without one its search would read protected ones."""
        intent = parsed.proposal.intent
        with suppress(ToolError):
            return (self.is_confined or not intent.searches) and not any(map(self._reach.is_guarded, intent.writes))
        return False

    def _add(self, outcome: ToolResult) -> None:
        self._results[outcome.call_id] = outcome
        super()._add(outcome)


async def _delegated(delegation: Delegation, writes: tuple[str, ...], context: ToolContext, _: object) -> Output:
    reach = context.reach
    real = [reach.resolve_write(path) for path in writes]
    before = [await trio.to_thread.run_sync(_text, reach, path) for path in real]
    delegation.go_ahead()
    output = await delegation.report.wait()

    def diff() -> str:
        changes = [(reach.shown(path), old, _text(reach, path)) for path, old in zip(real, before, strict=True)]
        return "".join(unified_diff(name, old, new) for name, old, new in changes if new is not None and new != old)

    if output.failed:
        raise ToolError(output.text)
    return replace(output, diff=await trio.to_thread.run_sync(diff) or None) if real else output


def _text(reach: Reach, path: str) -> str | None:
    with suppress(OSError, ToolError), reach.open(path) as file:
        return file.read(MAX_COMPARED_BYTES).decode(errors="replace")
    return None
