"""The tally of faults, and those that wait for a client or a stream to strike."""

import threading
from collections import Counter


class Mishaps:
    def __init__(self):
        self.struck = Counter()
        self._armed, self._lock = {}, threading.Lock()

    def count(self, kind):
        with self._lock:
            self.struck[kind] += 1

    def arm(self, kind, seconds):
        self._armed[kind] = seconds

    def disarm(self):
        self._armed.clear()

    def strikes(self, kind):
        """For how long, if such a fault was waiting. Only now does it count."""
        if seconds := self._armed.pop(kind, None):
            self.count(kind)
        return seconds
