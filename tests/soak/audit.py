"""Runs every check, whenever the load has paused."""

import signal
import time
from collections import Counter

from tests.soak import checker, leftovers

PATIENCE = 60


class Audit:
    def __init__(self, stage, patience=PATIENCE):
        self._stage, self._patience = stage, patience
        self._rowid, self._effects, self._log = 0, Counter(), 0

    def check(self, clients):
        """Those whose conversations began since the last check."""
        stage = self._stage
        with stage.daemon.database() as db:
            self._await_none(lambda: [*checker.unfinished(db), *leftovers.in_daemon(stage)])
            stored, happened = checker.stored_since(db, self._rowid), stage.effects()
            for client in clients:
                self._report(checker.messages(db, stored, client))
                self._report(checker.endings(stored, client, stage.deaths))
            approved = {effect for client in clients for effect in client.approved}
            self._report(checker.effects(db, stored, happened - self._effects, approved))
            self._report(checker.integrity(db))
            self._report(checker.false_alarms(stored))
            (self._rowid,) = db.execute("SELECT coalesce(max(rowid), 0) FROM conversations").fetchone()
        self._effects = happened
        stage.work["side effects"] = happened.total()
        stage.work.update(f"turns {one.meta.get('outcome')}" for one in stored.values() if one.role == "assistant")
        stage.model.plans.clear()
        self._read_log()

    def stop_daemon(self):
        if status := self._stage.end_daemon(signal.SIGTERM):
            self._stage.report("daemon died", f"it answered SIGTERM with the status {status}")
        self._await_none(lambda: [*leftovers.processes(self._stage)])
        self._read_log()

    def _read_log(self):
        log = self._stage.daemon.log
        self._report(checker.crashes(log[self._log :]))
        self._log = len(log)

    def _await_none(self, look):
        """Tidying up takes a moment, so only what stays is a violation."""
        deadline = time.monotonic() + self._patience
        while (found := look()) and time.monotonic() < deadline:
            time.sleep(0.1)
        self._report(found)

    def _report(self, violations):
        for violation in violations:
            self._stage.report(*violation)
