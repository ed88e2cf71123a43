"""A daemon whose Claude Code is the fake one."""

from contextlib import contextmanager, suppress

import psutil

from tests.fakes import claude_cli
from tests.harness import FAKE_KEY, Daemon

CLI = "/model/providers/claude-code"
NO_SPARES = "model.cli.spareMemoryMb: 0\n"


@contextmanager
def with_fake_cli(folder, config=NO_SPARES, key=FAKE_KEY, **options):
    daemon = Daemon(folder, config, **options)
    claude_cli.install(folder / "bin")
    with daemon:
        daemon.api.ok("PATCH", CLI, {"enabled": True, "apiKey": key})
        yield daemon
    daemon.assert_nothing_crashed()
    assert not runs(daemon)


def runs(daemon):
    return list((daemon.home / "data" / "cli-homes").glob("*/runs/*"))


def processes(daemon):
    found = []
    for process in psutil.Process(daemon.process.pid).children(recursive=True):
        with suppress(psutil.Error):
            found += [process] * (process.status() != psutil.STATUS_ZOMBIE)
    return found


def nodes(api, kind):
    return [node for node in api.actors().values() if node["kind"] == kind]


def play(api, conversation, *steps, **fields):
    return api.turn(conversation, claude_cli.script(*steps), **fields)


def error_of(turn):
    return turn.meta["error"]["kind"], turn.meta["error"]["code"]
