"""One tool call, as a child of its turn."""

from collections.abc import Callable
from functools import partial

import trio
from msgspec.structs import replace

from actors.jobs import once, unique
from actors.live import LiveTurn
from actors.processes import SpawnFailed, owned_process
from actors.runtime import Job
from eyas.conversations.blocks import ToolCall, ToolResult, ToolStatus
from eyas.conversations.history import UNFINISHED_CALL
from eyas.conversations.signals import ToolEnded, ToolStarted
from eyas.gate.resuming import NO_ANSWER
from eyas.tools.tool import Output, Processes, Row, ToolContext, ToolDenied, ToolError
from eyas.tools.toolbox import Parsed, within_limit


def result(call: ToolCall, status: ToolStatus, output: str, **more: str | int | None) -> ToolResult:
    return ToolResult(call.id, call.name, status, within_limit(output), **more)  # type: ignore[arg-type]


def refusal(call: ToolCall, error: ToolError) -> ToolResult:
    if isinstance(error, ToolDenied):
        return result(call, "denied", str(error), code=error.code)
    return result(call, "failed", str(error))


class ToolRun(Job):
    kind = "tool"

    def __init__(self, call: ToolCall, parsed: Parsed, context_with: Callable[[Processes], ToolContext]) -> None:
        self._call, self._parsed, self._context_with = call, parsed, context_with
        self.result: ToolResult | None = None

    async def run(self) -> None:
        call, started = self._call, trio.current_time()
        context = self._context_with(partial(owned_process, self.cell))
        try:
            output = await self._parsed.tool.run(context, self._parsed.input)
        except ToolError as error:
            self.result = refusal(call, error)
        except SpawnFailed as error:
            self.result = result(call, "failed", f"It could not be started: {error}")
        else:
            is_open = output.may_have_run and self._parsed.proposal.intent.has_side_effects
            self.result = result(
                call,
                "failed" if output.failed else "succeeded",
                f"{output.text} Whether the call took effect is not known." if is_open else output.text,
                duration_ms=round((trio.current_time() - started) * 1000),
                diff=output.diff and within_limit(output.diff),
                code=NO_ANSWER if is_open else output.code if output.failed else None,
            )
            if output.images and context.row:
                self.result = await _with_images(self.result, output, context.row)


async def _with_images(ran: ToolResult, output: Output, row: Row) -> ToolResult:
    kept = [await row.keep(image) for image in output.images]
    notes = ["[image]" if image else "[image omitted: it is no PNG, JPEG, GIF or WebP]" for image in kept]
    return replace(ran, output="\n".join(filter(None, [ran.output, *notes])), images=tuple(filter(None, kept)))


async def run_call(
    turn: LiveTurn, call: ToolCall, parsed: Parsed, context_with: Callable[[Processes], ToolContext]
) -> ToolResult:
    """A call that crashes, or that an admin kills, costs the turn only its own result."""
    run = ToolRun(call, parsed, context_with)
    turn.report(ToolStarted(call.id))
    await turn.spawn(once(unique(f"tool/{call.name}"), run)).exited.wait()
    turn.report(ToolEnded(call.id))
    if run.result is not None:
        return run.result
    if parsed.proposal.intent.has_side_effects:
        return result(call, "unknown", UNFINISHED_CALL)
    return result(call, "failed", "The call was ended before it had a result.")
