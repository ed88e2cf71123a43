"""The backend of a turn in God Mode: copies, racers, reviews, the decision, and the winner's changes."""

import time
from contextlib import suppress
from string import ascii_uppercase

import trio
from msgspec.structs import replace

from actors import attachments, folders, placeholders
from actors.backend import Backend
from actors.context import Context
from actors.delegation.charges import charge_of
from actors.delegation.child import ChildResult, run_child
from actors.delegation.family import earlier_runs, family_of
from actors.live import LiveTurn
from actors.model_loop import CLOCK_SLACK_NS
from actors.prompting import gather_for
from actors.racing import promoting, trees
from actors.racing.reviewing import Reviewer
from actors.runtime import Exit
from actors.scene import Scene
from eyas.agents.children import Brief
from eyas.agents.run_tree import total_cost
from eyas.conversations.announcements import RunTreeChanged
from eyas.conversations.blocks import Text
from eyas.conversations.outcome import Ending, TurnError, Usage
from eyas.conversations.records import Conversation, Message
from eyas.conversations.signals import Delegating
from eyas.errors import Refusal
from eyas.privacy.clipping import clipped
from eyas.racing.decision import decide, unique_insights
from eyas.racing.records import Race, RaceChange, RaceEnd, RacePhase, Racer, RaceStep, StepKind
from eyas.record import new_id, timestamp
from eyas.store import conversations, races
from eyas.store.storage import Db, StoreUnavailable
from eyas.tools.tool import ToolDenied

# Where its agent sets none. More than in a chat, since nobody can tell a racer to go on.
MAX_STEPS = 50
LOOK_EVERY = 0.25
MAX_KEPT_TEXT = 30_000


