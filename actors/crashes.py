"""Enters an actor's death in the books."""

import trio

from actors.budget import Ledger
from actors.runtime import Cell, Exit
from eyas.record import new_id, timestamp
from eyas.watching.crashes import CrashReason, CrashReport, kept_of


def report_exit(ledger: Ledger, cell: Cell, exit: Exit) -> None:
    """A kill is how supervisors end many of their children, and no crash."""
    if exit.reason == "crashed" or exit.reason == "start_timeout":
        ledger.enter(crash_report(cell, exit.reason, error=exit.error))


def crash_report(
    cell: Cell, reason: CrashReason, *, error: BaseException | None = None, killed_by: str | None = None
) -> CrashReport:
    return CrashReport(
        id=new_id(),
        at=timestamp(),
        path=cell.path,
        kind=cell.kind,
        reason=reason,
        handling=cell.handling,
        uptime_ms=round((trio.current_time() - cell.born_at) * 1000),
        restarts=cell.restarts,
        killed_by=killed_by,
        failures=kept_of(error),
    )
