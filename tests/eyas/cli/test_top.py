import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import termios
import time
from contextlib import contextmanager, suppress

import pyte

from actors.runtime.snapshot import ActorNode, ActorTree, ProcessInfo
from eyas.cli import top_view
from tests.fakes.provider import Gate
from tests.harness import PATIENCE


class Terminal:
    def __init__(self, device, process):
        self.device, self.process = device, process
        self.screen = pyte.Screen(120, 40)
        self._stream = pyte.ByteStream(self.screen)

    def press(self, keys):
        os.write(self.device, keys.encode())

    def shows(self, *words, without=None):
        """Until one line has them all."""
        give_up_at = time.monotonic() + PATIENCE
        while True:
            lines = self.screen.display
            if any(all(word in line for word in words) for line in lines) and not (without and without in str(lines)):
                return
            assert time.monotonic() < give_up_at and self.process.poll() is None, "\n".join(lines)
            if select.select([self.device], [], [], 0.1)[0]:
                self._stream.feed(os.read(self.device, 2**16))

    def resize(self, lines, columns):
        self.screen.resize(lines, columns)
        fcntl.ioctl(self.device, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))
        self.process.send_signal(signal.SIGWINCH)

    def wait(self):
        give_up_at = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < give_up_at:
            if select.select([self.device], [], [], 0.02)[0]:
                with suppress(OSError):
                    os.read(self.device, 2**16)
        return self.process.returncode


@contextmanager
def top(daemon):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (40, 120))
    # The terminal that pyte emulates.
    environment = daemon.environment | {"TERM": "linux", "LANG": "C.UTF-8"}
    with subprocess.Popen(
        [*daemon.command, "top"], env=environment, stdin=theirs, stdout=theirs, stderr=theirs
    ) as process:
        try:
            yield Terminal(ours, process)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_top_is_live_and_acts_and_outlasts_the_daemon(api, daemon, provider):
    assert "├ store" in daemon.run("top").stdout
    with top(daemon) as terminal:
        terminal.shows("├ hub", "running")
        provider.say("begun", Gate())
        turn = api.start_turn(api.new_conversation(), "a secret")
        terminal.shows("1 turns")
        terminal.shows("turn/", "running", without="secret")
        turn.close()

        terminal.press("/hub\n")
        terminal.shows("root/hub", without="janitor")
        terminal.press("KnK")
        terminal.shows("Press y to kill root/hub")
        assert api.actors()["root/hub"]["restarts"] == 0
        terminal.press("y\n")
        terminal.shows("Last exit", "killed")
        terminal.press("ry")
        terminal.shows("Last exit", "restarted")
        terminal.press("c")
        terminal.shows("root/hub killed", without="Last exit")

        terminal.press("tsss")
        terminal.resize(5, 80)
        terminal.shows("root/hub", "running", " 2 ")
        terminal.shows("RESTARTS*")
        daemon.stop()
        terminal.shows("does not answer")
        daemon.start()
        terminal.shows("0 restarts", without="does not answer")
        terminal.press("q")
        assert terminal.wait() == 0
    daemon.stop()
    assert "No daemon runs" in daemon.run("top").stderr


def test_a_stuck_actor_is_named_at_the_top_and_sorted_first():
    def node(path, status="running", handling=None, children=()):
        return ActorNode(path, path, "worker", status, 0, 0, True, None, 0, 0, 0, handling, 7000, None, None, children)

    stuck = node("root/last", "stuck", "Write")
    root = node("root", children=[*(node(f"root/{number}") for number in range(5000)), stuck])
    assert top_view.summary(ActorTree(root, ProcessInfo(1, 0, 0, 1)))[1].endswith("1 stuck root/last")
    first = top_view.table_rows(root, top_view.COLUMNS[0], "")[0]
    assert first[0] is stuck and top_view.row_line(first, 80).endswith("Write 7s")
    assert [line for _, line in top_view.tree_rows(root, {"root"})] == ["root (+5001)"]
