"""Approvals, standing rules, the autonomy ladder and the gate's record."""

from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import replace

from actors import approvals
from actors.context import Context
from eyas.gate.gate import GateEvent
from eyas.gate.permissions import Approval, ApprovalStatus, Ladder, Rule
from eyas.isolation import sandbox
from eyas.isolation.sandbox import SandboxStatus
from eyas.record import Record
from eyas.security.access import Caller
from eyas.store import books
from eyas.store import permissions as table
from web.routes import Area, Done

area = Area()

Limit = Annotated[int, Meta(ge=1, le=1000)]


class ApprovalQuery(Record, frozen=True):
    conversation_id: str | None = None
    status: ApprovalStatus | None = None
    limit: Limit = 200


class Approvals(Record, frozen=True):
    approvals: list[Approval]


class Decision(Record, frozen=True):
    # The conversation goes on by itself: it runs the call, and hands the result to the model.
    go_on: bool = field(default=False, name="continue")


class NewRule(Record, frozen=True, forbid_unknown_fields=True):
    """A mistyped key would make the rule wider than was meant."""

    tool: str
    conversation_id: str | None = None
    command_prefix: Annotated[str, Meta(max_length=1000)] | None = None


class Rules(Record, frozen=True):
    rules: list[Rule]


class EventQuery(Record, frozen=True):
    limit: Limit = 100
    before: str | None = None


class SecurityEvents(Record, frozen=True):
    events: list[GateEvent]
    sandbox: SandboxStatus
    sandbox_mode: str


@area.route("GET", "/autonomy/approvals", "read")
async def list_approvals(context: Context, caller: Caller, query: ApprovalQuery) -> Approvals:
    """One's own requests; for an admin, or within a shared conversation, everyone's. Those that wait come first."""
    sees_all = caller.may("admin") or (
        query.conversation_id and await approvals.sees_approvals_of(context, caller, query.conversation_id)
    )
    user_id = None if sees_all else caller.user.id
    return Approvals(
        await context.store.read(
            lambda db: table.approvals(db, user_id, query.conversation_id, query.status, query.limit)
        )
    )


@area.route("POST", "/autonomy/approvals/<approval_id>/approve", "chat")
async def approve(context: Context, caller: Caller, approval_id: str, body: Decision) -> Approval:
    """Allow that call, once. One outside the sandbox takes an owner or admin."""
    return await approvals.decide(context, caller, approval_id, approve=True, go_on=body.go_on)


@area.route("POST", "/autonomy/approvals/<approval_id>/reject", "chat")
async def reject(context: Context, caller: Caller, approval_id: str) -> Approval:
    """Refuse that call."""
    return await approvals.decide(context, caller, approval_id, approve=False, go_on=False)


@area.route("GET", "/autonomy/rules", "read")
async def list_rules(context: Context, caller: Caller) -> Rules:
    """One's own standing rules, and for an admin everyone's."""
    rules = context.permissions.value.rules.values()
    return Rules([rule for rule in rules if rule.user_id == caller.user.id or caller.may("admin")])


@area.route("POST", "/autonomy/rules", "chat", status=201)
async def add_rule(context: Context, caller: Caller, body: NewRule) -> Rule:
    """Always allow a tool in one's own attended turns: everywhere, or in one conversation."""
    return await approvals.add_rule(context, caller.user.id, body.tool, body.conversation_id, body.command_prefix)


@area.route("DELETE", "/autonomy/rules/<rule_id>", "chat")
async def revoke_rule(context: Context, caller: Caller, rule_id: str) -> Done:
    """Revoke a standing rule. It holds for no further call, also in a turn that is running."""
    await approvals.revoke_rule(context, caller, rule_id)
    return Done()


@area.route("GET", "/autonomy/ladder", "admin")
async def get_ladder(context: Context) -> Ladder:
    """How far unattended turns may go, by kind of tool."""
    return context.permissions.value.ladder


@area.route("PUT", "/autonomy/ladder", "admin")
async def set_ladder(context: Context, body: Ladder) -> Ladder:
    """Set the ladder. What is left out returns to `approve`."""
    return (await context.permissions.change(lambda old: replace(old, ladder=body))).ladder


@area.route("GET", "/security/events", "admin")
async def list_security_events(context: Context, query: EventQuery) -> SecurityEvents:
    """The gate's decisions on all but green calls, the newest first, and the state of the sandbox."""
    await context.ledger.saved()
    events = await context.store.read(lambda db: books.gate_events(db, query.before, query.limit))
    return SecurityEvents(events, await sandbox.status(), context.config.security.cli_sandbox)
