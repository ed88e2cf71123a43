"""Refuses a message that holds what the policy blocks."""

from eyas.errors import Refusal
from eyas.privacy.mask import without_blocked
from eyas.privacy.scan import Finding


def refusal(content: str, findings: tuple[Finding, ...]) -> Refusal:
    types = list(dict.fromkeys(finding.type for finding in findings if finding.action == "block"))
    message = f"The message was not sent: it holds {', '.join(types)} and would go to a remote model."
    masked = without_blocked(content, findings)
    return Refusal(422, "privacy_blocked", message, error="privacy_blocked", types=types, maskedContent=masked)
