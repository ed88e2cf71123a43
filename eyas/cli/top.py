"""`eyas top`: the running daemon's tree, live in a terminal."""

import curses
import os
import sys
import threading
from contextlib import suppress
from typing import Literal

import msgspec

from actors.runtime.snapshot import ActorNode, ActorTree, nodes_of
from eyas.cli import top_view as view
from eyas.cli.console import printable
from eyas.errors import Refusal, StartError
from eyas.home import Home
from eyas.local_daemon import LocalDaemon
from eyas.watching.crashes import CrashReport

POLL_EVERY = 1.0
KEY_WAIT_MS = 100
ESCAPE, ENTER, BACKSPACE = "\x1b", ("\n", curses.KEY_ENTER), ("\x7f", "\b", curses.KEY_BACKSPACE)
KEYS = "q quit  t tree  s sort  / find  Enter detail  c crashes  r restart  K kill"
NO_MATCH = "No actor matches."
# The summary, the heading and the last line.
FIXED_LINES = 4


def top() -> int:
    home = Home(os.environ)
    if LocalDaemon.of(home) is None:
        raise home.no_daemon()
    feed = Feed(home)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        rows = [view.row_line(row, 160) for row in view.tree_rows(feed.tree.root, ())]
        print(
            "\n".join(printable(line).rstrip() for line in [*view.summary(feed.tree), view.heading(160, None), *rows])
        )
        return 0
    threading.Thread(target=feed.follow, daemon=True).start()
    os.environ.setdefault("ESCDELAY", "50")
    try:
        curses.setupterm()
    except curses.error:
        raise StartError("This terminal is unknown. Set TERM, for instance to xterm.") from None
    curses.wrapper(Screen(feed).run)
    return 0


