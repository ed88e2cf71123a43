"""Takes the calls of one step through the gate and runs them: reads side by side, the rest in order.

A call is on disk before it runs, and its result before the next side effect and before the model sees it.
"""

import dataclasses
from collections.abc import Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import trio
from msgspec.structs import replace

from actors import placeholders
from actors.context import Context
from actors.gatekeeper import Gatekeeper
from actors.live import LiveTurn
from actors.memory import TurnMemory
from actors.scene import Scene
from actors.staying_local import stays_local
from actors.tool_call import refusal, result, run_call
from actors.tool_row import ToolRow
from eyas.conversations.blocks import ToolCall, ToolResult, new_call_id
from eyas.conversations.outcome import Outcome
from eyas.conversations.records import Conversation, Message
from eyas.folders.reach import Reach
from eyas.gate.gate import GREEN, Verdict
from eyas.gate.resuming import REPEAT, Earlier, is_uncertain
from eyas.json_text import map_strings, strings_in
from eyas.privacy.mask import placeholders_in
from eyas.providers.models import ModelRef
from eyas.security.access import User
from eyas.store import conversations
from eyas.tools import toolbox
from eyas.tools.tool import Processes, Tool, ToolContext, ToolDenied, ToolError
from eyas.tools.toolbox import Parsed

if TYPE_CHECKING:
    from actors.edit_log import EditLog

TOOL_BUDGET = 100
READS_AT_ONCE = 8
AWAITS_APPROVAL = "This call has not run. It needs the user's approval, which has been asked for."


