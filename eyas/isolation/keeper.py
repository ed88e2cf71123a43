"""Runs a command and outlives it by just long enough to end everything that it started.

    python -I keeper.py LIFELINE_FD COMMAND...

The daemon holds the other end of the lifeline. Whether it closes it on purpose or by dying, the keeper
sees the same thing. It runs as a script, and imports nothing of EYAS.
"""

import contextlib
import ctypes
import os
import signal
import socket
import subprocess
import sys
import threading

JOB_VARIABLE = "EYAS_JOB"
GRACE = 0.4
_PR_SET_CHILD_SUBREAPER = 36


def kill_job(job: str, ancestor: int | None = None) -> None:
    """SIGKILL whatever carries the job's tag, its descendants and the ancestor's, until none is left."""
    import psutil

    def survivors() -> set[psutil.Process]:
        found = set(psutil.Process(ancestor).children(recursive=True)) if ancestor else set()
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error, OSError):
                if process not in found and process.pid != os.getpid() and process.environ().get(JOB_VARIABLE) == job:
                    found.update([process, *process.children(recursive=True)])
        for process in list(found):
            with contextlib.suppress(psutil.Error):
                if process.status() == psutil.STATUS_ZOMBIE:
                    found.remove(process)
        return found

    for _ in range(200):
        if not (processes := survivors()):
            return
        for process in processes:
            with contextlib.suppress(psutil.Error):
                process.kill()


def main(lifeline_fd: str, *command: str) -> int:
    lifeline = socket.socket(fileno=int(lifeline_fd))
    if sys.platform == "linux":
        # Orphans then become this process's children, even those that hide by dropping the tag.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    over = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: lifeline.shutdown(socket.SHUT_RD))
    try:
        child = subprocess.Popen(command, process_group=0)
    except OSError as error:
        lifeline.sendall(f"{command[0]}: {error.strerror}\n".encode())
        return 127
    # The command alone holds the pipes, so that its exit closes them.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)

    def reap() -> None:
        with contextlib.suppress(ChildProcessError):
            while True:
                pid, status = os.wait()
                if pid == child.pid:
                    child.returncode = os.waitstatus_to_exitcode(status)
                    over.set()
                    with contextlib.suppress(OSError):
                        lifeline.shutdown(socket.SHUT_RD)

    reaper = threading.Thread(target=reap, daemon=True)
    reaper.start()
    with contextlib.suppress(OSError):
        lifeline.sendall(f"{child.pid}\n".encode())
        lifeline.recv(1)
    with contextlib.suppress(OSError):
        os.killpg(child.pid, signal.SIGTERM)
    over.wait(GRACE)
    reaper.join(0.005)
    # A subreaper with no child left has no descendant either, and looking for one costs 20 ms.
    if sys.platform != "linux" or reaper.is_alive():
        kill_job(os.environ[JOB_VARIABLE], os.getpid())
    reaper.join(GRACE)
    code = -signal.SIGKILL if child.returncode is None else child.returncode
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    # -I hides a `pip install --user`, which puts psutil beside the eyas package.
    sys.path.append(os.path.abspath(f"{__file__}/../../.."))  # noqa: PTH100 - importing pathlib costs 5 ms
    os._exit(main(*sys.argv[1:]))
