import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eyas.privacy.mask import Placeholders, without_blocked
from eyas.privacy.policy import Actions, CustomPattern, Policy
from eyas.privacy.scan import scan

IBAN = "DE89 3704 0044 0532 0130 00"


def masked(text, policy=None, placeholders=None):
    return (placeholders or Placeholders()).apply(text, scan(text, policy or Policy()))


def custom(pattern, action="mask", **actions):
    return Policy(actions=Actions(**actions), custom=(CustomPattern("Case no.", pattern, action),))


def test_each_spelling_keeps_its_own_number_through_a_conversation():
    placeholders = Placeholders()
    texts = [f"b@example.com, a@example.com, {IBAN}", "a@example.com, B@example.com, de89370400440532013000"]
    assert [masked(text, placeholders=placeholders) for text in texts] == [
        "[EMAIL_1], [EMAIL_2], [IBAN_1]",
        "[EMAIL_2], [EMAIL_3], [IBAN_2]",
    ]


def test_send_masked_replaces_only_what_is_blocked():
    text = f"a@example.com pays to {IBAN}, Steuer-ID 86095742719."
    assert without_blocked(text, scan(text, Policy())) == "a@example.com pays to [IBAN], Steuer-ID [TAX_ID]."


def test_a_warning_is_reported_and_not_masked_and_off_is_neither():
    text, policy = f"a@example.com {IBAN} and +49 170 1234567", Policy(actions=Actions(email="warn", iban="off"))
    assert [(found.type, found.action) for found in scan(text, policy)] == [("email", "warn"), ("phone", "mask")]
    assert masked(text, policy) == f"a@example.com {IBAN} and [PHONE_1]"


def test_a_disabled_policy_finds_nothing():
    assert scan(IBAN, Policy(enabled=False, custom=(CustomPattern("x", "DE"),))) == ()


def test_a_finding_does_not_print_its_value():
    assert repr(scan("anna@example.com", Policy())) == "(Finding(0, 16, 'email', 'mask'),)"


def test_a_custom_pattern_is_found_after_wide_and_broken_characters():
    assert masked("ü😀\ud800 K-12, K-7, K-12", custom(r"K-\d+")) == "ü😀\ud800 [CASE_NO_1], [CASE_NO_2], [CASE_NO_1]"


def test_a_custom_pattern_matches_plain_and_typographic_forms():
    assert masked("K 12 K\u00a012", custom(r"K \d+")) == "[CASE_NO_1] [CASE_NO_2]"
    assert masked("K\u201312", custom("K\u201312")) == "[CASE_NO_1]"


def test_overlapping_findings_are_hidden_whole_under_the_stricter_action():
    [found] = scan("anna@acme.com", custom("acme", "block"))
    assert (found.start, found.end, found.type, found.action) == (0, 13, "Case no.", "block")
    assert masked("to anna@acme.com now!", custom("com now")) == "to [EMAIL_1]!"


def test_a_warning_does_not_shield_what_it_covers():
    assert masked(f"<{IBAN}>", custom("<.*>", "warn")) == "<[IBAN_1]>"


@pytest.mark.parametrize("pattern", ["(a+)+b", "(a|aa)*c", "(.*a){20}b"])
def test_a_pattern_that_would_backtrack_forever_ends(pattern):
    assert scan("a" * 200_000, custom(pattern)) == ()


def test_many_custom_matches_are_all_found_near_or_far_apart():
    text = "".join(f"K-{number}" + " " * (9000 if number % 50 == 0 else 41) for number in range(300))
    assert [found.value for found in scan(text, custom(r"K-\d+"))] == [f"K-{number}" for number in range(300)]


# Anything quadratic would run into the suite's timeout.
@pytest.mark.parametrize("unit", ["1", "0", "a@", " ", "\u00a0", "1 ", "a.", "@a.", "+1", "01-", "4111 ", "(", "\\n"])
def test_a_long_repetition_holds_nothing_and_hides_nothing(unit):
    text = f"{unit * (300_000 // len(unit))}\n{IBAN}"
    assert [found.type for found in scan(text, Policy())] == ["iban"]


PIECES = [IBAN, "a@b.de", "+49 170 1234567", "4111 1111 1111 1111", "tel", "ssn", "tax id", "passport", "konto", "K-"]
PIECES += [*" \n-./()+@:_\\0159aßİ€😀\u00a0\ud800", "030", "123456789", "123-45-6789", "(0)", "iban"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.sampled_from(["warn", "mask", "block"]))
def test_findings_are_ordered_and_apart_in_any_text(text, action):
    edges = [0]
    for found in scan(text, custom(r"K-\S+", action, phone="warn")):
        assert found.start < found.end and found.value
        edges += found.start, found.end
    assert all(first <= second for first, second in pairwise([*edges, len(text)]))


def test_plain_text_loads_no_library():
    program = (
        "import sys; from eyas.privacy.scan import scan, Policy; scan('Hello, 2 cats!', Policy());"
        "print({'re2', 'stdnum', 'phonenumbers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True, env={}) == "set()\n"
