"""Runs a program so that nothing of it outlives this process, however that ends. It blocks."""

import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from eyas.isolation import keeper
from eyas.record import new_id


@contextmanager
def running(
    command: Sequence[str],
    environment: Mapping[str, str],
    folder: Path,
    timeout: float,
    log: IO[bytes] | None = None,
    *,
    umask: int = -1,
) -> Iterator[subprocess.Popen[bytes]]:
    """At the timeout it is ended, which its reader sees as the end of its output."""
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-IS", keeper.__file__, str(theirs.fileno()), *command],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log or subprocess.DEVNULL,
                env={**environment, keeper.JOB_VARIABLE: new_id()},
                cwd=folder,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                umask=umask,
            )
        deadline = threading.Timer(timeout, ours.close)
        deadline.daemon = True
        with process:
            try:
                deadline.start()
                yield process
            finally:
                deadline.cancel()
                ours.close()


def output_of(
    command: Sequence[str], environment: Mapping[str, str], timeout: float, folder: Path = Path("/")
) -> bytes | None:
    """What a short command printed, or None if it failed or took too long. Its files get the usual modes."""
    with (
        suppress(OSError, subprocess.TimeoutExpired),
        running(command, environment, folder, timeout, umask=0o022) as process,
    ):
        output = process.communicate(timeout=timeout)[0]
        return None if process.returncode else output
    return None
