"""What people have allowed: single calls, standing rules, and how far unattended runs may go."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import Any, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from eyas.errors import Refusal
from eyas.record import Record, timestamp
from eyas.security.access import User, forbidden

APPROVAL_LIFETIME = 72 * 3600

ApprovalStatus: TypeAlias = Literal["pending", "approved", "rejected", "expired"]
Autonomy: TypeAlias = Literal["notice", "approve", "auto"]


class Approval(Record, frozen=True, kw_only=True):
    """For one conversation, tool and arguments, once."""

    id: str
    conversation_id: str
    user_id: str
    turn_id: str
    tool: str
    input: dict[str, Any]
    fingerprint: str
    # Where it would have taken effect when it was asked about. Elsewhere, the approval does not hold.
    place: str
    # Why a person is needed: a code of the gate's.
    reason: str
    # The call would run with all of the daemon's own rights.
    needs_admin: bool
    # A standing rule of its user's would have allowed the call.
    rule_would_count: bool = False
    status: ApprovalStatus = "pending"
    decided_by: str | None = None
    used_at: str | None = None
    created_at: str
    expires_at: str

    def at(self, now: str) -> "Approval":
        lapsed = self.expires_at <= now and self.status in ("pending", "approved") and self.used_at is None
        return replace(self, status="expired") if lapsed else self

    def is_open(self, now: str) -> bool:
        """It still bears on the gate. A rejection does, as the same call must not get by the judge instead."""
        return self.expires_at > now and self.used_at is None


class Rule(Record, frozen=True):
    """An "always allow", for one user's attended turns."""

    id: str
    user_id: str
    tool: str
    conversation_id: str | None
    command_prefix: str | None
    created_at: str


class Ladder(Record, frozen=True, forbid_unknown_fields=True):
    """For unattended runs. At `approve` a call waits and the run parks; at `notice` the run goes on without it."""

    files: Autonomy = "approve"
    shell: Autonomy = "approve"
    web: Autonomy = "approve"
    mcp: Autonomy = "approve"


class Permissions(Struct, frozen=True, dict=True):
    """It holds the approvals that are still open, and any that the last change closed."""

    approvals: Mapping[str, Approval]
    rules: Mapping[str, Rule]
    ladder: Ladder

    def find(
        self, conversation_id: str, fingerprint: str, status: ApprovalStatus, user_id: str | None = None
    ) -> Approval | None:
        """With a user, only what was asked in their turns."""
        now = timestamp()
        for approval in self.approvals.values():
            is_match = (approval.conversation_id, approval.fingerprint) == (conversation_id, fingerprint)
            if is_match and approval.status == status and user_id in (None, approval.user_id) and approval.is_open(now):
                return approval
        return None

    def awaits(self, turn_id: str | None) -> bool:
        return any(one.is_open(timestamp()) for one in self._pending_in(turn_id))

    def is_last_of_its_turn(self, approval: Approval) -> bool:
        others = {one.id: one for one in self.approvals.values() if one.id != approval.id}
        return not replace(self, approvals=others).awaits(approval.turn_id)

    def with_approval(self, approval: Approval) -> "Permissions":
        now = timestamp()
        still_open = {one.id: one for one in self.approvals.values() if one.is_open(now)}
        return replace(self, approvals=still_open | {approval.id: approval})

    def decided(self, approval_id: str, by: User, *, approve: bool) -> "Permissions":
        approval = self.approvals.get(approval_id)
        if approval is None or approval.at(timestamp()).status != "pending":
            raise Refusal(409, "approval_decided", "This request has been decided already, or has lapsed.")
        if approve and approval.needs_admin and not by.is_admin:
            raise forbidden()
        return self.with_approval(replace(approval, status="approved" if approve else "rejected", decided_by=by.id))

    def used(self, approval_id: str) -> "Permissions":
        approval = self.approvals.get(approval_id)
        if approval is None or approval.status != "approved" or not approval.is_open(timestamp()):
            raise Refusal(409, "approval_decided", "The approval has been used, or has lapsed.")
        return self.with_approval(replace(approval, used_at=timestamp()))

    def handed_on(self, turn_id: str, next_turn_id: str) -> "Permissions":
        """What a turn still waits for, the turn that continues it waits for too."""
        handed = {one.id: replace(one, turn_id=next_turn_id) for one in self._pending_in(turn_id)}
        return replace(self, approvals={**self.approvals, **handed})

    def rejected(self, conversation_id: str) -> set[str]:
        ours = [one for one in self.approvals.values() if one.conversation_id == conversation_id]
        return {one.id for one in ours if one.status == "rejected"}

    def with_rule(self, rule: Rule) -> "Permissions":
        """One that says the same is replaced, so that revoking the one shown leaves none behind."""
        kept = {
            one.id: one for one in self.rules.values() if replace(one, id=rule.id, created_at=rule.created_at) != rule
        }
        return replace(self, rules=kept | {rule.id: rule})

    def without_rule(self, rule_id: str) -> "Permissions":
        return replace(self, rules={one.id: one for one in self.rules.values() if one.id != rule_id})

    def without_tools(self, is_gone: Callable[[str], bool]) -> "Permissions":
        """Their rules go, and their unused approvals lapse."""
        rules = {one.id: one for one in self.rules.values() if not is_gone(one.tool)}
        return replace(self.lapsed(lambda one: is_gone(one.tool)), rules=rules)

    def lapsed(self, is_over: Callable[[Approval], bool]) -> "Permissions":
        now = timestamp()
        unused = [one for one in self.approvals.values() if one.is_open(now) and one.status != "rejected"]
        lapsed = {one.id: replace(one, expires_at=now) for one in unused if is_over(one)}
        return replace(self, approvals={**self.approvals, **lapsed})

    def without_users(self, user_ids: Collection[str], conversation_ids: Collection[str]) -> "Permissions":
        """In those conversations their rules go, and their unused approvals lapse."""

        def is_theirs(one: Approval | Rule) -> bool:
            return one.user_id in user_ids and one.conversation_id in conversation_ids

        return replace(self.lapsed(is_theirs), rules={one.id: one for one in self.rules.values() if not is_theirs(one)})

    def withdrawn(self, turn_id: str) -> "Permissions":
        """What that turn still waits for lapses."""
        return self.lapsed(lambda one: one.turn_id == turn_id and one.status == "pending")

    def without_conversation(self, conversation_id: str) -> "Permissions":
        approvals = {one.id: one for one in self.approvals.values() if one.conversation_id != conversation_id}
        rules = {one.id: one for one in self.rules.values() if one.conversation_id != conversation_id}
        return Permissions(approvals, rules, self.ladder)

    def _pending_in(self, turn_id: str | None) -> list[Approval]:
        return self._pending_by_turn.get(turn_id, [])

    @cached_property
    def _pending_by_turn(self) -> dict[str | None, list[Approval]]:
        """Every card of a board asks."""
        pending: dict[str | None, list[Approval]] = {}
        for one in self.approvals.values():
            if one.status == "pending":
                pending.setdefault(one.turn_id, []).append(one)
        return pending
