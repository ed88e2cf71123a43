"""The gate. It knows a call only by its intent, so it decides for every kind of tool alike."""

import hashlib
import logging
from collections.abc import Callable, Collection
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from eyas.folders.reach import Reach
from eyas.gate.permissions import Permissions, Rule
from eyas.record import Record
from eyas.security.access import User
from eyas.tools.commands import matches_prefix
from eyas.tools.tool import Category, Intent, ToolDenied, ToolError
from eyas.tools.web.addresses import check_url

log = logging.getLogger(__name__)


class Proposal(Struct, frozen=True):
    tool: str
    category: Category
    intent: Intent
    # The same for the same tool and arguments.
    fingerprint: str


class Situation(Struct, frozen=True, kw_only=True):
    user: User
    conversation_id: str
    attended: bool
    offered: Collection[str]
    reach: Reach
    permissions: Permissions
    has_sandbox: bool
    sandbox_is_required: bool
    user_named: Callable[[str], bool]
    # Calls that may have run before a crash.
    uncertain: Collection[str] = ()
    # The conversations that delegated this one. Their standing rules hold here too.
    ancestors: Collection[str] = ()
    # It is part of a race that a person has confirmed, and reaches only a racer's copies.
    in_race_copies: bool = False


class Verdict(Struct, frozen=True):
    action: Literal["allow", "deny", "ask", "judge"]
    reason: str
    # For the model.
    detail: str = ""
    approval_id: str | None = None
    needs_admin: bool = False
    # Whether the turn ends to wait for the person who is asked.
    parks: bool = True
    # The gate has looked for a standing rule, and found none.
    rule_would_count: bool = False


class GateEvent(Record, frozen=True):
    """A decision other than on a green call. It holds no arguments."""

    id: str
    at: str
    user_id: str
    conversation_id: str
    tool: str
    decision: str
    reason: str


GREEN = Verdict("allow", "green")


def decide(call: Proposal, situation: Situation) -> Verdict:
    """Never raises: an error in here denies."""
    try:
        return _decide(call, situation)
    except ToolError as refusal:
        return Verdict("deny", refusal.code if isinstance(refusal, ToolDenied) else "invalid_call", str(refusal))
    except Exception as error:
        log.error("gate_error", exc_info=error, extra={"tool": call.tool})
        return Verdict("deny", "gate_error", "The call could not be checked, so it did not run.")


def _decide(call: Proposal, situation: Situation) -> Verdict:
    intent, permissions = call.intent, situation.permissions
    if call.tool not in situation.offered:
        raise ToolDenied("not_offered", "This tool is not available here.")

    situation.reach.check(intent)
    host = None if intent.url is None else check_url(intent.url)
    unconfined = intent.command is not None and (intent.leaves_sandbox or not situation.has_sandbox)
    if unconfined and situation.sandbox_is_required:
        raise ToolDenied("sandbox_required", "Commands run only inside the sandbox here, and this one cannot.")
    needs_admin = unconfined or (intent.on_server == "acts" and intent.server_is_local)

    # What a fetch or a server is sent leaves EYAS, so with nobody watching even a read goes by the ladder.
    stays_here = host is None and intent.on_server is None
    is_watched = situation.attended and (host is None or situation.user_named(host))
    if not intent.has_side_effects and (stays_here or is_watched):
        return GREEN

    approval = permissions.find(situation.conversation_id, call.fingerprint, "approved", situation.user.id)
    # One given for the sandbox does not hold where that has gone since.
    if approval and approval.place == place_of(intent, situation.reach) and (approval.needs_admin or not needs_admin):
        return Verdict("allow", "approved", approval_id=approval.id)

    # No standing rule covers these three. Each would hand over more than "always allow" was meant to.
    if call.fingerprint in situation.uncertain:
        return Verdict("ask", "repeats_unknown", needs_admin=needs_admin)
    if intent.leaves_sandbox:
        return Verdict("ask", "leaves_sandbox", needs_admin=True)
    if any(situation.reach.is_guarded(path) for path in intent.writes):
        return Verdict("ask", "guarded_file")

    may_rely_on_rules = situation.attended and (situation.user.is_admin or not needs_admin)
    if may_rely_on_rules and any(_covers(rule, call, situation) for rule in permissions.rules.values()):
        return Verdict("allow", "standing_rule")
    verdict = _without_a_rule(call, situation, host, unconfined=unconfined, needs_admin=needs_admin)
    return replace(verdict, rule_would_count=may_rely_on_rules)


def _without_a_rule(
    call: Proposal, situation: Situation, host: str | None, *, unconfined: bool, needs_admin: bool
) -> Verdict:
    intent, permissions = call.intent, situation.permissions
    if unconfined:
        return Verdict("ask", "no_sandbox", needs_admin=True)
    if permissions.find(situation.conversation_id, call.fingerprint, "rejected"):
        return Verdict("ask", "rejected_before", needs_admin=needs_admin)
    if intent.on_server == "acts":
        parks = situation.attended or permissions.ladder.mcp != "notice"
        return Verdict("ask", "mcp_tool", needs_admin=needs_admin, parks=parks)
    if intent.network:
        return Verdict("ask", "network")
    if host is not None and not situation.user_named(host):
        return Verdict("ask", "unnamed_host")
    if not situation.attended and (level := getattr(permissions.ladder, call.category)) != "auto":
        return Verdict("ask", "autonomy", parks=level == "approve")
    if situation.in_race_copies and call.category in ("files", "shell"):
        return Verdict("allow", "race_copy")
    return Verdict("judge", "side_effect") if intent.has_side_effects else Verdict("allow", "autonomy")


def place_of(intent: Intent, reach: Reach) -> str:
    """The folders that a command would see, and the files that a write would reach through any links."""
    written = [(reach.resolve_write(path), reach.is_guarded(path)) for path in intent.writes]
    folders = [] if intent.command is None else list(map(str, reach.folders))
    return hashlib.sha256(ascii([folders, written]).encode()).hexdigest()


def _covers(rule: Rule, call: Proposal, situation: Situation) -> bool:
    if (rule.user_id, rule.tool) != (situation.user.id, call.tool):
        return False
    if rule.conversation_id not in (None, situation.conversation_id, *situation.ancestors):
        return False
    return rule.command_prefix is None or matches_prefix(call.intent.command or "", rule.command_prefix)
