"""What people decide: approvals and standing rules."""

from actors import conversations
from actors.context import Context
from actors.mcp.tools import may_exist
from eyas.errors import Refusal, invalid, not_found
from eyas.gate.permissions import Approval, Rule
from eyas.record import new_id, timestamp
from eyas.security.access import Caller
from eyas.store import permissions as table
from eyas.store.conversations import seen_by
from eyas.tools.commands import check_prefix
from eyas.tools.toolbox import BUILT_IN


async def decide(context: Context, caller: Caller, approval_id: str, *, approve: bool, go_on: bool) -> Approval:
    """One's own, or as an admin anyone's."""
    approval = await context.store.read(lambda db: table.approval(db, approval_id))
    if approval is None:
        raise not_found("approval")
    if not (approval.user_id == caller.user.id or caller.may("admin")):
        if not await sees_approvals_of(context, caller, approval.conversation_id):
            raise not_found("approval")
        raise Refusal(403, "approval_not_yours", "Only whoever sent the message, or an admin, can decide this.")
    has_lost_its_parent = approval.conversation_id not in context.live.children
    decided = await conversations.decide(context, approval, caller.user, approve=approve, go_on=go_on)
    if has_lost_its_parent:
        from actors.delegation.resuming import go_on_after

        await go_on_after(context, decided)
    return decided


async def sees_approvals_of(context: Context, caller: Caller, conversation_id: str) -> bool:
    """Who sees a conversation sees its approvals, whoever's turns asked for them."""
    return await context.store.read(lambda db: seen_by(db, caller.user.id, conversation_id)) is not None


async def add_rule(context: Context, user_id: str, tool: str, conversation_id: str | None, prefix: str | None) -> Rule:
    if tool not in BUILT_IN and not may_exist(context.mcp, tool):
        raise invalid("tool", "There is no such tool.")
    if prefix is not None and tool != "run_command":
        raise invalid("commandPrefix", "Only run_command takes a prefix.")
    if conversation_id is not None:
        await conversations.seen_by(context, user_id, conversation_id)
    rule = Rule(new_id(), user_id, tool, conversation_id, None if prefix is None else check_prefix(prefix), timestamp())
    await context.permissions.change(lambda old: old.with_rule(rule))
    return rule


async def revoke_rule(context: Context, caller: Caller, rule_id: str) -> None:
    rule = context.permissions.value.rules.get(rule_id)
    if rule is None or not (rule.user_id == caller.user.id or caller.may("admin")):
        raise not_found("rule")
    await context.permissions.change(lambda old: old.without_rule(rule_id))
