"""The kernel's sandbox: whether this host has one, and how to put a command into it."""

import os
import subprocess
import sys
from collections.abc import Sequence
from typing import Literal, TypeAlias

import trio

from eyas.isolation import bubblewrap, seatbelt
from eyas.isolation.environment import allowed_environment
from eyas.isolation.policy import Policy
from eyas.isolation.system import find_program, system_paths, with_links
from eyas.record import Record

Reason: TypeAlias = Literal["bubblewrap_missing", "bubblewrap_too_old", "cannot_create", "unsupported_os"]

PROBE_TIMEOUT = 10.0


class SandboxStatus(Record, frozen=True):
    status: Literal["active", "unavailable"]
    reason: Reason | None = None


# The program that passed the probe. It is never forgotten: a sandbox that breaks fails commands, and frees none.
_proven: str | None = None


async def status() -> SandboxStatus:
    reason = None if _proven else await _probe()
    return SandboxStatus("unavailable", reason) if reason else SandboxStatus("active")


def wrap(policy: Policy, command: Sequence[str]) -> list[str]:
    """The command line that runs `command` under a policy. Only after `status` has said "active"."""
    if _proven is None:
        raise RuntimeError("no sandbox has been found")
    return _wrap(_proven, policy, command)


def _wrap(program: str, policy: Policy, command: Sequence[str]) -> list[str]:
    return (seatbelt.wrap if sys.platform == "darwin" else bubblewrap.wrap)(program, policy, command)


async def _probe() -> Reason | None:
    global _proven
    if sys.platform not in ("linux", "darwin"):
        return "unsupported_os"
    program = seatbelt.PROGRAM if sys.platform == "darwin" else find_program("bwrap")
    if program is None:
        return "bubblewrap_missing"
    read_only, links = with_links(system_paths())
    policy = Policy(working_directory=os.sep, read_only=read_only, links=links)
    try:
        with trio.fail_after(PROBE_TIMEOUT):
            result = await trio.run_process(
                _wrap(program, policy, ["/bin/sh", "-c", ":"]),
                stdout=subprocess.DEVNULL,
                capture_stderr=True,
                check=False,
                env=allowed_environment(),
            )
    except (OSError, trio.TooSlowError):
        return "cannot_create"
    if result.returncode:
        return "bubblewrap_too_old" if b"Unknown option" in result.stderr else "cannot_create"
    _proven = program
    return None
