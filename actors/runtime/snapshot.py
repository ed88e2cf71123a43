"""Frozen views of a running tree, and finding a node in it. They never hold a message's body."""

from collections.abc import Iterator, Mapping

import trio
from msgspec import Struct

from actors.runtime.cell import Cell, Status
from actors.runtime.exits import Reason


class ProcessInfo(Struct, frozen=True, rename="camel"):
    pid: int
    # These count its descendants too.
    rss_bytes: int
    cpu_seconds: float
    processes: int
    # Of one core, since the look before. Null at the first.
    cpu_percent: float | None = None


class ActorNode(Struct, frozen=True, rename="camel", gc=False):
    path: str
    name: str
    kind: str
    status: Status
    uptime_ms: int
    restarts: int
    restartable: bool
    last_exit: Reason | None
    mailbox: int
    mailbox_peak: int
    handled: int
    # The type of the message in hand, and for how long.
    handling: str | None
    handling_ms: int | None
    waiting_for: str | None
    process: ProcessInfo | None
    children: list["ActorNode"]


class ActorTree(Struct, frozen=True):
    root: ActorNode
    # The process in which all actors run, without its children.
    daemon: ProcessInfo


def nodes_of(node: ActorNode) -> Iterator[ActorNode]:
    yield node
    for child in node.children:
        yield from nodes_of(child)


def walk(cell: Cell) -> Iterator[Cell]:
    yield cell
    for child in cell.children.values():
        yield from walk(child)


def find(root: Cell, path: str) -> Cell | None:
    """The one actor whose path is, or ends in, `path`."""
    ending = "/" + path.strip("/")
    matches = [cell for cell in walk(root) if f"/{cell.path}".endswith(ending)]
    return matches[0] if len(matches) == 1 else None


def snapshot(root: Cell, processes: Mapping[int, ProcessInfo]) -> ActorNode:
    now = trio.current_time()

    def node(cell: Cell) -> ActorNode:
        callee = cell.waiting_for
        return ActorNode(
            path=cell.path,
            name=cell.name,
            kind=cell.kind,
            status=cell.status,
            uptime_ms=round((now - cell.born_at) * 1000),
            restarts=cell.restarts,
            restartable=cell.restartable,
            last_exit=cell.last_exit.reason if cell.last_exit else None,
            mailbox=len(cell.mailbox.items),
            mailbox_peak=cell.mailbox.peak,
            handled=cell.handled,
            handling=cell.handling,
            handling_ms=round((now - cell.handling_since) * 1000) if cell.handling else None,
            waiting_for=callee.path if callee else None,
            process=None if cell.pid is None else processes.get(cell.pid) or ProcessInfo(cell.pid, 0, 0.0, 0),
            children=list(map(node, cell.children.values())),
        )

    return node(root)
