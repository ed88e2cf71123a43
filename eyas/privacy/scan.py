"""Finds the personal data in a text."""

from bisect import bisect_right
from collections.abc import Iterator

from msgspec import Struct

from eyas.privacy import custom
from eyas.privacy.banking import cards, ibans
from eyas.privacy.emails import emails
from eyas.privacy.labelled import labelled_numbers
from eyas.privacy.national import national_numbers
from eyas.privacy.phones import phones
from eyas.privacy.policy import Action, Policy
from eyas.privacy.text import Hit, evened, folded

# No number that is looked for has fewer digits.
_FEWEST_DIGITS = 5
_NOT_DIGITS = bytes(byte for byte in range(256) if byte not in b"0123456789")


class Finding(Struct, frozen=True):
    start: int
    end: int
    # A built-in type, or the name of a custom pattern.
    type: str
    action: Action
    # The same however it was typed.
    value: str

    def __repr__(self) -> str:
        # The value must not reach a log.
        return f"Finding({self.start}, {self.end}, {self.type!r}, {self.action!r})"


def scan(text: str, policy: Policy) -> tuple[Finding, ...]:
    """In order, and not overlapping."""
    if not policy.enabled:
        return ()
    even = evened(text)
    found = [
        Finding(start, end, type_, action, value)
        for start, end, type_, value in _built_in(even)
        if (action := getattr(policy.actions, type_)) != "off"
    ]
    for row in policy.custom:
        if row.action != "off":
            for form in (text,) if even == text else (text, even):
                spans = custom.matches(row.pattern, form)
                found += (Finding(start, end, row.name, row.action, even[start:end]) for start, end in spans)
    return _apart(found, even) if len(found) > 1 else tuple(found)


def _built_in(even: str) -> Iterator[Hit]:
    """Of two hits on the same characters, the earlier one names the type."""
    if "@" in even:
        yield from emails(even)
    data = folded(even)
    if len(data.translate(None, _NOT_DIGITS)) >= _FEWEST_DIGITS:
        yield from ibans(data)
        yield from labelled_numbers(data)
        yield from national_numbers(data, even)
        yield from cards(data)
        yield from phones(data)


def _apart(found: list[Finding], text: str) -> tuple[Finding, ...]:
    """A warning gives way to whatever is hidden, or it would let that through."""
    found.sort(key=lambda finding: (finding.start, -finding.end))
    hidden = _joined([finding for finding in found if finding.action != "warn"], text)
    ends = [finding.end for finding in hidden]

    def free(warning: Finding) -> bool:
        following = bisect_right(ends, warning.start)
        return following == len(hidden) or hidden[following].start >= warning.end

    warnings = _joined([finding for finding in found if finding.action == "warn" and free(finding)], text)
    return tuple(sorted(hidden + warnings, key=lambda finding: finding.start))


def _joined(ordered: list[Finding], text: str) -> list[Finding]:
    """Overlapping findings become one, with the strictest action, so that no part of either is left in the open."""
    groups: list[tuple[int, int, Finding]] = []
    for finding in ordered:
        if groups and finding.start < groups[-1][1]:
            start, end, lead = groups[-1]
            stricter = finding.action == "block" and lead.action != "block"
            groups[-1] = start, max(end, finding.end), finding if stricter else lead
        else:
            groups.append((finding.start, finding.end, finding))
    return [
        lead if (lead.start, lead.end) == (start, end) else Finding(start, end, lead.type, lead.action, text[start:end])
        for start, end, lead in groups
    ]
