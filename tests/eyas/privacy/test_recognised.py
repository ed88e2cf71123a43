"""Values as people type them. The numbers are published examples or made up, and model-labelled."""

import phonenumbers
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stdnum import iban, luhn

from eyas.privacy.policy import Policy
from eyas.privacy.scan import scan

# The value is marked «so».
EXAMPLES = {
    "email": [
        "Write to «anna@example.com».",
        "«Anna.Müller+news@Bücher-Laden.DE», please",
        "<«o'brien@mail.example.co.uk»>",
        "to='«anna@example.com»'",
        "[mail](mailto:«anna@example.com»?subject=Hi)",
        "https://example.com/?user=«anna@example.com»&x=1",
        "https://example.com/users/«anna@example.com»",
        '"one\\n«anna@example.com»\\ntwo"',
        "请联系«anna@example.com»谢谢",
        "«anna＠example．com»",
        "«иван@пример.рф»",
        "«anna@example.com»: hello",
        "«anna@example.com»(Anna Berg)",
        "+«anna@example.com»",
        "«12345@qq.com»",
        "«anna@163.com»",
        "«anna@1.example.com»",
        "«jean-pierre.d'arc@example.fr»",
        "**«anna@example.com»**",
        "_«anna@example.com»_",
        "«anna@example.com»:hunter2",
    ],
    "phone": [
        "«+49 170 1234567»",
        "«+49 (0)30 123456-78»",
        "«+49-170-1234567».",
        "«+491701234567»",
        "«+ 49 170 1234567»",
        "«0049 170 1234567»",
        "«00491701234567»",
        "«(+36) 30 123 4567»",
        "(«+36 30 123 4567»)",
        "«+36-30/123-4567»",
        "«+33\u00a06\u00a012\u00a034\u00a056\u00a078»",
        "«+33.6.12.34.56.78»",
        "«+44 7700 900123»",
        "«+1 (555) 123-4567»",
        "«+15551234567»",
        "«+1-202-555-0143»x12",
        "电话«＋８６ １３８ ００１３ ８０００»。",
        "«+49 30 1234567» 2027-01-02",
        "Ruf «0170 1234567» an",
        "«0170/1234567»",
        "«01701234567»",
        "«030 / 123 456 78»",
        "«(089) 12345678»",
        "«06 12 34 56 78»",
        "«01.42.68.53.00»",
        "«06-12-34-56-78»",
        "«0612345678»",
        "«020 7946 0958»",
        "«07911 123456»",
        "«07700 900123»",
        "«06 30 123 4567»",
        "«06-1-234-5678»",
        "«06 30/123-4567»",
        "«06301234567»",
        "«30/123-4567»",
        "«+441632 960070»",
        "«206.269.0743»x9150",
        "«(415) 555-2671»",
        "«415\u2011555\u20112671»",
        "«415.555.2671»",
        "«415 555 2671»",
        "«555-123-4567»",
        "«1-800-555-0199»",
        "Anna,«030 1234567»,Berlin",
        "Tel.: «123 45 67»",
        "Tel.«030.1234567»",
        "my phone number is «4155552671»",
        '{"phone_number": "«4155552671»"}',
        "phone «4155552671» or «4155552672»",
        "call me at «555-1234»",
        "«0170 1234567» «0171 7654321»",
        "«06 12 34 56 78» «06 98 76 54 32»",
        "«030 1234567» / «0170 1234567»",
        "«+49 170 1234567» «+49 171 7654321»",
        "«+491701234567»,«+491717654321»",
        "- «0170 1234567»\n- «0171 7654321»",
        "1. «0170 1234567»",
    ],
    "iban": [
        "«DE89 3704 0044 0532 0130 00»",
        "«de89370400440532013000».",
        "«DE 89 3704 0044 0532 0130 00» BIC COBADEFFXXX",
        "«DE89\u202f3704\u202f0044\u202f0532\u202f0130\u202f00»",
        "«DE89-3704-0044-0532-0130-00»",
        "«DE89.3704.0044.0532.0130.00»",
        "«DE89 3704 0044\n0532 0130 00»",
        "IBAN«DE89370400440532013000»",
        "at 10 «DE89 3704 0044 0532 0130 00»",
        "«BE68 5390 0754 7034» then",
        "«gb82 west 1234 5698 7654 32»",
        "«FR14 2004 1010 0505 0001 3M02 606»",
        "«HU42 1177 3016 1111 1018 0000 0000»",
        "«NL91ABNA0417164300»,«NO9386011117947»",
        "«ＤＥ８９３７０４００４４０５３２０１３０００»",
    ],
    "card": [
        "«4111 1111 1111 1111»",
        "«4111-1111-1111-1111».",
        "«4111.1111.1111.1111»",
        "«5555555555554444»",
        "«2223 0031 2200 3222»",
        "«3782 822463 10005»",
        "«378282246310005»",
        "«30569309025904»",
        "«4111 1111 1111 1111» 12 27 123",
        "«3056 930902 5904»",
        "«4111 1111 1111 1111» 12/27 123",
        "«4111 1111 1111 1111» 123",
        "«4111 1111 1111 1111» 1227",
        "«4111 1111 1111 1111» «5555 5555 5555 4444»",
        "«4111111111111111»,«5555555555554444»",
        "«6205 5000 0000 0000 004»",
        "visa «4222222222222»",
        "card id: «4111111111111111»",
        "Karte Nr.«4111111111111111»",
        "«４１１１　１１１１　１１１１　１１１１»",
        "«٤١١١ ١١١١ ١١١١ ١١١١»",
    ],
    "ssn": ["«123-45-6789»", "«078\u201305\u20131120»", "is «536 22 1234».", "SSN: «536221234»", "ssn«536221234»"],
    "tax_id": [
        "«86 095 742 719»",
        "Meine Steuer-ID lautet «86095742719».",
        "steuerliche Identifikationsnummer von Anna: «86095742719»",
        "Steuernummer «181/815/08155»",
        "St.-Nr. «21/815/08150»",
        "«DE136695976»",
        "USt-IdNr.: «de 136 695 976»",
        "numéro fiscal : «07 01 987 765 493»",
        "TVA «FR 40 303 265 045»",
        "UTR «1955839661»",
        "«12892312-2-41»",
        "adószám: «12892312241»",
        "adóazonosító jelem: «8123456786»",
        "«RCCMNL83S18D969H»",
        "«rccmnl83s18d969h»",
        "NIP «856-734-62-15»",
        "EIN «04-2103594»",
        "«912-90-3456»",
        "taxId=«86095742719»",
    ],
    "identity": [
        "Personalausweisnummer: «L01X00T47»",
        "my passport number is «c01x00t47»",
        "passport no. «123456789»",
        "személyi igazolvány szám: «123456AB»",
        "«2 95 10 99 126 111 93»",
        "numéro de sécurité sociale «295109912611193»",
        "«295109912611193»",
        "c'est «2 95 10 99 126 111 93» ?",
        "«AB 12 34 56 C»",
        "national insurance number «ab123456c»",
        "NHS «943 476 5919»",
        "«65 170839 J 003»",
        "«54362315K»",
        "dni «54.362.315-k»",
        "«X2482300W»",
        "«756.9217.0769.85»",
        "«85.07.30-033.28»",
        "BSN «1112.22.333»",
        "PESEL «44051401359»",
        "personnummer «880320-0016»",
        "henkilötunnus «131052-308T»",
        "TAJ szám: «123 456 788»",
        "rodné číslo «710319/2745»",
    ],
    "account": [
        "«11773016-11111018»",
        "«11773016-11111018-00000000»",
        "Kontonummer: «532013000»",
        "Konto-Nr. «0532 0130 00»",
        "my account number is «12345678».",
        "account #«12345678»",
        "sort code «12-34-56», account no «31926819»",
        "Konto «532013000», «532013001» und «532013002», 12 Buchungen",
        "routing number «021000021»",
        "numéro de compte : «00012345678»",
    ],
}


