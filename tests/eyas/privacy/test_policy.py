import pytest
from msgspec import ValidationError, json, to_builtins

from eyas.errors import Refusal
from eyas.privacy.policy import TYPES, CustomPattern, Policy, checked


def refused(**fields):
    with pytest.raises(Refusal) as caught:
        checked(Policy(**fields))
    assert caught.value.status == 400
    return caught.value.values["field"]


def test_contacts_are_masked_and_the_rest_is_blocked_by_default():
    expected = dict.fromkeys(TYPES, "block") | {"email": "mask", "phone": "mask"}
    assert to_builtins(json.decode("{}", type=Policy))["actions"] == expected


def test_a_policy_survives_json_and_can_be_a_key():
    policy = Policy(custom=(CustomPattern("Case", "K-1", "warn"),), local_hosts=("gpu",))
    assert {policy: 1}[json.decode(json.encode(policy), type=Policy)] == 1


def test_a_misspelt_type_is_not_ignored():
    with pytest.raises(ValidationError, match="ibann"):
        json.decode('{"actions": {"ibann": "off"}}', type=Policy)


def test_hosts_are_cleaned_as_people_type_them():
    typed = (
        " GPU.lan. ",
        "http://gpu.lan:11434/v1/",
        "",
        "10.0.0.5:8000, box",
        "[FD00::0:1]:80",
        "fd00::2",
        "büro.lan",
    )
    expected = ("gpu.lan", "10.0.0.5", "box", "fd00::1", "fd00::2", "xn--bro-hoa.lan")
    assert checked(Policy(local_hosts=typed)).local_hosts == expected


@pytest.mark.parametrize("host", ["*.lan", "10.0.0.0/8", "10.0.0.256", "http://", "a..b", "[::1", "gpu!", "a" * 64])
def test_what_is_no_host_is_refused(host):
    assert refused(local_hosts=("gpu", host)) == "localHosts.1"


def test_patterns_are_cleaned_as_people_type_them():
    typed = (CustomPattern(" Case  no ", " K-\\d+\n"), CustomPattern("", " "), CustomPattern("Code", "/falcon/gi"))
    assert checked(Policy(custom=typed)).custom == (
        CustomPattern("Case no", r"K-\d+"),
        CustomPattern("Code", "(?i)falcon"),
    )


@pytest.mark.parametrize("pattern", ["", "(", r"(a)\1", "(?<=a)b", r"\d*", r"\pL{1000}", "a" * 1001, "\ud800"])
def test_a_pattern_that_cannot_run_is_refused(pattern):
    assert refused(custom=(CustomPattern("Case", pattern),)) == "custom.0.pattern"


@pytest.mark.parametrize("name", ["", "!?", "x" * 41, "Tax ID", "case-no"])
def test_a_name_needs_a_placeholder_of_its_own(name):
    assert refused(custom=(CustomPattern("Case no", "a"), CustomPattern(name, "b"))) == "custom.1.name"


def test_the_lists_are_bounded():
    assert refused(custom=tuple(CustomPattern(f"n{number}", "a") for number in range(51))) == "custom"
    assert refused(local_hosts=tuple(f"h{number}" for number in range(201))) == "localHosts"
