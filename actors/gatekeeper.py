"""Carries out the gate's decisions for one turn: asks the judge, files approvals, and uses them up."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from actors import background
from actors.scene import Scene
from eyas.gate import gate, judge
from eyas.gate.gate import GateEvent, Proposal, Situation, Verdict
from eyas.gate.permissions import APPROVAL_LIFETIME, Approval
from eyas.isolation import sandbox
from eyas.providers.models import ModelRef
from eyas.providers.registry import EMBEDDED
from eyas.record import new_id, timestamp
from eyas.routing.calls import Origin
from eyas.store import books
from eyas.tools.web.addresses import named_hosts

JUDGE_TIMEOUT = 30.0


class Gatekeeper:
    def __init__(self, scene: Scene, offered: Collection[str]) -> None:
        self._context, self._turn, self._user, self._reach = scene.context, scene.turn, scene.user, scene.reach
        self._scene, self._offered = scene, offered

    async def decide(self, call: Proposal, uncertain: Collection[str]) -> Verdict:
        """Does nothing yet, so a call that is then not run has used nothing up."""
        context, lineage = self._context, self._scene.conversation.lineage
        situation = Situation(
            user=self._user,
            conversation_id=self._turn.conversation_id,
            attended=self._turn.request.attended,
            offered=self._offered,
            reach=self._reach,
            has_sandbox=call.intent.command is None or (await sandbox.status()).status == "active",
            sandbox_is_required=context.config.security.cli_sandbox == "required",
            permissions=context.permissions.value,
            user_named=lambda host: host in self._named_hosts,
            uncertain=uncertain,
            ancestors=lineage.ancestors if lineage else (),
            in_race_copies=self._scene.is_in_race_copies(),
        )
        return gate.decide(call, situation)

    async def settle(self, call: Proposal, arguments: dict[str, Any], verdict: Verdict, model: ModelRef) -> Verdict:
        """To `allow`, `deny`, or `ask` with its approval filed."""
        if verdict.action == "judge":
            verdict = replace(await self._judge(call, arguments, model), rule_would_count=verdict.rule_would_count)
        if verdict.action == "ask":
            verdict = replace(verdict, approval_id=await self._file(call, arguments, verdict))
        elif approval_id := verdict.approval_id:
            await self._context.permissions.change(lambda old: old.used(approval_id))
        if verdict.action == "allow":
            # On disk before the call runs, so that no crash leaves an effect without its decision.
            event = self._event(call.tool, verdict)
            await self._context.store.write(lambda db: books.insert(db, [event]))
        else:
            self.record(call.tool, verdict)
        return verdict

    def record(self, tool: str, verdict: Verdict) -> None:
        self._context.ledger.enter(self._event(tool, verdict))

    def _event(self, tool: str, verdict: Verdict) -> GateEvent:
        who = (self._user.id, self._turn.conversation_id)
        return GateEvent(new_id(), timestamp(), *who, tool[:100], verdict.action, verdict.reason)

    @cached_property
    def _requests(self) -> list[str]:
        return self._scene.requests()

    @cached_property
    def _named_hosts(self) -> set[str]:
        return named_hosts("\n".join(self._requests))

    async def _judge(self, call: Proposal, arguments: dict[str, Any], model: ModelRef) -> Verdict:
        context = self._context
        models = background.models_of(context, "heartbeat", stay_local=context.is_local(model))
        # It is too small to be trusted with this.
        if not (models := [one for one in models if one.provider_id != EMBEDDED]):
            return Verdict("ask", "no_judge")
        if question := judge.question(self._requests, call.tool, arguments):
            origin = Origin("judge", self._user.id, self._turn.conversation_id)
            errand = background.Errand(origin, judge.INSTRUCTIONS, question, judge.MAX_TOKENS, JUDGE_TIMEOUT)
            if judge.allows(await background.ask(context, errand, "heartbeat", models) or ""):
                return Verdict("allow", "judge")
        return Verdict("ask", "judge_unsure")

    async def _file(self, call: Proposal, arguments: dict[str, Any], verdict: Verdict) -> str:
        """A call that is already waiting is asked about once, under its latest turn."""
        conversation_id = self._turn.conversation_id
        waiting = self._context.permissions.value.find(conversation_id, call.fingerprint, "pending", self._user.id)
        approval = Approval(
            id=new_id(),
            conversation_id=conversation_id,
            user_id=self._user.id,
            turn_id=self._turn.id,
            tool=call.tool,
            input=arguments,
            fingerprint=call.fingerprint,
            place=gate.place_of(call.intent, self._reach),
            reason=verdict.reason,
            needs_admin=verdict.needs_admin,
            rule_would_count=verdict.rule_would_count,
            created_at=timestamp(),
            expires_at=timestamp(APPROVAL_LIFETIME),
        )
        approval = replace(approval, id=waiting.id) if waiting else approval
        await self._context.permissions.change(lambda old: old.with_approval(approval))
        return approval.id
