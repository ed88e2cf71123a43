"""`eyas backup` and `eyas restore`."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eyas.backup import packing, sealing, unpacking
from eyas.backup.contents import Layout, Report
from eyas.cli.console import ask_secret, printable
from eyas.errors import StartError, explained
from eyas.folders.last_workspaces import last_used
from eyas.home import Home

VARIABLE = "EYAS_BACKUP_PASSPHRASE"
REDRAW_SECONDS = 0.2


def backup(file: str) -> int:
    layout, target = Layout(os.environ, last_used(Home(os.environ))), Path(file).expanduser().resolve()
    packing.require_possible(layout, target)
    passphrase = _passphrase(twice=True)
    with _reporting(f"No backup was written to {target}.") as report:
        packing.back_up(layout, target, passphrase, report)
    print(printable(f"Saved {_amount(report)} to {target}, which takes {_size(target.stat().st_size)}."))
    return 0 if report.is_complete else 1


def restore(file: str) -> int:
    layout = Layout(os.environ)
    unpacking.require_empty(layout)
    with Path(file).expanduser().open("rb") as source:
        sealing.require_backup(source)
        passphrase = _passphrase(twice=False)
        with _reporting("Nothing was restored.") as report:
            manifest = unpacking.restore(layout, sealing.unsealing(source, passphrase), report)
    moment = manifest.created_at[:16].replace("T", " ")
    print(printable(f"Restored {_amount(report)}, as of {moment} UTC, into {layout.home.root}."))
    print("Routines are paused, open approvals have lapsed, and coding CLIs need their sign-in again.")
    print("Start it with `eyas serve`.")
    return 0


def _passphrase(*, twice: bool) -> str:
    if not (passphrase := os.environ.get(VARIABLE) or ask_secret("Passphrase", twice=twice)):
        raise StartError(f"A backup holds your keys, and so needs a passphrase. Type one, or set {VARIABLE}.")
    return passphrase


@contextmanager
def _reporting(on_failure: str) -> Iterator[Report]:
    os.umask(0o077)
    # So that what is unfinished is removed then too.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    erase, due = "\r\x1b[K" if sys.stderr.isatty() else "", 0.0

    def progress(report: Report) -> None:
        nonlocal due
        if erase and time.monotonic() >= due:
            due = time.monotonic() + REDRAW_SECONDS
            print(erase + _amount(report), end="", file=sys.stderr, flush=True)

    try:
        yield Report(lambda text: print(erase + printable(text), file=sys.stderr), progress)
    except StartError as error:
        raise StartError(f"{error} {on_failure}") from None
    except OSError as error:
        raise StartError(f"{explained(error)} {on_failure}") from None
    finally:
        print(erase, end="", file=sys.stderr, flush=True)


def _amount(report: Report) -> str:
    return f"{report.files:,} files, {_size(report.size)}"


def _size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"
