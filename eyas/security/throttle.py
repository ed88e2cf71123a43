"""Slows the guessing of passwords."""

import math
from collections import deque

from eyas.errors import Refusal

WINDOW = 60.0
PER_ACCOUNT = 5
# Higher, since behind a proxy everyone shares one address.
PER_ADDRESS = 30


class Throttle:
    def __init__(self) -> None:
        self._failures: dict[tuple[str, str], deque[float]] = {}

    def check(self, account: str, address: str, now: float) -> None:
        for key, limit in ((("account", account), PER_ACCOUNT), (("address", address), PER_ADDRESS)):
            recent = self._failures.get(key, ())
            if len(recent) >= limit and (wait := math.ceil(recent[-limit] + WINDOW - now)) > 0:
                raise Refusal(429, "too_many_logins", f"Too many failed logins. Wait {wait} s.", retryAfter=wait)

    def record_failure(self, account: str, address: str, now: float) -> None:
        self._failures = {key: times for key, times in self._failures.items() if times[-1] > now - WINDOW}
        for key in (("account", account), ("address", address)):
            self._failures.setdefault(key, deque(maxlen=PER_ADDRESS)).append(now)

    def forgive(self, account: str) -> None:
        self._failures.pop(("account", account), None)
