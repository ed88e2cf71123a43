import pytest

from eyas.errors import Refusal
from eyas.security.throttle import PER_ACCOUNT, PER_ADDRESS, WINDOW, Throttle


def test_an_account_is_free_again_when_its_failures_have_aged():
    throttle = Throttle()
    for attempt in range(PER_ACCOUNT):
        throttle.check("ada", f"address {attempt}", now=attempt)
        throttle.record_failure("ada", f"address {attempt}", now=attempt)
    with pytest.raises(Refusal) as refused:
        throttle.check("ada", "another", now=10)
    assert refused.value.values == {"retryAfter": WINDOW - 10}
    throttle.check("ada", "another", now=WINDOW)


def test_one_address_cannot_try_name_after_name():
    throttle = Throttle()
    for attempt in range(PER_ADDRESS):
        throttle.record_failure(f"name {attempt}", "here", now=0)
    throttle.check("ada", "elsewhere", now=1)
    with pytest.raises(Refusal):
        throttle.check("ada", "here", now=1)
