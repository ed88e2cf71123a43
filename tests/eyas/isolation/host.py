"""A made-up user's machine in a temporary folder, and tools that run on it through the real process owner."""

import os
import subprocess
import sys
from contextlib import asynccontextmanager
from functools import cached_property, partial

import msgspec
import pytest
import trio

from actors.processes import owned_process
from actors.runtime import Cell
from eyas.config import Config
from eyas.folders.places import Places
from eyas.folders.reach import Reach
from eyas.home import Home
from eyas.isolation import sandbox
from eyas.tools.shell import run_command
from eyas.tools.tool import ToolContext

MARKER = "the-hidden-marker"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs bubblewrap")


def write(path, text=MARKER, mode=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    if mode:
        path.chmod(mode)
    return path


class Host:
    def __init__(self, folder, monkeypatch):
        self.root, self.monkeypatch = folder.resolve(), monkeypatch
        self.home = self.root / "home"
        self.project = self.home / "my project"
        self.project.mkdir(parents=True)
        self.folders, self.settings, self.web_search = (self.project,), {}, None
        for name in [name for name in os.environ if not name.startswith("PYTEST_")]:
            monkeypatch.delenv(name)
        self.set(HOME=self.home, PATH="")

    def set(self, **variables):
        for name, value in variables.items():
            self.monkeypatch.setenv(name, str(value))
        vars(self).pop("places", None)

    def remove_sandbox(self):
        self.monkeypatch.setattr(sandbox, "_proven", None)
        self.monkeypatch.setattr(sandbox, "find_program", lambda name: None)

    @cached_property
    def places(self):
        return Places(Home(os.environ), os.environ, ())

    @asynccontextmanager
    async def running(self, command, **options):
        """The block begins at the command's `echo > ready`. It gives a list, which gets the output."""
        outputs, ready = [], self.project / "ready"

        async def run():
            outputs.append(await self.run(command, **options))

        os.mkfifo(ready)
        with ready.open("r+b", buffering=0) as fifo:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(run)
                await trio.lowlevel.wait_readable(fifo)
                ready.unlink()
                yield outputs

    async def call(self, tool, **arguments):
        process = partial(owned_process, Cell("tool", None, mailbox=1, shutdown=1))
        config = msgspec.convert(self.settings, Config)
        context = ToolContext(Reach(self.places, self.folders), config, process, None, self.web_search)
        return await tool.run(context, msgspec.convert(arguments, tool.input))

    async def run(self, command, **options):
        return await self.call(run_command, command=command, **options)

    async def printed(self, command, **options):
        output = await self.run(command, **options)
        assert not output.failed, output.text
        return output.text.removesuffix("[Exit status 0]").rstrip("\n")

    def git(self, *arguments, cwd=None, check=True):
        """The user's own git, with no protection."""
        environment = {"HOME": str(self.home), "PATH": os.defpath, "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", "-c", "user.name=U", "-c", "user.email=u@example.com", *map(str, arguments)]
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "check": check}
        return subprocess.run(command, cwd=cwd or self.project, env=environment, **options).stdout

    def commit(self, files, cwd=None):
        for name, text in files.items():
            write((cwd or self.project) / name, text)
        for arguments in (("init", "-b", "main"), ("add", "."), ("commit", "-m", "A commit")):
            self.git(*arguments, cwd=cwd)


@pytest.fixture(name="host")
def host_fixture(tmp_path, monkeypatch):
    return Host(tmp_path, monkeypatch)
