"""IBANs and payment card numbers."""

import re
from collections.abc import Iterator
from functools import cache

from eyas.privacy.checksums import luhn, passes
from eyas.privacy.text import Hit, Sieve, compact, named_otherwise, stands_alone

_IBAN_GAP = r"(?:[ \t]{0,2}|[-.]| - | ?\r?\n)"

_UNBROKEN_CARDS = Sieve(
    r"(?:^|[^\w.])(?:(?:2[2-7]\d|35[2-8]|4\d\d|5[1-5]\d|601|6[245]\d|3[47])\d{13}|3(?:0[0-5]|[68]\d)\d{11})\b"
)
_GROUPED_CARDS = Sieve(
    r"(?:^|[^\w.])(?:[2-6]\d{3}(?:(?:  ?|[-.]| - )\d{4}){3}(?:(?:  ?|[-.]| - )\d{4}\b)*|3\d{3}[ .-]\d{6}[ .-]\d{4,5})"
)
_DIGITS = re.compile(rb"\d+")
_ROW_BEFORE = re.compile(rb"(?:\b\d{4}|\d \d{1,4}) \Z")
_ROW_AFTER = re.compile(rb"(?: \d+){4}")
_LONG_BEFORE = re.compile(rb"\b(\d{12,20})\W{1,4}\Z")
_LONG_AFTER = re.compile(rb"\W{1,4}(\d{12,20})\b")
_LAST_THREE = re.compile(rb"[ -]\d{3}\b")
# Visa, Mastercard and Mir, American Express, Diners Club, JCB, Discover and UnionPay.
_ISSUED = re.compile(
    r"4\d{15}(?:\d{3})?|(?:5[1-5]\d\d|220[0-4]|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}"
    r"|3[47]\d{13}|3(?:0[0-5]|[689]\d)\d{11}(?:\d\d)?"
    r"|35[2-8]\d{13}|(?:6011|64[4-9]\d|6[25]\d\d)\d{12}(?:\d{3})?"
)


@cache
def _iban_formats() -> tuple[Sieve, dict[bytes, re.Pattern[bytes]]]:
    """Each country's length, so that a word after an IBAN is not taken for part of it."""
    from stdnum import numdb

    lengths = {
        country.lower(): 2 + sum(map(int, re.findall(r"\d+", facts["bban"])))
        for _, country, _, facts, _ in numdb.get("iban").prefixes
    }
    sieve = Sieve(rf"(?:\b|iban|_)(?:{'|'.join(lengths)})[ -]?\d ?\d(?:{_IBAN_GAP}[a-z0-9]){{11}}")
    return sieve, {
        country.encode(): re.compile(rf"..(?:{_IBAN_GAP}[a-z0-9]){{{length}}}(?![a-z0-9])".encode())
        for country, length in lengths.items()
    }


def ibans(data: bytes) -> Iterator[Hit]:
    sieve, formats = _iban_formats()
    position = 0
    while span := sieve.first(data, position):
        start = span[0] + (4 if data.startswith(b"iban", span[0]) else data.startswith(b"_", span[0]))
        # A miss may have run over the start of a real one: "at 10 DE89 …".
        position = start + 2
        match = formats[data[start:position]].match(data, start)
        if match and passes("iban", value := compact(match[0]), check_country=False):
            position = match.end()
            yield start, position, "iban", value


def cards(data: bytes) -> Iterator[Hit]:
    for start, end in _UNBROKEN_CARDS.spans(data):
        start += not data[start : start + 1].isdigit()
        value = data[start:end].decode()
        if not _is_card(value) or not stands_alone(data, start, end):
            continue
        if not named_otherwise(data, start) and not _among_other_numbers(data, start, end):
            yield start, end, "card", value
    for start, end in _GROUPED_CARDS.spans(data):
        yield from _grouped(data, start + (not data[start : start + 1].isdigit()), end)


def _among_other_numbers(data: bytes, start: int, end: int) -> bool:
    """One in ten numbers passes Luhn by chance. In a list, its neighbours tell."""
    beside = _LONG_BEFORE.search(data, max(0, start - 25), start), _LONG_AFTER.match(data, end)
    return all(match and not _is_card(match[1].decode()) for match in beside)


def _grouped(data: bytes, start: int, end: int) -> Iterator[Hit]:
    if _ROW_AFTER.match(data, end) or _ROW_BEFORE.search(data, max(0, start - 8), start):
        return
    groups = list(_DIGITS.finditer(data, start, end))
    if len(groups) == 4 and (more := _LAST_THREE.match(data, end)):
        longer = compact(data[start : more.end()])
        # They may as well be the security code.
        if _is_card(longer) and not _is_card(longer[:16]):
            yield start, more.end(), "card", longer
            return
    # A fifth group may be the expiry date. A longer row is a table, unless it is all cards.
    rows = [groups[:4]] if len(groups) <= 5 else [groups[at : at + 4] for at in range(0, len(groups), 4)]
    spans = [(row[0].start(), row[-1].end()) for row in rows]
    if stands_alone(data, start, end) and all(_is_card(compact(data[first:last])) for first, last in spans):
        yield from ((first, last, "card", compact(data[first:last])) for first, last in spans)


def _is_card(digits: str) -> bool:
    return luhn(digits) and bool(_ISSUED.fullmatch(digits))
