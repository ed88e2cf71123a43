"""The memory and CPU time of OS processes. Reading them blocks: do it in a thread."""

import os
import time
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress

from actors.runtime.snapshot import ProcessInfo

# A rate over less time is noise, and one over more is not the present.
SHORTEST_SPAN, LONGEST_SPAN = 0.5, 30.0


def process_trees(pids: Collection[int]) -> dict[int, ProcessInfo]:
    """Each with its descendants. One that has ended is left out."""
    import psutil

    if not pids:
        return {}
    parents: dict[int, int] = {}
    children: defaultdict[int, list[int]] = defaultdict(list)
    for pid in psutil.pids():
        with suppress(psutil.Error):
            parents[pid] = psutil.Process(pid).ppid()
            children[parents[pid]].append(pid)
    found = {}
    for pid in parents.keys() & pids:
        # Its keeper has adopted the descendants that detached.
        tree = list(children[parents[pid]]) if parents.get(parents[pid]) == os.getpid() else [pid]
        for member in tree:
            tree += children.pop(member, ())
        found[pid] = _summed(pid, tree, with_ended=True)
    return found


def _summed(pid: int, members: list[int], *, with_ended: bool) -> ProcessInfo:
    import psutil

    rss, seconds, count = 0, 0.0, 0
    for member in members:
        with suppress(psutil.Error):
            process = psutil.Process(member)
            times = process.cpu_times()
            rss += process.memory_info().rss
            seconds += times.user + times.system + (times.children_user + times.children_system if with_ended else 0)
            count += 1
    return ProcessInfo(pid, rss, round(seconds, 2), count)


class ProcessSampler:
    """Turns CPU time into a rate, from one look to the next, whoever looks."""

    def __init__(self) -> None:
        self._earlier: dict[int, tuple[float, float, float | None]] = {}

    def sample(self, pids: Collection[int]) -> dict[int, ProcessInfo]:
        """Those trees, and the daemon's own process."""
        found = process_trees(pids) | {os.getpid(): _summed(os.getpid(), [os.getpid()], with_ended=False)}
        now, kept = time.monotonic(), {}
        for pid, info in found.items():
            then, seconds, percent = self._earlier.get(pid, (-LONGEST_SPAN, 0.0, None))
            if now - then >= SHORTEST_SPAN:
                rate = round(100 * max(0.0, info.cpu_seconds - seconds) / (now - then), 1)
                then, seconds, percent = now, info.cpu_seconds, rate if now - then < LONGEST_SPAN else None
            kept[pid] = then, seconds, percent
            found[pid] = ProcessInfo(pid, info.rss_bytes, info.cpu_seconds, info.processes, percent)
        self._earlier = kept
        return found
