"""Rounds of load under faults, each followed by the audit."""

import itertools
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil

from tests.harness import Api
from tests.soak import load, ventures
from tests.soak.audit import Audit
from tests.soak.client import GaveUp
from tests.soak.faults import Faults
from tests.soak.links import Refused

USERS = 6
# How often a burst is followed by one.
VENTURES = 0.25
ROUND = 45
MOST_VIOLATIONS = 20
LOOK_EVERY = 0.5


class Campaign:
    def __init__(self, stage, seed, cores, between_faults, kills_daemon=True):
        self._stage, self._seed, self._cores, self._between_faults = stage, seed, cores, between_faults
        self._dice = random.Random(seed)
        self._faults = Faults(stage, self._dice, kills_daemon)
        self._may_work, self._round_is_over = threading.Event(), threading.Event()
        self._began, self._cpu_before = time.monotonic(), stage.cpu_seconds()
        # The daemon's own bytes, by second of the campaign.
        self.memory = {}

    @property
    def seconds(self):
        return time.monotonic() - self._began

    @property
    def cores_used(self):
        return (self._stage.cpu_seconds() - self._cpu_before) / self.seconds

    def run(self, is_enough):
        """Until that says so, or there are too many violations to read."""
        stage, audit = self._stage, Audit(self._stage)
        for number in itertools.count(1):
            audit.check(self._round(number, is_enough))
            resident = self._own_bytes() / 2**20
            faults = stage.mishaps.struck.total()
            print(f"  {self.seconds:5.0f} s  {faults:5} faults  {stage.deaths:3} kills  {resident:.1f} MiB", flush=True)
            if len(stage.violations) >= MOST_VIOLATIONS or is_enough():
                return audit.stop_daemon()
        return None

    def _own_bytes(self):
        """Without mapped files, which the kernel takes back when it likes, and which would so hide growth."""
        memory = psutil.Process(self._stage.daemon.process.pid).memory_info()
        return memory.rss - memory.shared

    def _round(self, number, is_enough):
        clients, ends_at = [], self.seconds + ROUND
        self._round_is_over.clear()
        with ThreadPoolExecutor(USERS + 1) as pool:
            tasks = [pool.submit(self._use, f"{self._seed}.{number}.{user}", clients) for user in range(USERS)]
            tasks.append(pool.submit(self._pace))
            try:
                while self.seconds < ends_at and not is_enough():
                    time.sleep(self._dice.expovariate(1 / self._between_faults))
                    if self._may_work.wait(1):
                        self._faults.strike()
            finally:
                self._round_is_over.set()
                self._faults.heal()
            if self._stage.daemon.process.poll() is not None:
                self._faults.kill_daemon()
        for task in tasks:
            task.result()
        return clients

    def _use(self, seed, clients):
        stage, dice = self._stage, random.Random(seed)
        with Api(stage.daemon.url, stage.token) as api:
            client = None
            while self._may_work.wait() and not self._round_is_over.is_set():
                try:
                    if client is None or dice.random() < 0.3:
                        clients.append(client := load.new_client(stage, api, dice))
                    load.burst(client, dice)
                    if dice.random() < VENTURES:
                        stage.work[(venture := dice.choice(ventures.ALL)).__name__] += 1
                        venture(stage, api, dice, clients)
                except (GaveUp, Refused) as error:
                    stage.report(*error.args if isinstance(error, GaveUp) else ("refused", str(error)))
                    return client and client.hang_up()
        return None

    def _pace(self):
        """Holds new work and faults back while the campaign, with the daemon, is over its share of the CPU."""
        try:
            while not self._round_is_over.wait(LOOK_EVERY):
                self._may_work.set() if self.cores_used <= self._cores else self._may_work.clear()
                self._stage.reap()
                with suppress(psutil.Error):
                    self.memory[int(self.seconds)] = self._own_bytes()
        finally:
            self._may_work.set()