@pytest.mark.parametrize(("type_", "marked"), [(type_, text) for type_, texts in EXAMPLES.items() for text in texts])
def test_the_marked_value_is_found(type_, marked):
    text = marked.replace("«", "").replace("»", "")
    expected = [(type_, part.partition("»")[0]) for part in marked.split("«")[1:]]
    assert [(found.type, text[found.start : found.end]) for found in scan(text, Policy())] == expected


@pytest.mark.parametrize(
    ("value", "forms"),
    [
        ("anna@example.com", ["Anna@Example.COM", "anna＠example.com"]),
        ("+491701234567", ["+49 170 1234567", "0170/123 45 67", "0049 170 1234567", "+49 (0)170 1234567"]),
        ("+33612345678", ["06 12 34 56 78", "+33 6 12 34 56 78", "0612345678"]),
        ("+36301234567", ["06-30-123-4567", "+36 30 123 4567"]),
        ("+442079460958", ["020 7946 0958", "+44 (0)20 7946 0958"]),
        ("+14155552671", ["(415) 555-2671", "+1 415 555 2671", "1-415-555-2671", "phone 4155552671"]),
        ("86095742719", ["86 095 742 719", "Steuer-ID 86095742719"]),
    ],
)
def test_each_way_to_type_a_value_gives_the_same_value(value, forms):
    assert [found.value for form in forms for found in scan(form, Policy())] == [value] * len(forms)


