"""Phone numbers. A shape nominates one, and the numbering plans of `phonenumbers` decide."""

import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

from eyas.privacy.text import Hit, Sieve, compact, ends_at, named_otherwise

_Reader: TypeAlias = Callable[[bytes], str | None]

_GAP_NO_DOT = r"(?: ?[-/] ?|  ?| ?\(|\)[ /-]?)"
_GAP = rf"(?:{_GAP_NO_DOT}|\.)"
# The start of each form, far enough to tell it from a decimal, a sum or a date.
_INTERNATIONAL = (
    rf"\(?\+(?: ?[1-9]\d{{0,2}}{_GAP_NO_DOT}\d(?:{_GAP}?\d){{4}}"
    r"|[1-9](?:\d{0,2}\.\d{1,5}\.\d|\d{3,6}(?:[ /]\d\d|-\d{3})|\d{7}))"
)
_PUNCTUATED = r"(?:1[ .-]?)?(?:\([2-9]\d\d\)[ -]?\d{3}[ .-]?|[2-9]\d\d(?:-\d{3}-|\.\d{3}\.))\d{4}(?:\b|x\d)"
_NATIONAL = (
    r"[2-9]\d\d [2-9]\d\d[ -]\d{4}\b",
    rf"00 ?[1-9]\d{{0,2}}{_GAP}\d(?:{_GAP}?\d){{6}}|00[34]\d{{9,12}}\b",
    rf"\(?0[1-9]\d{{0,4}}{_GAP_NO_DOT}\d(?:(?:[ -]|\) ?)?\d){{4}}",
    r"0[1-9](?:\.\d\d){4}",
    r"(?:06[ -]\d\d?|[237]0)/\d{3}[ -]?\d\d",
    # With no separator, only a mobile number.
    r"0(?:1[5-7]\d{8,9}|[67]\d{8,9})\b",
)
_PHONES = Sieve(
    rf"(?:^|[^\w+)\]]){_INTERNATIONAL}|(?:^|[^\w./+-]){_PUNCTUATED}"
    # Not in the middle of a row of numbers, a time or a decimal.
    rf"|(?:^|[^\w.:/+#$ -]|(?:^|\D)[ :])(?:{'|'.join(_NATIONAL)})"
)
_FIRST = re.compile(rb"\(?[+\d]")
_RUN = re.compile(rf"\(?(?:\+ ?)?\d{{1,17}}+(?:{_GAP}\d{{1,15}}+){{0,8}}".encode())
_GROUP = re.compile(rb"\d+")
_EXTENSION = re.compile(rb"(?:x|ext)\.? ?\d")
_NORTH_AMERICAN = re.compile(rb"(?:1[ .-]?)?(?:\([2-9]\d\d\)[ -]?\d{3}[ .-]?|[2-9]\d\d[ .-]\d{3}[ .-])\d{4}")
_OTHER_NUMBER = re.compile(
    rb"""(?:\+\ ?)?(?:
        (?:19|20)\d\d[-./][01]?\d[-./][0-3]?\d\b | [0-3]?\d[-./\ ][0-3]?\d[-./\ ](?:19|20)\d\d\b  # a date
      | \d\d[-/]\d\d[-/]\d\d(?:\ |$) | [01]\d[-/](?:19|20)\d\d\b
      | [1-9]\d*\.\d+(?:\ |$)                                                                 # a decimal
      | \d{1,3}(?:\.\d{1,3}){3}$                                                              # an IP address
      | \d{5}-\d{4}$ | \d{3}-\d\d-\d{4}$                                                      # a ZIP code, an SSN
    )""",
    re.VERBOSE,
)
_FRENCH_LIST = re.compile(rb"0[1-9](?: \d\d){4} 0[1-9] (?!0)")
_HEX_BEFORE = re.compile(rb"\b(?:[a-f]\d|\d[a-f]|[a-f\d]{2} [a-f]{2}) \Z")
_HEX_AFTER = re.compile(rb"(?: \d\d){0,8} (?:[a-f]\d|\d[a-f]|[a-f]{2} [a-f\d]{2})\b")
_HUNGARIAN_MOBILE = re.compile(rb"[237]0/[\d -]+")
_TOO_MANY_PAIRS = re.compile(rb"0[1-9](?: \d\d){5}")
_UNIT = re.compile(rb" ?(?:\$|eur\b|usd\b|huf\b|ft\b|bytes\b|[kmg]i?b\b|[mn]s\b)")
# German numbers may have nearly any length, so the stricter plans are asked first.
_PLANS = (
    (re.compile(r"0\d{9}"), "FR"),
    (re.compile(r"06\d{8,9}"), "HU"),
    (re.compile(r"0(?:7|20|1[1-4])\d+"), "GB"),
    (re.compile(r"0\d{8,12}"), "DE"),
    (re.compile(r"0\d{10}"), "GB"),
    (re.compile(r"0\d{9,11}"), "AT"),
    (re.compile(r"0\d{9}"), "CH"),
)


