"""What stands in a text in place of the values found in it, and the way back."""

import functools
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from eyas.privacy.policy import TYPES, Policy, label
from eyas.privacy.scan import Finding
from eyas.text import spliced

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

    def reserve(self, look_alike: str) -> None:
        """If it stands for nothing yet, it stands for itself from now on."""
        if look_alike not in self.values and look_alike not in self._of_value:
            self._add(look_alike, look_alike)

    def hide_known(self, text: str, *, look_alikes: bool) -> str:
        """For where no keyword marks a value as what it is: in a command, or in one column of its output."""
        if not self._of_value:
            return text

        def placeholder(match: re.Match[str]) -> str:
            return (
                match[0] if _SHAPE.fullmatch(match[0]) and not look_alikes else self._of_value.get(match[0], match[0])
            )

        hidden: str = _any_of(tuple(self._of_value)).sub(placeholder, text)
        return hidden

    def protect(self, look_alike: str) -> str:
        """What to send for a file's own `[EMAIL_1]`, so that it too comes back as it was."""
        self.reserve(look_alike)
        return self._placeholder(look_alike[1:].rpartition("_")[0], look_alike)

    def restore(self, text: str) -> str:
        return _SHAPE.sub(lambda match: self.values.get(match[0], match[0]), text)

    def restore_in_pattern(self, pattern: str) -> str:
        """A value in a regular expression stands for itself, whether or not its brackets were escaped."""

        def literal(match: re.Match[str]) -> str:
            value = self.values.get(f"[{match[1]}]")
            return match[0] if value is None else re.sub(r"[][\\.+*?(){}|^$]", r"\\\g<0>", value)

        return re.sub(r"\\?\[(\w+_\d+)\\?\]", literal, pattern)

    def _placeholder(self, name: str, value: str) -> str:
        while value not in self._of_value:
            number = self._last_number[name] = self._last_number.get(name, 0) + 1
            if f"[{name}_{number}]" not in self.values:
                self._add(f"[{name}_{number}]", value)
        return self._of_value[value]

    def _add(self, placeholder: str, value: str) -> None:
        self.values[placeholder] = self.added[placeholder] = value
        self._of_value[value] = placeholder


@functools.lru_cache(maxsize=8)
def _any_of(values: tuple[str, ...]) -> Any:
    """RE2 takes as long for a thousand values as for one. A placeholder matches whole, so nothing inside it does."""
    import re2

    options = re2.Options()
    options.max_mem, options.log_errors = 256 * 2**20, False
    longest_first = sorted(values, key=len, reverse=True)
    return re2.compile("|".join([r"\[\w+_\d+\]", *map(re2.escape, longest_first)]), options)


def placeholders_in(text: str, policy: Policy) -> list[re.Match[str]]:
    """Only the policy's own names count: `registers[REG_1]` is code."""
    if "_" not in text or not (matches := list(_SHAPE.finditer(text))):
        return []
    names = {label(name) for name in (*TYPES, *(pattern.name for pattern in policy.custom))}
    return [match for match in matches if match[1] in names]


def without_blocked(text: str, findings: Iterable[Finding]) -> str:
    """The text that "send masked" stores."""
    blocked = (found for found in findings if found.action == "block")
    return _replaced(text, blocked, lambda found: f"[{label(found.type)}]")


def _replaced(text: str, findings: Iterable[Finding], placeholder: Callable[[Finding], str]) -> str:
    return spliced(text, ((found.start, found.end, placeholder(found)) for found in findings))
