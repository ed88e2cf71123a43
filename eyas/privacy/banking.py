"""IBANs and payment card numbers."""

import re
from collections.abc import Iterator
from functools import cache

from eyas.privacy.checksums import luhn, passes
from eyas.privacy.text import Hit, Sieve, compact, stands_alone

_IBAN_GAP = r"(?:[ \t]{0,2}|[-.]| - | ?\r?\n)"

_CARDS = Sieve(
    r"(?:^|[^\w.])(?:[2-6]\d{14,15}\b"
    r"|[2-6]\d{3}(?:(?:  ?|[-.]| - )\d{4}){3}(?:(?:  ?|[-.]| - )\d{4}\b)*"
    r"|3\d{3}[ .-]\d{6}[ .-]\d{4,5})"
)
_DIGITS = re.compile(rb"\d+")
_GROUP_BEFORE = re.compile(rb"(?<=\b\d{4} )")
_LAST_THREE = re.compile(rb"[ -]\d{3}\b")
# Visa, Mastercard and Mir, American Express, Diners Club, JCB, Discover and UnionPay.
_ISSUED = re.compile(
    r"4\d{15}(?:\d{3})?|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3(?:0[0-5]|[689]\d)\d{11}(?:\d\d)?"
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
    for start, end in _CARDS.spans(data):
        groups = list(_DIGITS.finditer(data, start, end))
        start = groups[0].start()
        if len(groups) == 4 and (more := _LAST_THREE.match(data, end)):
            longer = compact(data[start : more.end()])
            # They may as well be the security code.
            if _is_card(longer) and not _is_card(longer[:16]):
                yield start, more.end(), "card", longer
                continue
        if not stands_alone(data, start, end) or (len(groups) > 1 and _GROUP_BEFORE.match(data, start)):
            continue
        # A fifth group may be the expiry date. A longer row is a table, unless it is all cards.
        rows = [groups[:4]] if len(groups) <= 5 else [groups[at : at + 4] for at in range(0, len(groups), 4)]
        spans = [(row[0].start(), row[-1].end()) for row in rows]
        if all(_is_card(compact(data[first:last])) for first, last in spans):
            yield from ((first, last, "card", compact(data[first:last])) for first, last in spans)


def _is_card(digits: str) -> bool:
    return bool(_ISSUED.fullmatch(digits)) and luhn(digits)
