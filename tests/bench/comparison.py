"""EYAS beside its peers. All run at once and take each load in turns, so a slow minute of the machine hits all."""

import time
from contextlib import ExitStack, contextmanager
from statistics import median

from tests.bench import peers, subjects, workloads
from tests.bench.report import show
from tests.harness import Daemon

TURN = "CPU for a turn, ms"
FIRST_TOKEN = "Added time to first token, ms"
FLOOD = "CPU for a flooded token, µs"
PACED = "CPU for a paced token, µs"
PACED_FIRST_TOKEN = "Paced: time to first token, ms"
LATE = "Paced: late, s"
IDLE_MEMORY = "Memory when idle, MiB"
LAST_MEMORY = "Memory afterwards, MiB"
START = "Start to first HTTP answer, s"
ROWS = (TURN, FIRST_TOKEN, FLOOD, PACED, PACED_FIRST_TOKEN, LATE, IDLE_MEMORY, LAST_MEMORY, START)

STORED_SHARES = {TURN: 0.5, FLOOD: 0.15, PACED: 0.3, FIRST_TOKEN: 0.1}
# The most that each route may take of what Portkey does.
SHARES = {
    "EYAS SSE": STORED_SHARES,
    "EYAS websocket": STORED_SHARES,
    "EYAS raw": {TURN: 0.25, FLOOD: 0.15, PACED: 0.3},
}
# These take each load once, and a twentieth of the flood, which would keep LiteLLM busy for minutes.
SLOW = ("LiteLLM", "Open WebUI")


def compare(folder, model, *, all_peers):
    """Returns the figures by program and row."""
    with ExitStack() as stack:
        idle = stack.enter_context(_eyas(folder / "idle", model.url, subjects.stored))
        workloads.run(idle, **workloads.TURN | {"each": 1})
        idle_since, idle_cpu = time.perf_counter(), idle.cpu_seconds()
        programs = [
            stack.enter_context(_eyas(folder / route.__name__, model.url, route))
            for route in (subjects.stored, subjects.over_websocket, subjects.raw)
        ]
        for peer in (peers.portkey, peers.litellm, *[peers.open_webui] * all_peers):
            programs.append(stack.enter_context(peer(folder / peer.__name__, model.url)))
        figures = _measure(programs, direct_ms=workloads.medians(model, **workloads.TURN)["first_token_ms"])
        idle_share = (idle.cpu_seconds() - idle_cpu) / (time.perf_counter() - idle_since)
        idle_memory = idle.mebibytes()
    _print_table(figures)
    for name, limits in SHARES.items():
        for row, limit in limits.items():
            share = figures[name][row] / figures["Portkey"][row]
            show(f"{name}: {row.rpartition(',')[0]}, of Portkey's", share, at_most=limit)
        show(f"{name}: 100 paced streams end late by, s", figures[name][LATE], at_most=0.5)
    start = median(figures[name][START] for name in SHARES)
    show("Start to first HTTP answer, of LiteLLM's", start / figures["LiteLLM"][START], at_most=0.1)
    show("Memory of a daemon left idle after one turn, MiB", idle_memory, at_most=65)
    show("Its CPU, % of a core", idle_share * 100, at_most=0.1)
    return figures


@contextmanager
def _eyas(folder, model_url, route):
    with Daemon(folder, subjects.AS_IF_HOSTED) as daemon:
        pinned = subjects.connect(daemon, model_url)
    start_seconds = subjects.start_seconds(daemon)
    with daemon:
        daemon.api.ok("GET", "/health")
        subject = route(daemon, pinned)
        subject.start_seconds = start_seconds
        yield subject


def _measure(programs, direct_ms):
    figures = {one.name: {START: one.start_seconds, IDLE_MEMORY: one.mebibytes()} for one in programs}
    turns = _in_turns(programs, workloads.TURN)
    floods = _in_turns(programs, workloads.FLOOD, each=1, count=2500)
    paced = _in_turns(programs, workloads.PACED)
    for one in programs:
        figures[one.name] |= {
            TURN: turns[one]["cpu_per_turn_ms"],
            FIRST_TOKEN: turns[one]["first_token_ms"] - direct_ms,
            FLOOD: floods[one]["cpu_per_token_us"],
            PACED: paced[one]["cpu_per_token_us"],
            PACED_FIRST_TOKEN: paced[one]["first_token_ms"],
            LATE: paced[one]["late_s"],
            LAST_MEMORY: one.mebibytes(),
        }
    return figures


def _in_turns(programs, load, **lighter):
    runs = {one: [] for one in programs}
    for index in range(workloads.RUNS):
        for one in programs:
            its_load = load | lighter if one.name in SLOW else load
            if index == 0:
                workloads.warm_up(one, **its_load)
            if index == 0 or one.name not in SLOW:
                runs[one].append(workloads.run(one, **its_load))
    return {one: workloads.median_of(its_runs) for one, its_runs in runs.items()}


def _print_table(figures):
    """In Markdown, as docs/performance.md has it."""
    print(f"| {'':<30} |" + "".join(f" {name:>14} |" for name in figures))
    print(f"|{'-' * 32}|" + f"{'-' * 15}:|" * len(figures))
    for row in ROWS:
        print(f"| {row:<30} |" + "".join(f" {one[row]:>14.2f} |" for one in figures.values()))
    print()
