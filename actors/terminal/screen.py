"""A terminal's output and those who watch it. A viewer is a position in the scrollback, not a queue."""

from collections.abc import Iterator
from contextlib import contextmanager

import trio

from actors.runtime import Wakeup
from eyas.terminal.scrollback import Scrollback

# How much a viewer is sent beyond what it has shown.
WINDOW = 128 * 2**10
# Viewers that take nothing for this long, such as one whose connection is dead, hold the program up no longer.
PATIENCE = 20.0


class Viewer:
    def __init__(self, screen: "Screen") -> None:
        self._screen = screen
        self.changed = Wakeup()
        # None until it has been told to start over.
        self.position: int | None = None
        self.unconfirmed = 0
        self.is_stalled = False

    def start_over(self) -> tuple[bytes, int] | None:
        """If it is new or has fallen behind the scrollback: the modes to set, and how much will be a repeat."""
        scrollback = self._screen.scrollback
        if self.position is not None and (self.position >= scrollback.start or self.unconfirmed >= WINDOW):
            return None
        self.position, modes = scrollback.start, scrollback.modes()
        self.unconfirmed += len(modes)
        return modes, len(modes) + max(0, self._screen.delivered - scrollback.start)

    def take(self) -> bytes:
        screen = self._screen
        if self.position is None or self.position < screen.scrollback.start or self.unconfirmed >= WINDOW:
            return b""
        data = screen.scrollback.read(self.position, WINDOW - self.unconfirmed)
        self.position += len(data)
        self.unconfirmed += len(data)
        screen.delivered = max(screen.delivered, self.position)
        if data:
            screen.moved.set()
        return data

    def confirm(self, count: int) -> None:
        self.unconfirmed = max(0, self.unconfirmed - count)
        self.is_stalled = False
        self.changed.set()


class Screen:
    def __init__(self) -> None:
        self.scrollback = Scrollback()
        self.viewers: set[Viewer] = set()
        # How far any viewer has been sent. The program's questions up to there have had their answers.
        self.delivered = 0
        self.moved = Wakeup()

    @contextmanager
    def viewed(self) -> Iterator[Viewer]:
        self.viewers.add(viewer := Viewer(self))
        try:
            yield viewer
        finally:
            self.viewers.remove(viewer)
            self.moved.set()

    def show(self, data: bytes) -> None:
        self.scrollback.add(data)
        for viewer in self.viewers:
            viewer.changed.set()

    async def wait_for_room(self) -> None:
        """The fastest viewer sets the pace. With none, the program runs on."""
        while (pacing := [viewer for viewer in self.viewers if not viewer.is_stalled]) and (
            self.scrollback.end - max(viewer.position or 0 for viewer in pacing) > WINDOW
        ):
            with trio.move_on_after(PATIENCE) as waiting:
                await self.moved.wait()
            for viewer in pacing:
                viewer.is_stalled = waiting.cancelled_caught
