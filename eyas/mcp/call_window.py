"""Limits how often outside programs consult a user's memory. They have no answer to count calls by."""

import math
from collections import deque

CALLS = 3
SECONDS = 90


class CallWindow:
    """By user, so that a second key earns no further calls."""

    def __init__(self) -> None:
        self._recent: dict[str, deque[float]] = {}

    def admit(self, user_id: str, now: float) -> int:
        """0 if the call may run, which counts it. Otherwise the seconds to wait."""
        recent = self._recent.setdefault(user_id, deque(maxlen=CALLS))
        if len(recent) == CALLS and (wait := math.ceil(recent[0] + SECONDS - now)) > 0:
            return wait
        recent.append(now)
        return 0
