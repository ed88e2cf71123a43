"""Tax, identity and account numbers whose shape gives them away, with no word beside them."""

import re
from collections.abc import Iterator

from msgspec import Struct

from eyas.privacy import checksums
from eyas.privacy.checksums import Check, stdnum
from eyas.privacy.text import Hit, Sieve, compact, named_otherwise, stands_alone

UK_INSURANCE_NUMBER = r"[a-ceghj-pr-tw-z][a-ceghj-npr-tw-z] ?\d\d ?\d\d ?\d\d ?[a-d]"
_VAT_COUNTRIES = "be|bg|cz|de|dk|ee|el|fi|fr|hr|hu|it|lt|lu|lv|mt|pl|pt|ro|se|si|sk"


class _Shape(Struct, frozen=True):
    type: str
    pattern: str
    check: Check
    # In lower case it could as well be a hash or a sentence, and needs its keyword.
    capitals: bool = False


_SHAPES = (
    _Shape("ssn", r"[0-8]\d\d(?:-\d\d-| \d\d )\d{4}", checksums.us_ssn),
    _Shape("tax_id", r"9\d\d-\d\d-\d{4}", stdnum("us.itin")),
    _Shape("tax_id", r"[1-9]\d \d{3} \d{3} \d{3}", stdnum("de.idnr")),
    _Shape("tax_id", r"\d{8}-[1-5]-\d\d", checksums.hungarian_tax_number),
    _Shape("tax_id", r"[a-z]{3} ?[a-z]{3} ?\d\d[a-ehlmprst]\d\d ?[a-z]\d{3} ?[a-z]", stdnum("it.codicefiscale")),
    _Shape("tax_id", rf"(?:{_VAT_COUNTRIES})\d{{8,12}}|atu\d{{8}}|nl\d{{9}}b\d\d", stdnum("eu.vat"), capitals=True),
    _Shape("account", r"\d{8}[ -]\d{8}[ -]\d{8}|\d{8}-\d{8}", checksums.hungarian_account),
    _Shape("identity", r"[12] ?\d\d ?(?:0[1-9]|1[0-2]) ?\d[\dab] ?\d{3} ?\d{3} ?\d\d", stdnum("fr.nir")),
    _Shape("identity", r"756[. ]\d{4}[. ]\d{4}[. ]\d\d", stdnum("ch.ssn")),
    _Shape("identity", r"\d\d\.\d\d\.\d\d-\d{3}\.\d\d", stdnum("be.nn")),
    _Shape("identity", r"\d\d ?\d{6} ?[a-z] ?\d{3}", checksums.german_pension_number, capitals=True),
    # Without the letters that end numbers in code: hex digits, and L, N and T.
    _Shape("identity", r"(?:\d{8}|[xyz]-?\d{7})-?[ghjkmp-sv-z]", stdnum("es.dni", "es.nie"), capitals=True),
    _Shape("identity", UK_INSURANCE_NUMBER, bool, capitals=True),
)
_ANY = Sieve(rf"\b(?:{'|'.join(shape.pattern for shape in _SHAPES)})\b")
_WHICH = "|".join(f"({shape.pattern})" for shape in _SHAPES).encode()
_NUMBER_BEFORE = re.compile(rb"(?<=\d )")
_NUMBER_AFTER = re.compile(rb",\d\d\b| (?:\d|\$|eur|usd|huf|ft\b)")


def national_numbers(data: bytes, text: str) -> Iterator[Hit]:
    for start, end in _ANY.spans(data):
        typed = data[start:end]
        match = re.fullmatch(_WHICH, typed)
        if not match or not match.lastindex or not stands_alone(data, start, end):
            continue
        shape = _SHAPES[match.lastindex - 1]
        if shape.capitals and not text[start:end].isupper():
            continue
        if b" " in typed and _in_a_row(data, start, end):
            continue
        if shape.check(value := compact(typed)) and not named_otherwise(data, start):
            yield start, end, shape.type, value


def _in_a_row(data: bytes, start: int, end: int) -> bool:
    """Part of a table's row, or an amount."""
    return bool(_NUMBER_BEFORE.match(data, start) or _NUMBER_AFTER.match(data, end))
