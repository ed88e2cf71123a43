"""Refusing what users send in, and the memory that keeps a history from being scanned twice."""

import hashlib

import msgspec

from eyas.errors import Refusal
from eyas.privacy.mask import without_blocked
from eyas.privacy.policy import Policy
from eyas.privacy.scan import Finding, scan

REMEMBERED_TEXTS = 20_000


class Scanner:
    """Remembers what it found, by a text's hash, so that a history is scanned once and not kept in memory."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        # The same for as long as the policy is.
        self.version = hashlib.sha256(msgspec.json.encode(policy)).hexdigest()[:8]
        self._recent: dict[tuple[int, int], tuple[Finding, ...]] = {}
        self._older: dict[tuple[int, int], tuple[Finding, ...]] = {}

    def findings(self, text: str) -> tuple[Finding, ...]:
        key = (len(text), hash(text))
        if (found := self._recent.get(key)) is None:
            if (found := self._older.get(key)) is None:
                found = scan(text, self.policy)
            if len(self._recent) >= REMEMBERED_TEXTS:
                self._older, self._recent = self._recent, {}
            self._recent[key] = found
        return found


def blocked_types(findings: tuple[Finding, ...]) -> list[str]:
    return list(dict.fromkeys(finding.type for finding in findings if finding.action == "block"))


def refusal(content: str, findings: tuple[Finding, ...]) -> Refusal:
    types = blocked_types(findings)
    message = f"The message was not sent: it holds {', '.join(types)} and would go to a remote model."
    masked = without_blocked(content, findings)
    return Refusal(422, "privacy_blocked", message, error="privacy_blocked", types=types, maskedContent=masked)
