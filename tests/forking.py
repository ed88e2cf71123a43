"""Starts daemons by forking a process that has imported them already, since importing is most of a short test.

It also hashes passwords cheaply. Tests marked `fresh_process` or `real`, and the benchmark, start the command itself.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import traceback

# What most tests would make each daemon import on first use.
PRELOADED = ("eyas.cli.main", "eyas.cli.serve", "eyas.cli.daemon", "web.api.providers", "web.api.conversations")


class Forked:
    """As much of `Popen` as the harness uses."""

    def __init__(self, reports, stdout):
        self._reports, self.stdout = reports, stdout
        self.pid, self.returncode = int(reports.recv(64)), None

    def poll(self):
        try:
            return self.wait(0)
        except subprocess.TimeoutExpired:
            return None

    def wait(self, timeout=None):
        if self.returncode is None:
            self._reports.settimeout(timeout)
            try:
                self.returncode = int(self._reports.recv(64))
            except (BlockingIOError, TimeoutError):
                raise subprocess.TimeoutExpired("eyas serve", timeout) from None
            self._reports.close()
        return self.returncode

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)


class Forker:
    def __init__(self, environment, *also_preloaded):
        self._orders, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__, *also_preloaded], stdin=theirs, env=environment
            )
        self.pid = self._process.pid

    def close(self):
        self._orders.close()
        self._process.wait()

    def start(self, environment, cwd, log):
        reports, their_reports = socket.socketpair(type=socket.SOCK_SEQPACKET)
        output, their_output = os.pipe()
        order = json.dumps([environment, str(cwd)]).encode()
        socket.send_fds(self._orders, [order], [their_reports.fileno(), their_output, log.fileno()])
        their_reports.close()
        os.close(their_output)
        return Forked(reports, os.fdopen(output))


def _take_orders():
    """Returns only in a daemon. Its parent stays behind to report how it ended."""
    orders = socket.socket(fileno=0)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        order, descriptors, *_ = socket.recv_fds(orders, 2**16, 3)
        if not order:
            sys.exit()
        if os.fork() == 0:
            break
        for descriptor in descriptors:
            os.close(descriptor)
    orders.close()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    reports, output, log = descriptors
    if pid := os.fork():
        os.close(output)
        try:
            os.write(reports, b"%d" % pid)
            os.write(reports, b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        except OSError:
            traceback.print_exc()
        os._exit(0)
    os.setsid()
    os.set_inheritable(os.open(os.devnull, os.O_RDONLY), True)
    os.dup2(output, 1)
    os.dup2(log, 2)
    for descriptor in descriptors:
        os.close(descriptor)
    environment, cwd = json.loads(order)
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(cwd)


if __name__ == "__main__":
    import gc
    import importlib

    import argon2

    from eyas.security import passwords

    passwords._hasher = argon2.PasswordHasher.from_parameters(argon2.profiles.CHEAPEST)
    for name in (*PRELOADED, *sys.argv[1:]):
        importlib.import_module(name)
    gc.freeze()
    _take_orders()
    sys.argv[1:] = ["serve"]
    importlib.import_module("eyas.__main__")
