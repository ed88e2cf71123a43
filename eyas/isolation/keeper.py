"""Runs a command and outlives it by just long enough to end everything that it started.

    python -IS keeper.py LIFELINE_FD COMMAND...

The daemon holds the other end of the lifeline. Whether it closes it on purpose or by dying, the keeper
sees the same thing. It runs as a script, and imports nothing of EYAS.

Every command waits for its start, which subprocess, socket, threading, signal and contextlib would double.
"""

# ruff: noqa: SIM105

import _signal as signal  # type: ignore[import-not-found]
import ctypes
import os
import select
import sys
import time

JOB_VARIABLE = "EYAS_JOB"
GRACE = 0.4
_PR_SET_CHILD_SUBREAPER = 36


def kill_job(job: str, ancestor: int | None = None) -> None:
    """SIGKILL whatever has a tag that begins so, its descendants and the ancestor's, until none is left."""
    import contextlib

    import psutil

    def survivors() -> set[psutil.Process]:
        found = set(psutil.Process(ancestor).children(recursive=True)) if ancestor else set()
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error, OSError):
                is_new = process not in found and process.pid != os.getpid()
                if is_new and process.environ().get(JOB_VARIABLE, "").startswith(job):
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


class _Family:
    """The command, and the orphans that fall to this process."""

    def __init__(self, command: tuple[str, ...]) -> None:
        self._signals, wakeup = os.pipe()
        os.set_blocking(wakeup, False)
        signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.signal(signal.SIGTERM, lambda *_: None)
        self.dismissed = self.is_gone = False
        self.code: int | None = None
        # Python ignores these, and the command would inherit that.
        ignored = (signal.SIGPIPE, signal.SIGXFSZ)
        self.pid = os.posix_spawnp(command[0], command, os.environ, setpgroup=0, setsigdef=ignored)

    def wait(self, timeout: float | None, *lifeline: int) -> None:
        """Until a signal comes or the lifeline closes. Then reap whatever has ended."""
        ready = select.select([self._signals, *lifeline], [], [], timeout)[0]
        heard = os.read(self._signals, 4096) if self._signals in ready else b""
        if signal.SIGTERM in heard or (lifeline and lifeline[0] in ready):
            self.dismissed = True
        try:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == self.pid:
                    self.code = os.waitstatus_to_exitcode(ended[1])
        except ChildProcessError:
            self.is_gone = True

    def allow(self, seconds: float, *, everyone: bool) -> None:
        deadline = time.monotonic() + seconds
        while (not self.is_gone if everyone else self.code is None) and (left := deadline - time.monotonic()) > 0:
            self.wait(left)


def _find_packages() -> None:
    import site

    site.main()
    # -I hides a `pip install --user`, which puts psutil beside the eyas package.
    sys.path.append(os.path.abspath(f"{__file__}/../../.."))  # noqa: PTH100 - importing pathlib costs 5 ms


def main(lifeline_fd: str, *command: str) -> int:
    # The copy is not inherited, and its number is low enough for select.
    lifeline = os.dup(int(lifeline_fd))
    os.close(int(lifeline_fd))
    if sys.platform == "linux":
        # Orphans then become this process's children, even those that hide by dropping the tag.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        family = _Family(command)
    except OSError as error:
        os.write(lifeline, f"{command[0]}: {error.strerror}\n".encode())
        return 127
    # The command alone holds the pipes, so that its exit closes them.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    try:
        os.write(lifeline, f"{family.pid}\n".encode())
    except OSError:
        family.dismissed = True
    while family.code is None and not family.dismissed:
        family.wait(None, lifeline)
    try:
        os.killpg(family.pid, signal.SIGTERM)
    except OSError:
        pass
    family.allow(GRACE, everyone=False)
    family.allow(0.005, everyone=True)
    # A subreaper with no child left has no descendant either, and looking for one costs 20 ms.
    if sys.platform != "linux" or not family.is_gone:
        _find_packages()
        kill_job(os.environ[JOB_VARIABLE], os.getpid())
    family.allow(GRACE, everyone=True)
    code: int = -signal.SIGKILL if family.code is None else family.code
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    os._exit(main(*sys.argv[1:]))
