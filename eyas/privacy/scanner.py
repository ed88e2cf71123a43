"""Keeps a history from being scanned twice."""

import hashlib

import msgspec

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
