"""From the end of a model's answer that calls a tool to the daemon's next request."""

import time
from itertools import pairwise
from pathlib import Path
from statistics import median

from tests.fakes.agent import calling, read, statuses
from tests.fakes.provider import FakeProvider, Response, chat_answer
from tests.harness import Daemon

STEPS = 20


def measure(folder):
    """The fake's own time for a request is in the figure too."""
    gaps = []
    with Daemon(folder) as daemon, FakeProvider() as provider:
        daemon.api.use(provider)
        for _ in range(10):
            conversation = daemon.api.ok("POST", "/conversations", {})
            Path(conversation["workingDirectories"][0]["path"], "a.py").write_text("print('hello')\n" * 100)
            answers = [Response([b"".join(calling(read("a.py")).steps)]) for _ in range(STEPS)] + [chat_answer("Done.")]
            asked_at = []
            provider.answer = lambda _, answers=answers, at=asked_at: at.append(time.perf_counter()) or answers.pop(0)
            assert statuses(daemon.api.turn(conversation["id"])) == ["succeeded"] * STEPS
            gaps += [later - earlier for earlier, later in pairwise(asked_at)]
    return median(gaps) * 1000
