"""The process owner. An actor's processes start here, and none outlives its actor or the daemon."""

import hashlib
import os
import socket
import subprocess
import sys
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager

import trio

from actors.process_usage import process_trees
from actors.runtime import Cell
from eyas.home import Home
from eyas.isolation import keeper
from eyas.record import new_id

KEEPER_TIMEOUT = 2.0

# What the tags of this home's jobs begin with.
_prefix = ""


class SpawnFailed(Exception):
    pass


async def take_charge(home: Home) -> None:
    """At the start. A process whose keeper was killed along with the last daemon has nobody else to end it."""
    global _prefix
    _prefix = f"{hashlib.sha256(os.fsencode(home.data.resolve())).hexdigest()[:16]}-"
    if home.was_abandoned:
        await trio.to_thread.run_sync(keeper.kill_job, _prefix)


@asynccontextmanager
async def owned_process(
    owner: Cell, command: Sequence[str], environment: Mapping[str, str], *, stderr: bool = False, cwd: str | None = None
) -> AsyncIterator[trio.Process]:
    """Run a command for the length of a block, with pipes on stdin and stdout, and on stderr if that is asked for.

    The process yielded is the keeper, whose pipes and exit status are the command's.
    """
    job = _prefix + new_id()
    ours, theirs = socket.socketpair()
    with trio.socket.from_stdlib_socket(ours) as lifeline:
        with theirs:
            marked = {**environment, keeper.JOB_VARIABLE: job}
            process = await _start_keeper(theirs.fileno(), command, marked, stderr, cwd)
        try:
            greeting = (await lifeline.recv(4096)).decode().strip()
            if not greeting.isdigit():
                raise SpawnFailed(greeting or f"{command[0]} could not be started")
            owner.pid = int(greeting)
            yield process
        finally:
            owner.pid = None
            lifeline.close()
            with trio.CancelScope(shield=True):
                await _see_off(process, job)


async def _start_keeper(
    lifeline: int, command: Sequence[str], environment: Mapping[str, str], stderr: bool, cwd: str | None
) -> trio.Process:
    try:
        return await trio.lowlevel.open_process(
            [sys.executable, "-IS", keeper.__file__, str(lifeline), *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # It could quote a prompt, and the daemon's log never does.
            stderr=subprocess.PIPE if stderr else subprocess.DEVNULL,
            env=environment,
            cwd=cwd,
            pass_fds=[lifeline],
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        raise SpawnFailed(f"{command[0]}: {error}") from error


async def _see_off(process: trio.Process, job: str) -> None:
    with trio.move_on_after(KEEPER_TIMEOUT):
        await process.wait()
    if process.returncode is None or process.returncode < 0:
        # The keeper itself hangs or was killed, so its work falls to the daemon.
        await trio.to_thread.run_sync(keeper.kill_job, job)
        process.kill()
        await process.wait()
    for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
        await pipe.aclose()


def resident_bytes(pids: list[int]) -> dict[int, int]:
    """The memory of each process with its descendants. It blocks: call it in a thread."""
    return {pid: tree.rss_bytes for pid, tree in process_trees(pids).items()}


def python_module(name: str, *arguments: object) -> list[str]:
    """The command that runs one of EYAS's own modules, with no working folder on its import path."""
    return [sys.executable, "-P", "-m", name, *map(str, arguments)]