class RaceTurn(Backend):
    _scene: Scene
    _trees: trees.Trees

    def __init__(self, context: Context, conversation: Conversation, turn: LiveTurn) -> None:
        super().__init__(context, turn)
        roster = turn.request.roster
        assert roster is not None
        self._conversation, now = conversation, timestamp()
        racers = tuple(Racer(id=new_id(), model=model) for model in roster.models)
        self._race = Race(
            id=turn.id, conversation_id=conversation.id, roster=roster, racers=racers, started_at=now, updated_at=now
        )
        self._saved: Race | None = None
        self._saving = trio.Lock()
        # Of those who have finished, the earliest first.
        self._results: dict[str, ChildResult] = {}
        self._reviewers: list[Reviewer] = []
        # Cancelled at the cap, each while its racer still works.
        self._scopes = {racer.id: trio.CancelScope() for racer in racers}
        self._is_capped = False

    async def answer(self) -> Ending:
        context, turn, conversation = self.context, self.turn, self._conversation
        if (material := await gather_for(context, conversation, turn)) is None:
            return Ending("stopped")
        reach, skipped = await folders.reach_of(context, conversation, material.user)
        self._scene = Scene(context, turn, conversation, material.user, material.thread, reach)
        self._race = replace(self._race, folders=trees.outermost(reach.folders))
        turn.draft.update(binding="race")
        turn.draft.started = True
        for notice in skipped:
            self.recorder.note(notice)
        # Each part has a limit of its own.
        turn.report(Delegating(1))
        self.tasks.start_soon(self._keep_watch)
        try:
            ending = await self._hold(self._scene.question)
        except Refusal as refusal:
            ending = Ending.failed(TurnError("rejected", refusal.code, refusal.message))
        self._race = replace(self._race, error=ending.error)
        self._tally()
        self._race = self._race.ended("failed" if ending.error else "completed", timestamp())
        return ending

    async def close(self, exit: Exit) -> None:
        how: RaceEnd = "cancelled" if self.turn.draft.meta.outcome == "stopped" else "interrupted"
        self._race = self._race.ended("failed" if exit.reason == "crashed" else how, timestamp())
        with suppress(StoreUnavailable):  # It then reads as interrupted.
            await self._save(patience=2)

    async def _hold(self, question: Message) -> Ending:
        await self._enter("preparing", "started")
        family, cap = family_of(self._scene), self._race.roster.cost_cap_usd
        family.max_cost_usd = max(family.max_cost_usd, cap or 0)
        earlier = (await earlier_runs(self._scene)).values()
        family.raced_usd = sum(charge_of(self.context, run.meta) for runs in earlier for run in runs)
        if cap and family.raced_usd >= cap:
            raise Refusal(409, "race_capped", f"Earlier races for this message have cost ${family.raced_usd:.2f}.")
        self._trees = trees.Trees(self._scene, self.cell, self._race)
        try:
            copied = await self._trees.make()
        except Refusal:
            await trees.discard(self.context, self._race.id)
            raise
        self._race = replace(self._race, folders=copied)
        await self._enter("racing", "launched")
        async with trio.open_nursery() as nursery:
            for racer in self._race.racers:
                nursery.start_soon(self._run, racer, question)
        self._tally()
        if not self._results:
            causes = [
                f"{one.model.model_id}: {one.error.detail if one.error else one.status}" for one in self._race.racers
            ]
            code = "race_capped" if self._is_capped else "race_no_finisher"
            return Ending.failed(TurnError("other", code, "\n".join(causes)))
        if len(self._results) > 1 and not self._is_capped:
            await self._review()
        await self._decide()
        await self._promote()
        return Ending.after("end_turn")

    async def _run(self, racer: Racer, question: Message) -> None:
        self._change(racer.id, status="running")
        try:
            result = None
            with self._scopes[racer.id]:
                result = await run_child(self._scene, self._brief(racer, question))
            del self._scopes[racer.id]
            if result is None:
                return await self._withdraw(racer)
            text = await placeholders.restore(self.context, racer.id, result.text)
            result = replace(result, text=self._trees.with_real_paths(racer.id, text))
            self._change(racer.id, outcome=result.outcome, error=result.error, text=clipped(result.text, MAX_KEPT_TEXT))
            if result.outcome == "completed":
                self._results[racer.id] = result
            self._change(racer.id, changes=await self._trees.changes(racer.id))
        except (Refusal, ToolDenied) as error:
            self._results.pop(racer.id, None)
            self._change(racer.id, error=TurnError("rejected", error.code, str(error)))
        has_finished = racer.id in self._results
        self._change(racer.id, status="completed" if has_finished else "failed")
        return self._step("finished" if has_finished else "dropped", racer.id)

    def _brief(self, racer: Racer, question: Message) -> Brief:
        conversation, agent = self._conversation, self.context.tool_agent(self._conversation)
        return Brief(
            id=racer.id,
            role="racer",
            title=f"God {racer.model.model_id}",
            task=self.turn.question or "",
            attachments=tuple(block for block in question.blocks if not isinstance(block, Text)),
            history_id=question.parent_id,
            agent_id=conversation.agent_id,
            model=racer.model,
            may_leave_local=True,
            effort=conversation.effort,
            orchestration=conversation.orchestration,
            folders=self._trees.folders_of(racer.id),
            max_steps=(agent.max_turns if agent else None) or MAX_STEPS,
        )

    async def _withdraw(self, racer: Racer) -> None:
        self._change(racer.id, status="cancelled")
        for turn in self._turns_of(racer.id):
            await self.context.withdraw_requests(turn.id)

    async def _review(self) -> None:
        await self._enter("reviewing", "reviewing")
        finishers, works = [racer for racer in self._race.racers if racer.id in self._results], {}
        for letter, racer in zip(ascii_uppercase, finishers, strict=False):
            self._change(racer.id, letter=letter)
            works[racer.id] = racer.text, await trio.to_thread.run_sync(self._trees.diff, racer.id, racer.changes)

        async def review(racer: Racer) -> None:
            self._reviewers.append(reviewer := Reviewer())
            self._change(racer.id, review=await reviewer.review(self._scene, racer, works))

        async with trio.open_nursery() as nursery:
            for racer in finishers:
                nursery.start_soon(review, racer)

    async def _decide(self) -> None:
        race, draft = self._race, self.turn.draft
        reviews = {racer.id: racer.review for racer in race.racers if racer.review}
        chair = next((racer.id for racer in race.racers if racer.model == race.roster.chair), None)
        decision = decide(list(self._results), {voter: one.vote for voter, one in reviews.items()}, chair)
        insights = unique_insights(decision.winner, {voter: one.insights for voter, one in reviews.items()})
        self._race = replace(race, decision=decision, insights=insights)
        result = self._results[decision.winner]
        meta = result.message.meta if result.message else None
        assert meta is not None
        draft.update(provider=meta.provider, model=meta.model, real_model=meta.real_model, effort=meta.effort)
        self.recorder.emit([Text(result.text)])
        await self._enter("deciding", "won", decision.winner)

    async def _promote(self) -> None:
        if not (winner := self._race.winner) or not winner.changes:
            return
        began_ns = time.time_ns() - CLOCK_SLACK_NS
        await self._enter("promoting")

        def note(changes: tuple[RaceChange, ...]) -> None:
            self._change(winner.id, changes=changes)

        await promoting.promote(self.context, self._scene.reach, self._race, (), note)
        self._step("promoted")
        self.turn.draft.add(await attachments.produced(self.context, self._conversation.id, began_ns))

    async def _keep_watch(self) -> None:
        while True:
            await trio.sleep(LOOK_EVERY)
            self._tally()
            with suppress(StoreUnavailable):  # The next round brings this too.
                await self._save(patience=0)

    def _tally(self) -> None:
        """Brings the figures up to date, and holds the race to its cap."""
        family, costs, used = self.turn.family, [one.cost for one in self._reviewers], Usage()
        is_partial = False
        for racer in self._race.racers:
            turns = self._turns_of(racer.id)
            metas, own = [turn.draft.meta for turn in turns], Usage()
            for meta in metas:
                own = own.plus(meta.usage)
            is_partial |= any(not turn.draft.is_empty and turn.draft.meta.cost is None for turn in turns)
            costs.append(total_cost([meta.cost for meta in metas]))
            used = used.plus(own)
            self._change(racer.id, tokens=_tokens(own), cost=costs[-1])
            if family and racer.status in ("running", "paused"):
                is_paused = racer.id in family.paused or family.holds_up(racer.id)
                self._change(racer.id, status="paused" if is_paused else "running")
        for reviewer in self._reviewers:
            used = used.plus(reviewer.usage)
        cost, cap = total_cost(costs), self._race.roster.cost_cap_usd
        if (_tokens(used), cost) != (self._race.tokens, self._race.cost):
            self.turn.draft.update(usage=used if _tokens(used) else None, cost=cost)
        self._race = replace(self._race, tokens=_tokens(used), cost=cost, cost_is_partial=is_partial)
        charged = family.spent_usd() if family else 0.0
        if self._race.phase == "racing" and cap and charged > cap and not self._is_capped:
            self._is_capped = True
            self._step("capped")
            for racer_id, scope in self._scopes.items():
                self._stop(racer_id, scope)

    def _stop(self, racer_id: str, scope: trio.CancelScope) -> None:
        """One that has just finished is left to hand in its work."""
        own = [turn.draft for turn in self._turns_of(racer_id) if turn.conversation_id == racer_id]
        is_paused = self.turn.family is not None and racer_id in self.turn.family.paused
        if is_paused or not (own and own[-1].ended and own[-1].meta.outcome == "completed"):
            for turn in self._turns_of(racer_id):
                turn.draft.end(Ending("stopped"))
            scope.cancel()

    def _turns_of(self, racer_id: str) -> list[LiveTurn]:
        """With those of all that it delegated."""

        def works_for(turn: LiveTurn) -> bool:
            return turn.conversation_id == racer_id or (turn.above is not None and works_for(turn.above.turn))

        return list(filter(works_for, self.turn.family.turns if self.turn.family else ()))

    def _change(self, racer_id: str, **fields: object) -> None:
        self._race = self._race.with_racer(racer_id, **fields)

    def _step(self, kind: StepKind, racer_id: str | None = None) -> None:
        self._race = replace(self._race, steps=(*self._race.steps, RaceStep(timestamp(), kind, racer_id)))

    async def _enter(self, phase: RacePhase, step: StepKind | None = None, racer_id: str | None = None) -> None:
        """It is on disk before its work begins, and so is the reply as far as it has got."""
        self._race = replace(self._race, phase=phase)
        if step:
            self._step(step, racer_id)
        self.recorder.progress({"code": "race", "reason": phase})
        reply = self.turn.draft.message()
        await self.context.store.write(lambda db: conversations.save_reply(db, reply))
        await self._save(patience=30)

    async def _save(self, *, patience: float) -> None:
        async with self._saving:
            if (race := self._race) == self._saved:
                return

            def job(db: Db) -> None:
                races.put(db, replace(race, updated_at=timestamp()))

            await self.context.store.write(job, patience=patience)
            self._saved = race
            self.context.announce(self._conversation, RunTreeChanged(race.conversation_id))


def _tokens(usage: Usage) -> int | None:
    return usage.prompt_tokens + usage.output_tokens or None
