"""A made-up home with a project in it, and the tools as the loop calls them."""

import subprocess
from contextlib import asynccontextmanager

import msgspec
import trio

from eyas.config import Config
from eyas.folders.places import Places
from eyas.folders.reach import Reach
from eyas.home import Home
from eyas.tools.tool import ToolContext

MINE, THEIRS = "0a1b", "2c3d"
SECRET = "marker-of-a-secret"


def put(path, content=SECRET):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)
    return path


@asynccontextmanager
async def bare_process(command, environment):
    """Without the keeper, whose start would be most of these tests' time."""
    process = await trio.lowlevel.open_process(command, stdout=subprocess.PIPE, env=environment)
    try:
        yield process
    finally:
        process.kill()
        with trio.CancelScope(shield=True):
            await process.wait()
            await process.stdout.aclose()


class World:
    def __init__(self, folder):
        self.root = folder.resolve()
        self.home = self.root / "home"
        self.data = self.home / ".eyas" / "data"
        self.project = self.home / "project"
        for made in (self.project, self.data):
            made.mkdir(parents=True)
        self.process = bare_process

    def places(self, foreign=(), **variables):
        environment = {"HOME": self.home, "EYAS_HOME": self.data.parent, **variables}
        environment = {name: str(value) for name, value in environment.items()}
        return Places(Home(environment), environment, foreign)

    def reach(self, *folders, **settings):
        return Reach(self.places(**settings), folders or (self.project,))

    async def call(self, tool, reach=None, **arguments):
        """With no gate in front: a tool must hold the line by itself."""
        context = ToolContext(reach or self.reach(), Config(), self.process, None)
        return await tool.run(context, msgspec.convert(arguments, tool.input))
