"""Every `eyas` command that ends by itself."""

import os
import shutil

from tests.harness import OWNER


def time_all(stopwatch):
    daemon = stopwatch.daemon
    backup, empty = daemon.folder / "backup.eyas", daemon.folder / "restored"

    def time(line, *, statuses=(0,), rounds=2, grows=False, **options):
        def run():
            done = daemon.run(*line.split(), EYAS_BACKUP_PASSPHRASE=OWNER["password"], **options)
            assert done.returncode in statuses, done.stdout + done.stderr

        stopwatch.time(f"eyas {line}", run, other_cpu=lambda: sum(os.times()[2:4]), rounds=rounds, grows=grows)

    for line in ("--help", "status", "chat Hello", "chat -c c00003 Hello", "service install --print"):
        time(line)
    time("user reset-password mia", input=OWNER["password"])
    # It finds fault with a home that has no programs on its PATH.
    time("doctor", statuses=(0, 1), rounds=1, grows=True)
    # Beside a daemon, it refuses.
    time("forget-secrets", statuses=(1,))
    time(f"backup {backup.name}", rounds=1, grows=True)
    empty.mkdir()
    time(f"restore {backup.name}", rounds=1, grows=True, HOME=str(empty))
    shutil.rmtree(empty)
    backup.unlink()
