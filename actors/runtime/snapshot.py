"""Frozen views of a running tree, and finding a node in it. They never hold a message's body."""

from collections.abc import Iterator

import trio
from msgspec import Struct

from actors.runtime.cell import Cell, Status
from actors.runtime.exits import Reason


class ProcessInfo(Struct, frozen=True, rename="camel"):
    pid: int
    rss_bytes: int


class ActorNode(Struct, frozen=True, rename="camel"):
    path: str
    name: str
    kind: str
    status: Status
    uptime_ms: int
    restarts: int
    last_exit: Reason | None
    mailbox: int
    mailbox_peak: int
    handling: str | None
    waiting_for: str | None
    process: ProcessInfo | None
    children: list["ActorNode"]


def walk(cell: Cell) -> Iterator[Cell]:
    yield cell
    for child in cell.children.values():
        yield from walk(child)


def find(root: Cell, path: str) -> Cell | None:
    """The one actor whose path is, or ends in, `path`."""
    ending = "/" + path.strip("/")
    matches = [cell for cell in walk(root) if f"/{cell.path}".endswith(ending)]
    return matches[0] if len(matches) == 1 else None


def snapshot(cell: Cell, rss_by_pid: dict[int, int]) -> ActorNode:
    return ActorNode(
        path=cell.path,
        name=cell.name,
        kind=cell.kind,
        status=cell.status,
        uptime_ms=round((trio.current_time() - cell.born_at) * 1000),
        restarts=cell.restarts,
        last_exit=cell.last_exit.reason if cell.last_exit else None,
        mailbox=len(cell.mailbox.items),
        mailbox_peak=cell.mailbox.peak,
        handling=cell.handling,
        waiting_for=cell.waiting_for.path if cell.waiting_for else None,
        process=None if cell.pid is None else ProcessInfo(cell.pid, rss_by_pid.get(cell.pid, 0)),
        children=[snapshot(child, rss_by_pid) for child in cell.children.values()],
    )
