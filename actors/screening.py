"""Holds a new message back if it has a value that must not reach a remote model."""

from collections import Counter

import trio

from actors.context import Context
from eyas.conversations.changes import NewMessage
from eyas.privacy import inbound
from eyas.privacy.audit import audit_entry
from eyas.privacy.mask import without_blocked
from eyas.routing.binding import Binding
from eyas.routing.calls import Origin

# A longer text is scanned in a thread.
SCANNED_IN_PLACE = 40_000


async def screened(context: Context, origin: Origin, message: NewMessage, binding: Binding) -> str:
    """The text to store. Under Auto the model is chosen later, so it counts as remote."""
    scanner, content = context.privacy.value, message.content
    if not scanner.policy.enabled:
        return content
    if binding.reason != "auto" and context.is_local(binding.model) and not message.privacy:
        return content
    if len(content) <= SCANNED_IN_PLACE:
        findings = scanner.findings(content)
    else:
        findings = await trio.to_thread.run_sync(scanner.findings, content)
    if not (types := Counter(finding.type for finding in findings if finding.action == "block")):
        return content
    if not message.privacy:
        context.ledger.enter(audit_entry("privacy.inbound_refused", origin, binding.model, types))
        raise inbound.refusal(content, findings)
    context.ledger.enter(audit_entry("privacy.inbound_masked", origin, binding.model, types))
    return without_blocked(content, findings)
