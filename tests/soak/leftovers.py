"""What a daemon at rest must not hold any more."""

import json
import signal
from collections import Counter
from contextlib import suppress

import psutil

from tests.harness import eventually
from tests.soak.links import BROKEN
from tests.soak.stage import descendants

# Beyond its sockets to the model, and what each MCP server and warm spare needs: three pipes, a lifeline and a pidfd.
DESCRIPTORS, DESCRIPTORS_PER_PROCESS = 24, 5
POOLED_CONNECTIONS = 64
# Beside the actors: Trio's own, the listener's, and those of the audit's connections.
TASKS, TASKS_PER_PROCESS = 10, 4


def processes(stage, kept=()):
    kept = {*kept, *stage.own_processes()}
    for process in descendants():
        if process.pid not in kept:
            with suppress(psutil.Error):
                yield "process left", f"{process.pid}: {' '.join(process.cmdline())[-200:]}"


def in_daemon(stage):
    daemon = psutil.Process(stage.daemon.process.pid)
    try:
        nodes = stage.daemon.api.actors()
    except BROKEN as error:
        # The last fault may have hit the web server, which is back at the next look.
        yield "daemon died", f"it does not answer: {error!r}"
        return
    for path, node in nodes.items():
        if "/turn/" in path or node["status"] != "running":
            yield "task left", f"{path} is {node['status']}"
    owned = [node["process"]["pid"] for path, node in nodes.items() if node["process"] and "/backends/" in path]
    # One whose keeper was killed is still the daemon's, which then ends it by its tag.
    keepers = [child.pid for child in daemon.children() if {one.pid for one in descendants(child.pid)} & set(owned)]
    kept = [*keepers, *owned, *(one.pid for pid in (*keepers, *owned) for one in descendants(pid))]
    yield from processes(stage, kept)

    model_port = int(stage.model.origin.rpartition(":")[2])
    pooled = sum(one.raddr[1:] == (model_port,) for one in daemon.net_connections("tcp"))
    limit = DESCRIPTORS + DESCRIPTORS_PER_PROCESS * len(owned) + min(pooled, POOLED_CONNECTIONS)
    if (count := daemon.num_fds()) > limit:
        yield "descriptor left", f"{count} are open, and {limit} would do"
    tasks = Counter(name for name in _tasks(stage, daemon) if name not in nodes)
    if tasks.total() > TASKS + TASKS_PER_PROCESS * len(owned):
        yield "task left", f"beside the tree's own: {tasks.most_common()}"


def _tasks(stage, daemon):
    listing = stage.folder / "tasks.json"
    listing.unlink(missing_ok=True)
    daemon.send_signal(signal.SIGUSR1)
    eventually(listing.exists)
    return json.loads(listing.read_text())
