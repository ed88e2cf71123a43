"""The backend of a conversation's turn on an API or local model: asks, runs the tools that are called, asks again."""

import itertools
import logging
import sqlite3
import time
from datetime import datetime
from typing import TYPE_CHECKING

from actors import attachments, folders, memory, routing
from actors.backend import Backend
from actors.context import Context
from actors.live import LiveTurn
from actors.model_call import AnswerBroken, call_model, call_with_failover
from actors.prompting import Material, Prompter, gather_for, sections_for
from actors.scene import Scene
from actors.staying_local import stays_local
from actors.tool_offer import Offer
from actors.tool_steps import ToolSteps
from eyas.conversations import compaction, plans
from eyas.conversations.assembly import Assembly
from eyas.conversations.attachments import omit_images
from eyas.conversations.blocks import ToolCall, new_call_id
from eyas.conversations.history import alternating, mend, speaking_last
from eyas.conversations.outcome import Ending, StopReason
from eyas.conversations.records import Conversation
from eyas.conversations.sections import Section, joined
from eyas.conversations.signals import StepStarted
from eyas.folders.reach import Reach
from eyas.gate.resuming import cut_short_work
from eyas.providers.failures import ProviderError
from eyas.providers.models import ModelRef
from eyas.providers.request import ModelRequest
from eyas.record import timestamp
from eyas.routing.binding import effort_wish
from eyas.routing.calls import Call, Origin
from eyas.routing.effort import Wish

if TYPE_CHECKING:
    from actors.clis.steps import CliSteps

# Sizes are estimates. When the provider knows better, the prompt is shrunk by this much, this often.
SHRINK_TO = 0.5
MAX_SHRINKS = 2
# File times are a little coarser than the clock.
CLOCK_SLACK_NS = 20_000_000

log = logging.getLogger(__name__)


