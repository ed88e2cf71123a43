"""Numbers that only a keyword before them tells from ordinary ones."""

import re
from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from eyas.privacy import checksums
from eyas.privacy.checksums import Check, luhn, stdnum
from eyas.privacy.national import UK_INSURANCE_NUMBER
from eyas.privacy.phones import labelled_phone
from eyas.privacy.text import Hit, Sieve, compact, ends_at

# Keywords are written as folded text. A space in one stands for any joint or none: "tax id", "tax_id", "taxId".
_JOINT = r"[ _.'?-]{0,2}"
_NO = "(?:number|num|no|nummer|nr)"
_NUMERO = "(?:numero|no|n[\xb0\xba])"


def _digits(fewest: int, most: int | None = None) -> str:
    return rf"\d(?:[ ./-]?\d){{{fewest - 1},{(most or fewest) - 1}}}"


class _Form(Struct, frozen=True):
    pattern: str
    # Without one, the number must follow its keyword closely.
    check: Check | None = None


class _Kind(Struct, frozen=True):
    type: str
    keywords: str
    forms: tuple[_Form, ...] = ()


_KINDS = (
    _Kind("ssn", f"ssn|social security(?: {_NO})?", (_Form(_digits(9), checksums.us_ssn),)),
    _Kind(
        "tax_id",
        f"tax(?:payer)? (?:id|identification|reference|code|{_NO})|i?tin|utr|vat(?: id| {_NO})?"
        f"|steuer(?:liche)? (?:id(?: nr)?|identifikationsnummer|{_NO})|identifikationsnummer|id nr|st nr"
        f"|u(?:msatz)?st(?:euer)? id(?: nr)?|uid nr|{_NUMERO} fiscal|identifiant fiscal|tva|nif|nip"
        "|ado (?:szam|azonosito)[a-z]{0,4}|codice fiscale|partita iva|p iva|btw nummer",
        (
            _Form(r"[a-z]{2} ?[a-z]?\d(?:[ .]?\d){6,11}(?:[a-z]\d{0,2})?", stdnum("eu.vat", "gb.vat")),
            _Form(_digits(13), stdnum("fr.nif")),
            _Form(_digits(11), stdnum("de.idnr", "it.iva")),
            _Form(_digits(11), checksums.hungarian_tax_number),
            _Form(_digits(10), stdnum("gb.utr", "pl.nip")),
            _Form(_digits(10), checksums.hungarian_personal_tax_id),
            _Form(_digits(9), stdnum("pt.nif", "at.tin", "gb.vat", "us.itin")),
            _Form(r"[a-z\d]-?\d{7}[ -]?[a-z\d]", stdnum("es.nif")),
            # A German Steuernummer, and a US EIN.
            _Form(r"\d{2,3} ?/ ?\d{3,4} ?/ ?\d{4,5}|\d{5}/\d{5}|\d\d-\d{7}"),
        ),
    ),
    _Kind("tax_id", "f?ein|employer identification", (_Form(r"\d\d-\d{7}"),)),
    _Kind("tax_id", "steuer nummer|steuer nr|st nr", (_Form(_digits(12, 13), stdnum("de.stnr")), _Form(r"\d{10}"))),
    _Kind(
        "identity",
        f"passport(?: {_NO})?|(?:id|identity) card(?: {_NO})?|national id|(?:personal|identity) (?:id|number)"
        f"|driv(?:er s?|ing) licen[cs]e(?: {_NO})?|(?:personal)?ausweis(?: {_NO})?|perso|reisepass(?: {_NO})?"
        f"|pass (?:nummer|nr)|fuhrerschein(?: {_NO})?|passeport|carte (?:nationale )?d identite|cni|pasaporte"
        "|passaporto|carta d identita|paspoort(?: nummer)?|szemelyi(?: igazolvany)?[a-z]{0,8}|utlevel[a-z]{0,8}",
        (
            _Form(r"\d{6} ?[a-z]{2}|[a-z]{1,3} ?\d{6,9}|[1-8][ -]\d{6}[ -]\d{4}"),
            _Form(r"(?=(?:[a-z]{0,5}\d){3})[a-z\d]{7,18}"),
        ),
    ),
    _Kind("identity", f"national insurance(?: {_NO})?|nino|ni {_NO}", (_Form(UK_INSURANCE_NUMBER),)),
    _Kind("identity", "nhs", (_Form(_digits(10), stdnum("gb.nhs")),)),
    _Kind(
        "identity",
        f"(?:sozial|renten)?versicherungs {_NO}|[sr]v {_NO}",
        (
            _Form(r"\d\d ?\d{6} ?[a-z] ?\d\d ?\d", checksums.german_pension_number),
            _Form(_digits(10), stdnum("at.vnr")),
        ),
    ),
    _Kind(
        "identity",
        "securite sociale|secu|nir|insee|carte vitale",
        (_Form(r"[12](?:[ .]?\d){5}[\dab](?:[ .]?\d){8}", stdnum("fr.nir")),),
    ),
    _Kind("identity", "dni|nie", (_Form(r"(?:[xyz][ -]?|\d)(?:\.?\d){7}[ -]?[a-z]", stdnum("es.dni", "es.nie")),)),
    _Kind("identity", "taj(?: szam[a-z]{0,3})?", (_Form(_digits(9), checksums.hungarian_taj),)),
    _Kind("identity", "bsn|burgerservicenummer", (_Form(_digits(9), stdnum("nl.bsn")),)),
    _Kind("identity", "rijksregisternummer|registre national|niss", (_Form(_digits(11), stdnum("be.nn")),)),
    _Kind("identity", "ahv|avs", (_Form(_digits(13), stdnum("ch.ssn")),)),
    _Kind("identity", "pesel", (_Form(_digits(11), stdnum("pl.pesel")),)),
    _Kind("identity", "cnp", (_Form(_digits(13), stdnum("ro.cnp")),)),
    _Kind("identity", r"rodne [c?]islo", (_Form(_digits(9, 10), stdnum("cz.rc")),)),
    _Kind("identity", "ppsn?", (_Form(r"\d{7} ?[a-w][a-z]?", stdnum("ie.pps")),)),
    _Kind("identity", "cpr", (_Form(_digits(10), stdnum("dk.cpr")),)),
    _Kind("identity", "henkilotunnus|hetu", (_Form(r"\d{6}[-a]\d{3}[a-y\d]", checksums.finnish_hetu),)),
    _Kind(
        "identity",
        "person (?:nummer|nr)|f[o\xf8]dselsnummer",
        (_Form(_digits(10, 12), stdnum("se.personnummer", "no.fodselsnummer")),),
    ),
    _Kind("account", "routing|aba", (_Form(_digits(9), stdnum("us.rtn")),)),
    _Kind("account", "sort code", (_Form(r"\d\d[ -]?\d\d[ -]?\d\d(?:,? \d{8})?"),)),
    _Kind(
        "account",
        f"(?:account|acct|a/c) (?:{_NO}|#)|(?:bank|checking|savings) account|acct|(?:bank|giro)?konto(?: {_NO})?"
        f"|kto(?: nr)?|{_NUMERO} de compte|compte (?:bancaire|{_NUMERO})|rib|bankszamla[a-z]{{0,8}}"
        "|numero de cuenta|cuenta bancaria|conto corrente|rekeningnummer",
        (_Form(r"\d(?:[ -]?\d){6,25}"),),
    ),
    _Kind(
        "card",
        f"(?:credit |debit )?card(?: {_NO})?|cc(?: {_NO})?|visa|mastercard|maestro|amex|diners"
        f"|(?:kredit)?karten?(?: {_NO})?|carte|(?:bank)?kartya[a-z]{{0,8}}|tarjeta",
        (_Form(r"[2-6](?:[ .-]?\d){11,18}", luhn), _Form(r"[2-6](?:[ .-]?\d){15}", luhn)),
    ),
    _Kind(
        "phone",
        f"(?:tele|cell |mobile )?phone(?: {_NO})?|tel(?: nr)?|(?:tele)?fax|mobile(?: {_NO})?|cell {_NO}|whatsapp"
        f"|(?:call|text|ring|reach) (?:me|us|him|her|them)|my number|(?:telefon|handy|mobil|festnetz)(?: {_NO})?"
        "|ruf nummer|meine nummer|portable|mon numero|(?:telefon|mobil)szam[a-z]{0,3}|telefono|movil|cellulare"
        "|telefoon(?: nummer)?",
    ),
)
_KEYWORDS = [kind.keywords.replace(" ", _JOINT) for kind in _KINDS]
_ANY_KEYWORD = Sieve(rf"(?:\b|_)(?:{'|'.join(_KEYWORDS)})(?:[^a-z0-9]|\d{{5}})")

