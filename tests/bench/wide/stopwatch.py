"""Times one thing after another on a watched daemon."""

import socket
import sys
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from statistics import median

import msgspec

from tests.bench.wide.probe import SOCKET, Reading

ROUNDS = 3
# What takes longer than this, in seconds, is not repeated.
SLOW = 1.0


@dataclass
class Figure:
    """In ms."""

    wall: float
    # The daemon's, with that of the page's main thread or of the command.
    cpu: float
    held: float
    step_wall: float
    place: str
    # The job itself is ten times as large on the large install.
    grows: bool


class Stopwatch:
    def __init__(self, daemon):
        self.daemon, self.figures, self.plans = daemon, {}, {}

    @contextmanager
    def watching(self):
        """Starts the daemon afresh, so that what is imported on first use counts again."""
        self.daemon.start([sys.executable, "-P", "-m", "tests.bench.wide.probe", "serve"])
        try:
            with closing(socket.socket(socket.AF_UNIX)) as connection:
                connection.connect(str(self.daemon.folder / SOCKET))
                self._line = connection.makefile("rw")
                yield
                self.plans |= self.ask("scans")
        finally:
            self.daemon.stop()

    def ask(self, question, shape=object):
        print(question, file=self._line, flush=True)
        return msgspec.json.decode(self._line.readline(), type=shape)

    def time(self, name, act, *, prepare=tuple, other_cpu=float, rounds=ROUNDS, grows=False):
        """The median after the first round, but the longest hold of all. `prepare` gives `act` its arguments."""
        walls, cpus, readings = [], [], []
        while len(walls) < rounds and sum(walls) < SLOW:
            arguments = prepare()
            self.ask("reading")
            others, began = other_cpu(), time.perf_counter()
            result = act(*arguments)
            walls.append(time.perf_counter() - began)
            readings.append(self.ask("reading", Reading))
            cpus.append(readings[-1].cpu + other_cpu() - others)
        worst = max(readings, key=lambda reading: reading.held)
        seconds = (median(walls[1:] or walls), median(cpus[1:] or cpus), worst.held, max(r.step_wall for r in readings))
        place = f"{worst.place} ({worst.collection * 1000:.0f} ms of it collecting garbage)"
        self.figures[name] = Figure(*(one * 1000 for one in seconds), place, grows)
        return result