def phones(data: bytes) -> Iterator[Hit]:
    position = 0
    while span := _PHONES.first(data, position):
        first = _FIRST.search(data, *span)
        start = first.start() if first else span[0]
        hit = _longest(data, start, _unlabelled)
        if hit and _named_otherwise(data, start, hit[1]):
            hit = None
        position = hit[1] if hit else span[1]
        # The sieve does not look right after a number, where the next of a list would be.
        while hit:
            yield hit
            position = hit[1]
            hit = _longest(data, position + 1, _unlabelled) if data.startswith((b" 0", b"/0"), position) else None


def labelled_phone(data: bytes, start: int) -> Hit | None:
    """After a keyword such as "phone", a number needs no known plan."""
    return _longest(data, start, _labelled)


def _longest(data: bytes, start: int, read: _Reader) -> Hit | None:
    """What follows a number may be a number too, so it is cut back group by group."""
    run = _RUN.match(data, start)
    if not run or _OTHER_NUMBER.match(run[0]):
        return None
    if run[0].startswith(b"(") and b")" not in run[0]:
        start += 1
    if not run[0].lstrip(b"(").startswith(b"+") and len(compact(run[0])) > 15 and _is_table(run[0]):
        return None
    for end in reversed([group.end() for group in _GROUP.finditer(data, start, run.end())]):
        typed = data[start:end]
        if typed.count(b"(") != typed.count(b")") or _UNIT.match(data, end):
            continue
        if (ends_at(data, end) or _EXTENSION.match(data, end)) and (value := read(typed)):
            return start, end, "phone", value
    return None


def _is_table(run: bytes) -> bool:
    """Groups of one width, unless they are French numbers in a row."""
    return len({len(group) for group in _GROUP.findall(run)}) == 1 and not _FRENCH_LIST.match(run)


def _named_otherwise(data: bytes, start: int, end: int) -> bool:
    if b"+" in data[start : start + 2]:
        return False
    in_hex_dump = _HEX_BEFORE.search(data, max(0, start - 8), start) or _HEX_AFTER.match(data, end)
    return bool(in_hex_dump and data[start + 2] == ord(" ")) or named_otherwise(data, start)


def _unlabelled(typed: bytes) -> str | None:
    digits = compact(typed.replace(b"(0)", b""))
    if not 8 <= len(digits) <= 17:
        return None
    if b"+" in typed[:2]:
        # A plus sign and the country code set apart are enough, even for a number that nobody has.
        country = len(_GROUP.findall(typed)[0])
        if country > 3:
            # Run together, only the US and the UK get that benefit: people use their fictional numbers.
            country = 1 if re.fullmatch(r"1[2-9]\d{9}", digits) else 2 if digits.startswith("44") else 0
        return _e164(f"+{digits}", None, apart=country)
    if _NORTH_AMERICAN.fullmatch(typed):
        return _e164(digits, "US", apart=0) if typed.replace(b" ", b"").isdigit() else f"+1{digits[-10:]}"
    if _HUNGARIAN_MOBILE.fullmatch(typed):
        return _e164(digits, "HU", apart=0)
    if _TOO_MANY_PAIRS.match(typed):
        return None
    if digits.startswith("00"):
        return _e164(f"+{digits[2:]}", None, apart=0)
    if typed.isdigit() and (digits in "01234567890123" or len(set(digits)) < 4):
        return None
    for shape, region in _PLANS:
        if shape.fullmatch(digits) and (value := _e164(digits, region, apart=0)):
            return value
    return None


def _labelled(typed: bytes) -> str | None:
    digits = compact(typed)
    if value := _unlabelled(typed):
        return value
    if not 7 <= len(digits) <= 13 or len(set(digits)) == 1:
        return None
    return f"+1{digits}" if len(digits) == 10 and _e164(digits, "US", apart=0) else digits


def _e164(number: str, region: str | None, apart: int) -> str | None:
    """`apart` is the length of a country code that was set apart. With the right one, a fitting length will do."""
    import phonenumbers

    try:
        parsed = phonenumbers.parse(number, region)
    except phonenumbers.NumberParseException:
        return None
    possible = phonenumbers.is_possible_number_with_reason(parsed) == phonenumbers.ValidationResult.IS_POSSIBLE
    if possible and (apart == len(str(parsed.country_code)) or phonenumbers.is_valid_number(parsed)):
        return phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.E164)
    return None