def test_the_numbering_plans_own_examples_are_found():
    style, kind = phonenumbers.PhoneNumberFormat, phonenumbers.PhoneNumberType
    missed = []
    for region in sorted(phonenumbers.SUPPORTED_REGIONS):
        national = [style.NATIONAL] if region in ("DE", "FR", "GB", "HU", "US", "AT", "CH") else []
        for number in filter(
            None, (phonenumbers.example_number_for_type(region, k) for k in (kind.MOBILE, kind.FIXED_LINE))
        ):
            for typed in (phonenumbers.format_number(number, form) for form in (style.INTERNATIONAL, *national)):
                spans = [(found.start, found.end) for found in scan(f"at {typed}.", Policy())]
                # Shorter numbers belong to a few islands, and look like arithmetic.
                if spans != [(3, 3 + len(typed))] and sum(map(str.isdigit, typed)) >= 8:
                    missed.append(typed)
    assert missed == []


def digits(count):
    return st.text("0123456789", min_size=count, max_size=count)


def grouped(value, gap):
    return gap.join(value[at : at + 4] for at in range(0, len(value), 4))


GAPS = st.sampled_from(["", " ", "  ", "-", ".", "\u00a0", "\u202f", "\u2009", "\u2011"])
BEFORE = st.sampled_from(["", "Pay ", "Grüße 😀 (", "号码", "x\n", '"'])
AFTER = st.sampled_from(["", ".", " today", ")", "。", "\n12", '",'])


@settings(max_examples=150)
@given(st.sampled_from([("DE", 18), ("AT", 16), ("ES", 20), ("PL", 24)]), st.data(), GAPS, BEFORE, AFTER, st.booleans())
def test_any_iban_is_found_however_it_is_grouped(country, data, gap, before, after, lower):
    account = data.draw(digits(country[1]))
    value = country[0] + iban.calc_check_digits(f"{country[0]}00{account}") + account
    typed = grouped(value.lower() if lower else value, gap)
    [found] = scan(before + typed + after, Policy())
    assert (found.type, found.value, found.start, found.end) == ("iban", value, len(before), len(before + typed))


@settings(max_examples=150)
@given(st.sampled_from(["41", "49", "51", "55", "65"]), digits(13), GAPS, BEFORE, AFTER, st.integers(0, 9))
def test_a_card_number_is_found_exactly_when_its_check_digit_is_right(issuer, middle, gap, before, after, last):
    value = f"{issuer}{middle}{last}"
    found = [(one.type, one.value) for one in scan(before + grouped(value, gap) + after, Policy())]
    assert found == ([("card", value)] if luhn.is_valid(value) else [])