# Their account numbers are no bank's.
_CLOUDS = (b"aws ", b"aws", b"cloud ")
_DIGITS_NEAR = re.compile(rb"[^0-9]{0,48}+[0-9](?:[^0-9]{0,5}+[0-9]){2}")
_VALUE_START = re.compile(rb"(?<![a-z0-9])(?:[+(]|(?:[a-z]{1,3}[ -]?|[a-z]{4,5})?[0-9])")
# Between a keyword and its number: the same sentence, or the next line of a form.
_LOOSE_GAP = re.compile(rb"(?!.*[a-z]{5}[.!;] )[^\n]*(?:\n[\s\"'*>|-]*)?")
_LINKS = (
    "is|was|are|reads|at|on|to|my|the|now|new|here|number|no|nr|ist|lautet|war|die|der|unter|neu|nummer"
    "|est|c|le|au|de|n|numero|a|az|szam|szama|szamom|es|el|e|il|home|work|office|private|privat|mobile"
)
_CLOSE_GAP = re.compile(rf"(?:[\s:=#.\"'`*|>()?_\\\xb0\xba-]|\b(?:{_LINKS})\b|(?<=_)(?:{_LINKS})\b)*+".encode())
_LIST_JOINT = re.compile(rb"(?:[,;] | / |,? (?:and|or|und|oder|et|ou|es|vagy) )(?=[0-9])")
_DATE_OR_AMOUNT = re.compile(
    rb"(?:19|20)\d\d-[01]\d-[0-3]\d\b|[0-3]?\d-[0-3]?\d-(?:19|20)\d\d\b|[\d ]{1,24}(?:\$|eur|usd|huf|ft\b|,\d\d\b)"
)


