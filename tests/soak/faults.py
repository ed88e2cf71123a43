"""The faults. Signals go only to the daemon and its descendants, and only the stage's own disk is filled."""

import os
import shutil
import signal
import sqlite3
import threading
from contextlib import ExitStack, contextmanager, suppress

import psutil

from tests.harness import Api
from tests.soak.links import BROKEN
from tests.soak.stage import descendants

# Of 25, so that 5,000 faults hold 200 kills of the daemon at least.
DECK = {
    "kill the daemon": 1,
    "kill an actor": 7,
    "kill a process": 4,
    "drop a client": 3,
    "stall a client": 2,
    "cut a stream": 2,
    "stall a stream": 2,
    "lock the database": 2,
    "fill the disk": 2,
}
# What is freed of a full disk. The rest stays taken, which makes the next filling quick.
ROOM = 48 * 2**20


@contextmanager
def locked_database(stage):
    with stage.daemon.database() as db:
        db.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def full_disk(stage):
    with stage.daemon.database() as db, (stage.disk / "ballast").open("ab", buffering=0) as ballast:
        # Or the daemon would write on, into the room that its log already has.
        db.execute("PRAGMA busy_timeout = 200")
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        try:
            while free := shutil.disk_usage(stage.disk).free:
                with suppress(OSError):
                    os.posix_fallocate(ballast.fileno(), ballast.seek(0, os.SEEK_END), free)
            yield
        finally:
            ballast.truncate(max(0, ballast.seek(0, os.SEEK_END) - ROOM))


OUTAGES = {"lock the database": locked_database, "fill the disk": full_disk}


class Faults:
    def __init__(self, stage, dice, kills_daemon=True):
        self._stage, self._dice, self._deck = stage, dice, []
        self._kinds = [kind for kind in DECK if kills_daemon or kind != "kill the daemon"]
        self._api = Api(stage.daemon.url, stage.token)
        self._outages = {}

    def strike(self):
        """A fault that finds nothing to hit is not counted."""
        if not self._deck:
            self._deck = [kind for kind in self._kinds for _ in range(DECK[kind])]
            self._dice.shuffle(self._deck)
        kind, seconds = self._deck.pop(), self._dice.choices([0.05, 0.3, 1, 5], weights=(40, 45, 13, 2))[0]
        kills = {"kill the daemon": self.kill_daemon, "kill an actor": self._actor, "kill a process": self._process}
        if kind in OUTAGES:
            self._begin_outage(kind, seconds)
        elif kind not in kills:
            self._stage.mishaps.arm(kind, seconds)
        elif kills[kind]():
            self._stage.mishaps.count(kind)

    def heal(self):
        self._stage.mishaps.disarm()
        for thread, is_over in self._outages.values():
            is_over.set()
            thread.join()
        self._api.close()
        self._api = Api(self._stage.daemon.url, self._stage.token)

    def kill_daemon(self):
        """It may die on a full or locked disk, and starts on a sound one."""
        stage = self._stage
        if (status := stage.daemon.process.poll()) is not None:
            stage.report("daemon died", f"it exited by itself, with {status}")
        stage.end_daemon(signal.SIGKILL)
        stage.deaths += 1
        stage.daemon.api.close()
        self.heal()
        stage.daemon.start()
        return True

    def _actor(self):
        """Most nodes are idle services, so those of running turns are picked more often."""
        with suppress(AssertionError, *BROKEN):
            paths = [path for path in self._api.actors() if path != "root"]
            path = self._dice.choices(paths, [4 if "/turn/" in path else 1 for path in paths])[0]
            return self._api.post("/admin/actors/kill", json={"path": path}).is_success
        return False

    def _process(self):
        with suppress(IndexError, psutil.Error):
            self._dice.choice(descendants(self._stage.daemon.process.pid)).kill()
            return True
        return False

    def _begin_outage(self, kind, seconds):
        def last():
            with ExitStack() as stack, suppress(sqlite3.OperationalError):
                stack.enter_context(OUTAGES[kind](self._stage))
                self._stage.mishaps.count(kind)
                is_over.wait(seconds)

        if kind not in self._outages or not self._outages[kind][0].is_alive():
            thread, is_over = self._outages[kind] = threading.Thread(target=last), threading.Event()
            thread.start()
