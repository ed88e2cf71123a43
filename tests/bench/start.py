"""What EYAS costs before it does anything."""

import time
from statistics import median

from tests.bench import subjects
from tests.bench.report import show
from tests.harness import Daemon


def start(folder, model):
    """Start-up and idle memory, of a daemon that is set up and has a provider's key."""
    with Daemon(folder) as daemon:
        pinned = subjects.connect(daemon, model.url, "anthropic")
    show("start to first HTTP answer, s", median(subjects.start_seconds(daemon) for _ in range(5)), at_most=1)
    with daemon:
        daemon.api.ok("GET", "/health")
        show("idle memory, MiB", subjects.stored(daemon, pinned).mebibytes(), at_most=65)
        daemon.api.turn(daemon.login("owner").new_conversation(**pinned), "Say count=20 rate=0")
        show("after a login and a turn, MiB", subjects.stored(daemon, pinned).mebibytes(), at_most=65)
    show("eyas --help, ms", median(_help_seconds(daemon) for _ in range(5)) * 1e3, at_most=150)


def _help_seconds(daemon):
    since = time.perf_counter()
    daemon.run("--help").check_returncode()
    return time.perf_counter() - since
