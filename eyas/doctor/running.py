"""Runs a program so that nothing of it outlives the doctor, however the doctor ends."""

import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from eyas.isolation import keeper
from eyas.record import new_id


@contextmanager
def running(
    command: Sequence[str], environment: Mapping[str, str], folder: Path, timeout: float, log: IO[bytes] | None = None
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
