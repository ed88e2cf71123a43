"""What stands in a text in place of the values found in it."""

from collections.abc import Callable, Iterable

from eyas.privacy.policy import label
from eyas.privacy.scan import Finding


class Placeholders:
    """Numbers each value by its first appearance, so the same texts in the same order get the same numbers."""

    def __init__(self) -> None:
        self._by_type: dict[str, dict[str, str]] = {}

    def apply(self, text: str, findings: Iterable[Finding]) -> str:
        return _replaced(text, (found for found in findings if found.action in ("mask", "block")), self._placeholder)

    def _placeholder(self, finding: Finding) -> str:
        known = self._by_type.setdefault(finding.type, {})
        if finding.value not in known:
            known[finding.value] = f"[{label(finding.type)}_{len(known) + 1}]"
        return known[finding.value]


def without_blocked(text: str, findings: Iterable[Finding]) -> str:
    """The text that "send masked" stores."""
    blocked = (found for found in findings if found.action == "block")
    return _replaced(text, blocked, lambda found: f"[{label(found.type)}]")


def _replaced(text: str, findings: Iterable[Finding], placeholder: Callable[[Finding], str]) -> str:
    parts: list[str] = []
    position = 0
    for finding in findings:
        parts += (text[position : finding.start], placeholder(finding))
        position = finding.end
    return "".join((*parts, text[position:])) if parts else text