class ModelLoop(Backend):
    _material: Material
    _reach: Reach
    _scene: Scene
    _wish: Wish | None

    def __init__(self, context: Context, conversation: Conversation, turn: LiveTurn) -> None:
        super().__init__(context, turn)
        self._conversation = conversation
        self._agent = context.tool_agent(conversation)
        self._offer = Offer(context, conversation, self.recorder)
        self._prompter: Prompter | None = None

    async def answer(self) -> Ending:
        context, turn, conversation = self.context, self.turn, self._conversation
        began_ns = time.time_ns() - CLOCK_SLACK_NS
        if (material := await gather_for(context, conversation, turn)) is None:
            return Ending("stopped")
        self._material = material
        binding = await routing.route(context, conversation, turn, follows_up=len(material.thread) > 1)
        self._wish = effort_wish(conversation, binding, context.directory)
        self._reach, skipped_folders = await folders.reach_of(context, conversation, material.user)
        model = binding.model
        turn.draft.update(provider=model.provider_id, model=model.model_id, binding=binding.reason, tier=binding.tier)
        turn.draft.started = True
        turn.changed()
        for notice in filter(None, [binding.notice, *skipped_folders]):
            self.recorder.note(notice)

        self._scene = scene = Scene(context, turn, conversation, material.user, material.thread, self._reach)
        if (turn.question or "").lstrip().startswith("/team") and not conversation.lineage:
            from actors.teams.proposing import on_command

            if team := await on_command(scene):
                return turn.draft.wait_on(team)
        self._offer.add_skill_files(material.briefing.skill_folders)
        await self._offer.follow(material.thread)
        if context.home.skills.is_dir() or plans.is_wanted(turn.request, material.thread):
            from actors.preliminaries import card_before_work

            if card := await card_before_work(context, turn, material, model, self._wish, self._offer.shown_to(model)):
                return turn.draft.wait_on(card)
        steps = ToolSteps(context, turn, conversation, material.user, material.thread, self._reach, self._offer.tools)
        approval = context.permissions.value.approvals.get(turn.request.approval_id or "")
        if approval and approval.status == "approved" and approval.is_open(timestamp()):
            call = ToolCall(new_call_id(), approval.tool, approval.input)
            await steps.run([call], model, from_model=False)
        if turn.request.approval_id and (plan := plans.waiting_in(material.thread)):
            return turn.draft.wait_on(plan)  # To approve an older call is not to approve the plan.
        if material.thread[-1].role == "assistant" and not steps.outcome:
            from actors.delegation.family import carry_over
            from actors.delegation.resuming import take_up_children
            from actors.teams.running import run_accepted

            await carry_over(scene)
            steps.had_side_effects |= await take_up_children(scene, model)
            steps.had_side_effects |= not conversation.lineage and await run_accepted(scene, model)
        ending = await self._loop(steps, routing.candidates(context, conversation, binding))
        if cut_short := cut_short_work(material.thread):
            began_ns = int(datetime.fromisoformat(cut_short.created_at).timestamp() * 1e9) - CLOCK_SLACK_NS
        cli_steps = self.recorder.cli_steps
        if steps.had_side_effects or cut_short or (cli_steps and cli_steps.had_side_effects):
            turn.draft.add(await attachments.produced(context, conversation.id, began_ns))
        return ending

    async def _loop(self, steps: ToolSteps, models: list[ModelRef]) -> Ending:
        for step in itertools.count(1):
            if steps.outcome is not None:
                return Ending(steps.outcome, "tool_use")
            if self.context.live.is_steered(self.turn):
                self.turn.gave_way = True
                self.recorder.note({"code": "steered"})
                return Ending.after("tool_use")
            self.turn.report(StepStarted())
            self.recorder.next_step(step)
            stop_reason = await call_with_failover(models, self.recorder, self._ask)
            assert self._prompter is not None
            # Something has been shown now, so no other model takes over.
            model, calls = self._prompter.model, self.recorder.calls
            models = [model]
            if (cli_steps := self.recorder.cli_steps) and cli_steps.outcome:
                return Ending(cli_steps.outcome, "tool_use")
            if not calls:
                return Ending.after(stop_reason)
            if not self._offer.shown_to(self._prompter.model):
                steps.refuse(calls)
                return Ending.after("end_turn")
            if step >= self.turn.max_steps:
                await steps.skip(calls, model)
                break
            await steps.run(calls, model)
        return Ending("max_turns", "tool_use")

    async def _ask(self, model: ModelRef) -> StopReason:
        if self._prompter is None or self._prompter.model != model:
            self._prompter = await self._new_prompter(model)
        while True:
            self.recorder.cli_steps = self._cli_steps(model)
            try:
                return await self._ask_within_window(self._prompter)
            except ProviderError as error:
                if isinstance(error, AnswerBroken) or not self._leave_out_what_is_refused(self._prompter, error):
                    raise

    def _cli_steps(self, model: ModelRef) -> "CliSteps | None":
        """A CLI runs its own loop, and so makes its calls in the middle of one answer."""
        if self.context.directory.entry(model.provider_id).provider.kind != "cli":
            return None
        if not (shown := self._offer.shown_to(model)):
            return None
        from actors.clis.steps import CliSteps
        from eyas.clis.planning import grant

        granted = grant(model.provider_id, self._agent, shown.values(), self._reach.folders)
        return CliSteps(self.context, self.turn, self._material, self._reach, self._offer.tools, granted)

    def _leave_out_what_is_refused(self, prompter: Prompter, error: ProviderError) -> bool:
        """It would be sent again with every later message, and fail each of them too."""
        if error.code == "tools_unsupported" and self._offer.shown_to(prompter.model):
            self._offer.refused_by(prompter.model)
            return True
        if error.kind == "rejected" and "image" in error.detail.lower():
            for notice in omit_images(prompter.messages + prompter.own, "the provider refused it"):
                prompter.sees_images = False
                self.recorder.note({**notice, "code": "images_refused"})
                return True
        return False

    async def _new_prompter(self, model: ModelRef) -> Prompter:
        material, conversation = self._material, self._conversation
        prompter = Prompter(self.context, material, model, self.recorder)
        await prompter.load_attachments()
        entry = self.context.directory.entry(model.provider_id)
        self.turn.assembly = assembly = Assembly(conversation, self.turn.id, entry, model.model_id)
        if self.context.withholds_memory(conversation):
            assembly.update(recall="external" if self.context.directory.speaks_outward(conversation) else "shared")
            return prompter
        question, recalled = material.question, None
        try:
            recalled = await memory.recall(
                self.context,
                conversation.user_id,
                conversation.project_id,
                self.turn.question or "",
                prompter.facts.context_window,
                can_search=bool(self._offer.shown_to(prompter.model)),
                is_local=lambda: stays_local(self._scene),
            )
        except* sqlite3.Error as errors:
            log.error("recall_failed", exc_info=errors)
            assembly.update(recall="failed")
        if recalled and not recalled.notes:
            assembly.update(recall="no_room")
        elif question and recalled:
            prompter.attach(Section("memory-recall", recalled.text))
            assembly.recalled(recalled)
            self.recorder.note({"code": "memory_recalled", "notes": recalled.notes, "tokens": recalled.tokens})
        return prompter

    async def _ask_within_window(self, prompter: Prompter) -> StopReason:
        model, window, offered = prompter.model, prompter.facts.context_window, self._offer.shown_to(prompter.model)
        tools = tuple(tool.definition for tool in offered.values())
        briefing, reach = self._material.briefing, self._reach.folders
        sections = sections_for(self.context, self._conversation, briefing, model, offered, reach)
        system = joined(sections)
        tool_sizes = {name: tool.tokens for name, tool in offered.items()}
        overhead = round(compaction.text_tokens(system)) + sum(tool_sizes.values())
        own = [] if self.turn.draft.is_empty else mend([self.turn.draft.message()], model.provider_id)
        origin = Origin("chat", self._conversation.user_id, self._conversation.id)
        room, last_size = compaction.room_in(prompter.facts) - overhead, 0
        refused: ProviderError | None = None
        for _ in range(1 + MAX_SHRINKS):
            sent = await prompter.fit(max(room, compaction.SMALLEST_ROOM), own)
            size = compaction.tokens(sent)
            if refused and size >= last_size:
                break
            if window and size > window * compaction.OVERESTIMATE:
                detail = f"The message takes about {size:,} tokens, and the model's window holds {window:,}."
                raise ProviderError("rejected", "context_overflow", detail)
            request = ModelRequest(
                model=model.model_id, system=system, messages=alternating(speaking_last(sent)), tools=tools
            )
            assert self.turn.assembly is not None
            self.turn.assembly.calling(request, sections + prompter.turn_sections, tool_sizes, size)
            try:
                return await call_model(
                    self.context, Call(origin, model.provider_id, request, self._wish), self.recorder
                )
            except ProviderError as error:
                if error.code != "context_overflow" or isinstance(error, AnswerBroken):
                    raise
                refused, last_size, room = error, size, int(size * SHRINK_TO)
        assert refused is not None
        raise refused