def labelled_numbers(data: bytes) -> Iterator[Hit]:
    position = 0
    while span := _ANY_KEYWORD.first(data, position):
        start, end = span
        # The sieve also took what follows the keyword: a separator, or five digits.
        position = end - 5 if data[end - 1 : end].isdigit() else end - 1
        if (near := _DIGITS_NEAR.match(data, position)) and not data.endswith(_CLOUDS, 0, start):
            keyword = data[start:position].lstrip(b"_")
            for kind in _kinds(keyword):
                if hit := _number_after(data, position, near.end(), kind):
                    hits = list(_listed(data, hit, kind))
                    yield from hits
                    position = hits[-1][1]
                    break


def _listed(data: bytes, hit: Hit | None, kind: _Kind) -> Iterator[Hit]:
    """One keyword may head several numbers."""
    while hit:
        yield hit
        joint = _LIST_JOINT.match(data, hit[1])
        hit = _number_at(data, joint.end(), kind, close=True) if joint else None


def _kinds(keyword: bytes) -> Iterator[_Kind]:
    return (kind for pattern, kind in _compiled_keywords() if pattern.fullmatch(keyword))


@cache
def _compiled_keywords() -> list[tuple[re.Pattern[bytes], _Kind]]:
    return [(re.compile(pattern.encode("latin-1")), kind) for pattern, kind in zip(_KEYWORDS, _KINDS, strict=True)]


def _number_after(data: bytes, after: int, limit: int, kind: _Kind) -> Hit | None:
    """Only the first number after the keyword counts, with or without the letters before it."""
    for start in range(after, limit):
        if _VALUE_START.match(data, start) or (start == after and data[start : start + 1].isdigit()):
            gap = data[after:start]
            close = gap.count(b"\n") < 2 and bool(_CLOSE_GAP.fullmatch(gap))
            if (close or _LOOSE_GAP.fullmatch(gap)) and (hit := _number_at(data, start, kind, close)):
                return hit
        if data[start : start + 1].isdigit():
            break
    return None


def _number_at(data: bytes, start: int, kind: _Kind, close: bool) -> Hit | None:
    if kind.type == "phone":
        return labelled_phone(data, start) if close else None
    for form in kind.forms:
        match = _compiled(form.pattern).match(data, start)
        if not match or not ends_at(data, match.end()):
            continue
        value = compact(match[0]).replace(",", "")
        if form.check(value) if form.check else close and not _DATE_OR_AMOUNT.match(data, start):
            return start, match.end(), kind.type, value
    return None


@cache
def _compiled(pattern: str) -> re.Pattern[bytes]:
    return re.compile(pattern.encode())
