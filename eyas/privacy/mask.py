"""What stands in a text in place of the values found in it, and the way back."""

import re
from collections.abc import Callable, Iterable, Mapping

from eyas.privacy.policy import TYPES, Policy, label
from eyas.privacy.scan import Finding

_SHAPE = re.compile(r"\[(\w+)_\d+\]")


class Placeholders:
    """Each spelling of a value has its own, so that turning one back gives exactly what stood there."""

    def __init__(self, known: Mapping[str, str] | None = None) -> None:
        self.values = dict(known or {})
        self.added: dict[str, str] = {}
        self._of_value = {value: placeholder for placeholder, value in self.values.items()}
        self._last_number: dict[str, int] = {}

    def apply(self, text: str, findings: Iterable[Finding]) -> str:
        hidden = (found for found in findings if found.action in ("mask", "block"))
        return _replaced(
            text, hidden, lambda found: self._placeholder(label(found.type), text[found.start : found.end])
        )

    def protect(self, look_alike: str) -> str:
        """What to send for a file's own `[EMAIL_1]`, so that it too comes back as it was."""
        if look_alike not in self.values and look_alike not in self._of_value:
            self._add(look_alike, look_alike)
        return self._placeholder(look_alike[1:].rpartition("_")[0], look_alike)

    def restore(self, text: str) -> str:
        return _SHAPE.sub(lambda match: self.values.get(match[0], match[0]), text)

    def _placeholder(self, name: str, value: str) -> str:
        while value not in self._of_value:
            number = self._last_number[name] = self._last_number.get(name, 0) + 1
            if f"[{name}_{number}]" not in self.values:
                self._add(f"[{name}_{number}]", value)
        return self._of_value[value]

    def _add(self, placeholder: str, value: str) -> None:
        self.values[placeholder] = self.added[placeholder] = value
        self._of_value[value] = placeholder


def placeholders_in(text: str, policy: Policy) -> list[re.Match[str]]:
    """Only the policy's own names count: `registers[REG_1]` is code."""
    if not (matches := list(_SHAPE.finditer(text))):
        return matches
    names = {label(name) for name in (*TYPES, *(pattern.name for pattern in policy.custom))}
    return [match for match in matches if match[1] in names]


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