class Feed:
    """Asks in a thread of its own, so that the keys work while the daemon does not answer."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._due = threading.Event()
        self.problem = ""
        self._look()

    def follow(self) -> None:
        while True:
            self._due.wait(POLL_EVERY)
            self._due.clear()
            try:
                self._look()
                self.problem = ""
            except (StartError, Refusal, OSError):
                self.problem = "The daemon does not answer. This is its last state; trying again."

    def order(self, action: str, path: str) -> str:
        """Returns what to tell the user."""
        try:
            LocalDaemon(self._home).call("POST", f"/admin/actors/{action}", {"path": path})
        except (StartError, Refusal, OSError) as error:
            return str(error)
        self._due.set()
        return f"Sent {action} to {path}."

    def _look(self) -> None:
        # Anew each time: a restarted daemon has another token.
        daemon = LocalDaemon(self._home)
        self.tree = msgspec.convert(daemon.call("GET", "/admin/actors"), ActorTree)
        self.crashes = msgspec.convert(daemon.call("GET", "/admin/crashes")["reports"], list[CrashReport])


class Screen:
    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._page: Literal["list", "detail", "crashes"] = "list"
        # None is the tree.
        self._order: view.Column | None = None
        self._folded: set[str] = set()
        self._filter, self._is_typing = "", False
        # The cursor follows its actor as rows come and go.
        self._path, self._index = "root", 0
        self._first, self._scrolled, self._room = 0, 0, 1
        self._asked: tuple[str, str] | None = None
        self._note = ""

    def run(self, window: curses.window) -> None:
        with suppress(curses.error):
            curses.use_default_colors()
            curses.curs_set(0)
        window.timeout(KEY_WAIT_MS)
        drawn = None
        while os.isatty(sys.stdin.fileno()):
            if drawn != (state := (id(self._feed.tree), id(self._feed.crashes), self._feed.problem)):
                self._draw(window)
                drawn = state
            try:
                key = window.get_wch()
            except curses.error:
                continue
            if key == "q" and not self._is_typing:
                return
            self._press(key)
            drawn = None

    def _press(self, key: str | int) -> None:
        asked, self._asked, self._note = self._asked, None, ""
        steps: dict[str | int, int] = {curses.KEY_UP: -1, curses.KEY_DOWN: 1, curses.KEY_PPAGE: -self._room}
        steps |= {curses.KEY_NPAGE: self._room, curses.KEY_HOME: -(10**9), curses.KEY_END: 10**9}
        if asked:
            self._note = self._feed.order(*asked) if key == "y" else ""
        elif key in steps:
            self._move(steps[key])
        elif self._is_typing:
            self._type(key)
        elif key in ("K", "r") and self._page != "crashes" and self._path:
            self._asked = ("kill" if key == "K" else "restart", self._path)
        elif key == "c":
            self._page, self._scrolled = "list" if self._page == "crashes" else "crashes", 0
        elif key in ENTER:
            self._page, self._scrolled = "detail" if self._page == "list" else "list", 0
        else:
            self._arrange(key)

    def _arrange(self, key: str | int) -> None:
        if key == curses.KEY_LEFT:
            self._folded.add(self._path)
        elif key == curses.KEY_RIGHT:
            self._folded.discard(self._path)
        elif key == ESCAPE:
            self._page = "list"
        elif key == "t":
            self._page, self._order, self._filter = "list", None, ""
        elif key == "s":
            following = view.COLUMNS.index(self._order) + 1 if self._order else 0
            self._page, self._order = "list", view.COLUMNS[following % len(view.COLUMNS)]
            self._path, self._index = "", 0
        elif key == "/":
            self._page, self._order, self._is_typing = "list", self._order or view.COLUMNS[0], True

    def _type(self, key: str | int) -> None:
        if key in ENTER or key == ESCAPE:
            self._is_typing, self._filter = False, "" if key == ESCAPE else self._filter
        elif key in BACKSPACE:
            self._filter = self._filter[:-1]
        elif isinstance(key, str) and key.isprintable():
            self._filter += key

    def _move(self, by: int) -> None:
        if self._page == "list":
            self._path, self._index = "", self._index + by
        else:
            self._scrolled += by

    def _listed(self, width: int) -> list[tuple[str, int]]:
        root = self._feed.tree.root
        rows = (
            view.table_rows(root, self._order, self._filter) if self._order else [*view.tree_rows(root, self._folded)]
        )
        index = next((at for at, (node, _) in enumerate(rows) if node.path == self._path), self._index)
        self._index = max(0, min(index, len(rows) - 1))
        self._path = rows[self._index][0].path if rows else ""
        self._first = max(0, min(self._first, self._index, len(rows) - self._room), self._index - self._room + 1)
        shown = rows[self._first : self._first + self._room]
        lines = [(view.row_line(row, width), self._style(row[0])) for row in shown]
        return [(view.heading(width, self._order), curses.A_UNDERLINE), *(lines or [(NO_MATCH, 0)])]

    def _style(self, node: ActorNode) -> int:
        return curses.A_REVERSE * (node.path == self._path) | curses.A_BOLD * (node.status == "stuck")

    def _described(self) -> list[tuple[str, int]]:
        crashes = self._feed.crashes
        if self._page == "crashes":
            lines = view.crash_lines(crashes)
        else:
            node = next((one for one in nodes_of(self._feed.tree.root) if one.path == self._path), None)
            lines = view.detail(node) if node else [f"{self._path} has ended." if self._path else NO_MATCH]
            lines += ["", *view.crash_lines([report for report in crashes if report.path == self._path])]
        self._scrolled = max(0, min(self._scrolled, len(lines) - self._room))
        return [("", 0), *((line, 0) for line in lines[self._scrolled : self._scrolled + self._room])]

    def _last_line(self) -> str:
        if self._asked:
            return f"Press y to {' '.join(self._asked)}"
        if self._is_typing:
            return f"Find: {self._filter}"
        return self._feed.problem or self._note or (f"[{self._filter}]  " if self._filter else "") + KEYS

    def _draw(self, window: curses.window) -> None:
        height, width = window.getmaxyx()
        self._room = max(1, height - FIXED_LINES)
        body = self._listed(width) if self._page == "list" else self._described()
        lines = dict(enumerate([*((line, curses.A_BOLD) for line in view.summary(self._feed.tree)), *body]))
        lines[height - 1] = self._last_line(), curses.A_BOLD
        window.erase()
        for at, (text, style) in lines.items():
            # Curses refuses the last cell, and what a shrinking window has lost.
            with suppress(curses.error):
                fitted = printable(text).encode(window.encoding, "replace").decode(window.encoding)
                window.addnstr(at, 0, fitted.ljust(width), width, style)
        window.refresh()