class ToolSteps:
    def __init__(
        self,
        context: Context,
        turn: LiveTurn,
        conversation: Conversation,
        user: User,
        thread: list[Message],
        reach: Reach,
        offered: Mapping[str, Tool[Any]],
    ) -> None:
        self._context, self._turn, self._thread, self._reach = context, turn, thread, reach
        self._scene = Scene(context, turn, conversation, user, thread, reach)
        self._gate = Gatekeeper(self._scene, offered)
        self._offered = offered
        self._memory = TurnMemory(context, user.id, conversation.project_id, partial(stays_local, self._scene))
        self._count = 0
        # Set once the turn is to end after this step.
        self.outcome: Outcome | None = None
        self.had_side_effects = False

    async def run(self, calls: list[ToolCall], model: ModelRef, *, from_model: bool = True) -> None:
        entered = await self._enter(calls, model if from_model else None)
        await self._save()
        reads: list[tuple[ToolCall, Parsed]] = []
        for call, parsed in entered:
            self._count += 1
            if self._count > TOOL_BUDGET:
                self.outcome = self.outcome or "tool_budget"
                self._add(result(call, "skipped", f"A turn may make {TOOL_BUDGET} calls.", code="tool_budget"))
            elif isinstance(parsed, ToolError):
                if isinstance(parsed, ToolDenied):
                    self._gate.record(call.name, Verdict("deny", parsed.code))
                self._add(refusal(call, parsed))
            elif (verdict := await self._gate.decide(parsed.proposal, self._earlier.uncertain)) is GREEN:
                reads.append((call, parsed))
            else:
                await self._read_together(reads)
                self._add(await self._gated(call, parsed, verdict, model))
                await self._save()
        await self._read_together(reads)
        await self._save()
        if self._turn.draft.meta.card:
            self.outcome = "waiting_approval"
        if self._turn.above and self._turn.family and not self.outcome:
            self._turn.family.require_budget()
        if (run := self._turn.request.run) and run.hops and not self.outcome:
            from actors.unattended.starting import require_budget

            await require_budget(self._context, run)

    async def skip(self, calls: list[ToolCall], model: ModelRef) -> None:
        for call, _ in await self._enter(calls, model):
            self._add(result(call, "skipped", "The turn had reached its limit of steps.", code="max_turns"))

    def refuse(self, calls: list[ToolCall]) -> None:
        """For a model that was offered no tools."""
        self._turn.draft.add(calls)
        for call in calls:
            self._add(result(call, "denied", "No tools were offered.", code="not_offered"))

    async def _enter(self, calls: list[ToolCall], model: ModelRef | None) -> list[tuple[ToolCall, Parsed | ToolError]]:
        """Into the draft as they would run, so that a person approves real values, not placeholders."""
        draft, entered = self._turn.draft, []
        taken = {block.id for block in draft.closed_blocks if isinstance(block, ToolCall)}
        is_masked = (
            model is not None and self._context.privacy.value.policy.enabled and not self._context.is_local(model)
        )
        for call in calls:
            call = replace(call, id=new_call_id()) if call.id in taken else call
            taken.add(call.id)
            parsed: Parsed | ToolError
            try:
                call, parsed = await self._parse_masked(call) if is_masked else (call, self._parse(call))
            except ToolError as error:
                parsed = error
            entered.append((call, parsed))
        draft.add([call for call, _ in entered])
        draft.not_started |= {call.id: call for call, _ in entered}
        self._turn.changed()
        return entered

    def _parse(self, call: ToolCall) -> Parsed:
        return toolbox.parse(call, self._offered)

    async def _unmasked(self, call: ToolCall) -> ToolCall:
        """Only for tools that stay on this machine."""
        tool, policy = toolbox.BUILT_IN.get(call.name), self._context.privacy.value.policy
        used = [match[0] for text in strings_in(call.input) for match in placeholders_in(text, policy)]
        if not used or tool is None or tool.category == "web":
            return call
        known = await placeholders.stored(self._context, self._turn.conversation_id)
        if (unknown := [name for name in used if name not in known.values]) and toolbox.side_effect_of(call):
            # Without its brackets, or this very result would make it known.
            raise ToolDenied(
                "unknown_placeholder", f"{unknown[0][1:-1]} stands for no known value, and must not be stored."
            )
        return replace(call, input=map_strings(call.input, known.restore, keys_too=True))

    async def _parse_masked(self, call: ToolCall) -> tuple[ToolCall, Parsed]:
        """A pattern is stored as the model wrote it: no mask would know a value that is escaped in it."""
        pattern = call.input.get("pattern") if call.name == "grep" else None
        call = await self._unmasked(call)
        if not isinstance(pattern, str) or "[" not in pattern:
            return call, self._parse(call)
        known = await placeholders.stored(self._context, self._turn.conversation_id)
        as_run = replace(call, input=call.input | {"pattern": known.restore_in_pattern(pattern)})
        return replace(call, input=call.input | {"pattern": pattern}), toolbox.parse(as_run)

    async def _gated(self, call: ToolCall, parsed: Parsed, verdict: Verdict, model: ModelRef) -> ToolResult:
        proposal = parsed.proposal
        if (
            verdict.action != "deny"
            and not verdict.approval_id
            and (done := self._earlier.take_finished(proposal.fingerprint))
        ):
            told = f"This call had already run before the interruption, and was not run again. It gave:\n{done.output}"
            return result(call, "skipped", told, code=REPEAT)
        if self.outcome == "waiting_approval" and verdict.action == "allow":
            return self._held_back(call)
        verdict = await self._gate.settle(proposal, call.input, verdict, model)
        if verdict.action == "deny":
            return result(call, "denied", verdict.detail, code=verdict.reason)
        if verdict.action == "ask":
            self.outcome = "waiting_approval" if verdict.parks else self.outcome
            return result(call, "needs_approval", AWAITS_APPROVAL, approval_id=verdict.approval_id, code=verdict.reason)
        if self.outcome == "waiting_approval":
            return self._held_back(call)
        self.had_side_effects |= proposal.intent.has_side_effects
        ran = await self._run(call, parsed)
        if is_uncertain(ran):
            self._earlier.uncertain.add(proposal.fingerprint)
        else:
            self._earlier.uncertain.discard(proposal.fingerprint)
        return replace(ran, approval_id=verdict.approval_id)

    def _held_back(self, call: ToolCall) -> ToolResult:
        return result(call, "skipped", "Not run: an earlier call of this step awaits approval.", code="after_approval")

    async def _read_together(self, reads: list[tuple[ToolCall, Parsed]]) -> None:
        """Empties the list."""

        async def work() -> None:
            while reads:
                self._add(await self._run(*reads.pop(0)))

        # They only wait here, and what bounds them is their providers' limits.
        children = sum(parsed.tool.category == "delegation" for _, parsed in reads)
        self.had_side_effects |= children > 0
        if len(reads) <= 1:
            return await work()
        async with trio.open_nursery() as nursery:
            for _ in range(min(len(reads), READS_AT_ONCE + children)):
                nursery.start_soon(work)
        return None

    @cached_property
    def _earlier(self) -> Earlier:
        return Earlier(self._thread, self._turn.request.queued, partial(toolbox.side_effect_of, offered=self._offered))

    @cached_property
    def _edit_log(self) -> "EditLog":
        from actors.edit_log import EditLog

        return EditLog(self._context.store, self._turn.conversation_id, self._turn.id, self._reach)

    def _tool_context(self, call: ToolCall, processes: Processes) -> ToolContext:
        context, row = self._context, ToolRow(self._context, self._turn, call)
        scene = dataclasses.replace(self._scene, call_id=call.id)
        return ToolContext(
            self._reach, context.config, processes, self._memory, context.web_search.value, row, scene=scene
        )

    async def _run(self, call: ToolCall, parsed: Parsed) -> ToolResult:
        if parsed.proposal.intent.writes:
            parsed = self._edit_log.watching(parsed)
        del self._turn.draft.not_started[call.id]
        ran = await run_call(self._turn, call, parsed, partial(self._tool_context, call))
        if ran.status == "denied":
            self._gate.record(call.name, Verdict("deny", ran.code or ""))
        return ran

    def _add(self, outcome: ToolResult) -> None:
        self._turn.draft.not_started.pop(outcome.call_id, None)
        self._turn.draft.add([outcome])
        self._turn.changed()

    async def _save(self) -> None:
        draft = self._turn.draft
        if draft.revision != draft.saved_revision and not draft.ended:
            revision, reply = draft.revision, draft.message()
            await self._context.store.write(lambda db: conversations.save_reply(db, reply))
            draft.saved_revision = revision
