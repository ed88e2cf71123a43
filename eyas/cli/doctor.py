"""`eyas doctor`: runs the checks, and prints what they find."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from typing import TypeAlias

import msgspec

from eyas.cli.console import printable
from eyas.doctor import basics, clis, data, programs, providers, serving
from eyas.doctor.findings import Finding, Installation

Check: TypeAlias = Callable[[Installation], Iterator[Finding]]

# In the order of their lines. None of them changes the installation, or needs the daemon.
CHECKS: tuple[Check, ...] = (
    *(basics.configuration, basics.data_folder, data.disk, data.database, data.workspaces),
    *(serving.page, serving.daemon, serving.access, programs.service),
    *(basics.kernel_sandbox, programs.helpers, providers.providers, programs.mcp_servers, clis.coding_clis),
)


def doctor(*, as_json: bool, prove: bool) -> int:
    # So that the throwaway folders are removed then too.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    checks, installation, findings = CHECKS, Installation(os.environ), []
    if prove:
        from eyas.doctor.proof import proofs_of_isolation

        if sys.stderr.isatty():
            print("Each coding CLI now answers two scripted turns, which can take a minute.", file=sys.stderr)
        # First, so that the other checks show what it has recorded.
        checks = (proofs_of_isolation, *checks)
    for check in checks:
        for finding in check(installation):
            findings.append(finding)
            if not as_json:
                print(_line(finding), flush=True)
    is_well = all(finding.status != "failure" for finding in findings)
    if as_json:
        sys.stdout.buffer.write(
            msgspec.json.encode({"ok": is_well, "findings": list(map(_printable, findings))}) + b"\n"
        )
    return 0 if is_well else 1


def _line(finding: Finding) -> str:
    finding = _printable(finding)
    return (
        f"{finding.status:<8} {finding.subject}: {finding.message}{f' -> {finding.remedy}' if finding.remedy else ''}"
    )


def _printable(finding: Finding) -> Finding:
    remedy = finding.remedy and printable(finding.remedy)
    return msgspec.structs.replace(finding, message=printable(finding.message), remedy=remedy)
