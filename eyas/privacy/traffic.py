"""The policy applied to what users send in, and to what goes out to a remote model."""

from collections import Counter
from typing import Any

from msgspec.structs import replace

from eyas.conversations.blocks import Block, Text, Thinking, ToolCall, ToolResult
from eyas.errors import Refusal
from eyas.privacy.mask import Placeholders, without_blocked
from eyas.privacy.policy import Policy
from eyas.privacy.scan import Finding, scan
from eyas.providers.request import PromptMessage
from eyas.routing.calls import Call

REMEMBERED_TEXTS = 20_000


class Scanner:
    """Remembers what it found, by a text's hash, so that a history is scanned once and not kept in memory."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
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


class Masking:
    """One call's masking. Afterwards it can say which types it met, though never which values."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner, self._placeholders = scanner, Placeholders()
        self._met: list[Finding] = []
        self.masked: Counter[str] = Counter()
        self.warned: Counter[str] = Counter()
        # In the newest message alone, which is what the user has not been told of yet.
        self.newly_masked: list[str] = []
        self.newly_warned: list[str] = []

    def apply(self, call: Call) -> Call:
        for message in call.unsent:
            self._message(message)
        self._met.clear()
        system = self._text(call.request.system)
        messages = [self._message(message) for message in call.request.messages[:-1]]
        before_newest = len(self._met)
        messages += [self._message(message) for message in call.request.messages[-1:]]
        for finding in self._met:
            (self.warned if finding.action == "warn" else self.masked)[finding.type] += 1
        newest = self._met[before_newest:]
        self.newly_masked = sorted({finding.type for finding in newest if finding.action != "warn"})
        self.newly_warned = sorted({finding.type for finding in newest if finding.action == "warn"})
        return replace(call, request=replace(call.request, system=system, messages=messages))

    def _message(self, message: PromptMessage) -> PromptMessage:
        return replace(message, blocks=[self._block(block) for block in message.blocks])

    def _block(self, block: Block) -> Block:
        # Signed reasoning came from this very provider, which would refuse it changed.
        if isinstance(block, Text) or (isinstance(block, Thinking) and block.replay is None):
            text = self._text(block.text)
            return block if text is block.text else replace(block, text=text)
        if isinstance(block, ToolResult):
            return replace(block, output=self._text(block.output))
        return replace(block, input=self._value(block.input)) if isinstance(block, ToolCall) else block

    def _value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self._text(key): self._value(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [self._value(inner) for inner in value]
        return self._text(value) if isinstance(value, str) else value

    def _text(self, text: str) -> str:
        if not (findings := self._scanner.findings(text)):
            return text
        self._met += findings
        return self._placeholders.apply(text, findings)
