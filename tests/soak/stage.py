"""The daemon under test, with its small disk, its fakes and its processes."""

import ctypes
import itertools
import os
import shutil
import sys
from collections import Counter
from contextlib import ExitStack, suppress

import psutil

from tests.fakes import acp_cli, claude_cli, mcp_admin, racing
from tests.fakes.agent import allow
from tests.fakes.teams import with_background_model
from tests.forking import Forker
from tests.harness import COMMAND, FAKE_KEY, ROOT, Daemon
from tests.soak.mishaps import Mishaps
from tests.soak.model import Model

DISK = 512 * 2**20
WRAPPER = "tests.soak.wrapper"
# Importing is most of a start, so a daemon that is to be killed hundreds of times is forked with that done.
PRELOADED = (WRAPPER, "actors.mcp.server", "actors.mcp.stdio", "actors.clis.calling", "actors.delegation.tools")
# The first has a standing rule, and the second needs a person.
COMMANDS = ("./allowed", "./guarded")
MCP_TOOL = "mcp_fake_send"
_PR_SET_CHILD_SUBREAPER = 36


def confined(folder, *command):
    """With no network but loopback, and a disk in memory that only it can see."""
    (disk := folder / "disk").mkdir()
    options = ["--dev-bind", "/", "/", "--unshare-net", "--size", str(DISK), "--tmpfs", str(disk)]
    return [shutil.which("bwrap"), *options, *command]


def descendants(pid=None):
    found = []
    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                found += [process] * (process.status() != psutil.STATUS_ZOMBIE)
    return found


class Stage:
    """One at a time, in a process that `confined` has started."""

    def __init__(self, folder, name, idle_timeout=600, without=(), forked=False):
        self.disk, self.folder = folder / "disk", folder / name
        assert self.disk.is_mount() and shutil.disk_usage(self.disk).total == DISK, "this disk is not ours to fill"
        config = f"model.cli: {{idleTimeoutMs: {idle_timeout * 1000}, spareMemoryMb: 256}}"
        variables = {"EYAS_HOME": str(self.disk / name), "SOAK_WITHOUT": " ".join(without)}
        self.daemon = Daemon(self.folder, config, COMMAND if forked else (sys.executable, "-Pm", WRAPPER), **variables)
        self.daemon.forker = Forker(self.daemon.environment, *PRELOADED) if forked else None
        self.daemon.home = shutil.move(self.daemon.home, self.disk / name)
        self.project = self.folder / "home" / "project"
        self.mishaps = Mishaps()
        self.model = Model(self.mishaps)
        self.violations, self.work, self._expects_violations = [], Counter(), bool(without)
        # How often the daemon has been killed.
        self.deaths = 0
        self._cpu_of_forked = 0
        self._numbers, self._open = itertools.count(), ExitStack()

    def __enter__(self):
        # Whatever a daemon leaves behind then falls to this process, where it can be seen.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        (self.project / "written").mkdir(parents=True)
        (self.project / "effects").touch()
        for command in COMMANDS:
            (self.project / command).write_text('#!/bin/sh\necho "$1" >> effects\nexec /bin/sleep "$2"\n')
            (self.project / command).chmod(0o755)
        claude_cli.install(self.folder / "bin")
        acp_cli.install(self.folder / "bin", "grok")
        with ExitStack() as stack:
            stack.enter_context(self.model)
            stack.callback(self._clear_away)
            self._set_up(self.daemon.start().api)
            self._open = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._open.close()

    def _set_up(self, api):
        assert api.ok("GET", "/security/events")["sandbox"]["status"] == "active", "the sandbox does not work here"
        for cli in ("claude-code", "grok-cli"):
            api.ok("PATCH", f"/model/providers/{cli}", {"enabled": True, "apiKey": FAKE_KEY})
        api.use(self.model)
        arguments = ["-S", "-m", "tests.soak.mcp_effects", str(self.project / "effects")]
        server = {"name": "fake", "transport": "stdio", "command": sys.executable, "args": arguments}
        mcp_admin.add(api, server | {"env": {"PYTHONPATH": str(ROOT)}})
        allow(api, "run_command", commandPrefix=COMMANDS[0])
        allow(api, "write_file", MCP_TOOL)
        with_background_model(api)
        api.ok("PUT", "/autonomy/ladder", {"files": "auto", "shell": "auto"})
        roster = [racing.ref(model) for model in self.model.models]
        api.ok("PUT", "/god-mode/roster", {"models": roster, "chair": roster[0]})
        # A session outlasts the daemon, which the command line's token does not.
        with self.daemon.login("owner") as owner:
            self.token = owner.headers["authorization"].removeprefix("Bearer ")

    def _clear_away(self):
        while left := descendants():
            for process in left:
                with suppress(psutil.Error):
                    process.kill()
        self.reap()
        shutil.rmtree(self.daemon.home)

    def reap(self):
        for process in psutil.Process().children():
            if process.pid != self.daemon.process.pid:
                with suppress(ChildProcessError):
                    os.waitpid(process.pid, os.WNOHANG)

    def end_daemon(self, signal_number):
        """Nobody is told what CPU a forked one has taken, so it is noted here."""
        if self.daemon.forker:
            with suppress(psutil.Error):
                self._cpu_of_forked += sum(psutil.Process(self.daemon.process.pid).cpu_times()[:4])
        return self.daemon.stop(signal_number)

    def cpu_seconds(self):
        """Of this process and all that it has started."""
        total = self._cpu_of_forked
        for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
            with suppress(psutil.Error):
                total += sum(process.cpu_times()[:4])
        return total

    def own_processes(self):
        """The daemon, and those through which it was forked."""
        found = {self.daemon.forker.pid} if self.daemon.forker else set()
        with suppress(psutil.Error):
            found |= {self.daemon.process.pid, psutil.Process(self.daemon.process.pid).ppid()}
        return found

    def name(self, prefix):
        return f"{prefix}{next(self._numbers)}x"

    def effects(self):
        """How often each has happened."""
        written = [path.name for path in (self.project / "written").glob("effect*x")]
        return Counter((self.project / "effects").read_text().split() + written)

    def report(self, invariant, detail):
        self.violations.append((invariant, detail))
        if not self._expects_violations:
            print(f"  {invariant}: {detail}"[:1200], flush=True)
