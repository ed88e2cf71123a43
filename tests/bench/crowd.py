"""Many paced streams at once: whether they keep pace, how long a token waits, and whether the daemon still answers."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from statistics import median

from tests.bench import subjects, workloads
from tests.bench.load import play
from tests.bench.model import STAMP
from tests.bench.report import show
from tests.harness import Daemon

COUNT, RATE = 250, 50
PROMPT = f"Say count={COUNT} rate={RATE} stamped"
PROBE_EVERY = 0.1


def crowd(folder, model):
    """Stored turns over SSE that all begin at once, at 50 tokens a second."""
    with Daemon(folder, subjects.AS_IF_HOSTED) as daemon:
        pinned = subjects.connect(daemon, model.url)
        subject = subjects.stored(daemon, pinned)
        workloads.warm_up(subject, **workloads.TURN)
        # With the probe's own, the first is still under 20 streams.
        for streams, longest_wait in ((18, 20), (100, 100), (500, 100)):
            _measure(daemon, subject, daemon.api.new_conversation(**pinned), streams, longest_wait)


def _measure(daemon, subject, spare_conversation, streams, longest_wait):
    exchanges, probes = [subject.exchange(PROMPT) for _ in range(streams)], []
    with ThreadPoolExecutor() as pool:
        playing = pool.submit(play, subject.url, [[exchange] for exchange in exchanges])
        while wait([playing], PROBE_EVERY).not_done:
            probes.append(_probe(daemon, subject, spare_conversation))
    show(f"{streams} streams: end late by, s", playing.result() - COUNT / RATE, at_most=1)
    for exchange in exchanges:
        exchange.check(COUNT)
    waits = sorted(seconds * 1e3 for exchange in exchanges for seconds in exchange.waits())
    show(
        f"{streams} streams: longest wait of a token (p99: {waits[len(waits) * 99 // 100]:.0f}), ms",
        waits[-1],
        at_most=longest_wait,
    )
    health, first_token, stop, memory = zip(*probes, strict=True)
    show(f"{streams} streams: wait of a newcomer's first token, median, ms", median(first_token) * 1e3, at_most=20)
    show(f"{streams} streams: slowest health (median: {median(health) * 1e3:.0f}), ms", max(health) * 1e3, at_most=200)
    show(f"{streams} streams: slowest Stop (median: {median(stop) * 1e3:.0f}), ms", max(stop) * 1e3, at_most=200)
    show(f"{streams} streams: most memory, MiB", max(memory), at_most=200)


def _probe(daemon, subject, conversation):
    began = time.monotonic()
    daemon.api.ok("GET", "/health")
    health = time.monotonic() - began
    stream = daemon.api.start_turn(conversation, PROMPT)
    written = float(STAMP.search(stream.until("text")["text"].encode())[1])
    read = time.monotonic()
    daemon.api.ok("POST", f"/conversations/{conversation}/stop")
    assert stream.finish().meta["outcome"] == "stopped"
    return health, read - written, time.monotonic() - read, subject.mebibytes()
