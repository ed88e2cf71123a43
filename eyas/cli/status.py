"""`eyas status`: whether this home's daemon runs, and how it is."""

import json
import os
import time
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import psutil

from eyas.home import Home
from eyas.local_daemon import LocalDaemon

# As `systemctl status` has it.
NOT_RUNNING = 3


def status(*, as_json: bool) -> int:
    home = Home(os.environ)
    if (daemon := LocalDaemon.of(home)) is None:
        print(json.dumps({"running": False, "data": str(home.data)}) if as_json else home.no_daemon())
        return NOT_RUNNING
    needs_setup = daemon.call("GET", "/setup")["needed"]
    nodes = [] if needs_setup else list(_walk(daemon.call("GET", "/admin/actors")["root"]))
    file = daemon.file
    uptime, memory = int(time.time() - file.started_at), None
    # In a container of its own, the daemon's process cannot be seen.
    if psutil.pid_exists(file.pid):
        memory = psutil.Process(file.pid).memory_info().rss
    turns = sum(node["path"].split("/")[-2:-1] == ["turn"] for node in nodes)
    restarts = sum(node["restarts"] for node in nodes)
    stuck = [node["path"] for node in nodes if node["status"] == "stuck"]
    if as_json:
        facts = {"running": True, "version": file.version, "url": file.url, "data": str(home.data), "pid": file.pid}
        facts |= {"uptimeSeconds": uptime, "rssBytes": memory, "needsSetup": needs_setup}
        print(json.dumps(facts | {"actors": len(nodes), "turns": turns, "restarts": restarts, "stuck": stuck}))
    else:
        print(f"EYAS {file.version} is running at {file.url}")
        print(f"Data     {home.data}")
        print(f"Process  {file.pid}, up {timedelta(seconds=uptime)}{f', {memory / 2**20:.0f} MiB' if memory else ''}")
        if needs_setup:
            print(f"Owner    none yet. To create one, open {file.setup_link}")
        else:
            print(f"Turns    {turns} running")
            print(f"Actors   {len(nodes)}, restarts: {restarts}, stuck: {', '.join(stuck) or 'none'}")
    return 1 if stuck else 0


def _walk(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield node
    for child in node["children"]:
        yield from _walk(child)
