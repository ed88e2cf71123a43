"""What `eyas top` shows, as lines of text."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeAlias

from msgspec import Struct

from actors.runtime.snapshot import ActorNode, ActorTree, ProcessInfo, nodes_of
from eyas.watching.crashes import CrashReport

# A node, and the lines that lead to it in the tree.
Row: TypeAlias = tuple[ActorNode, str]


class Column(Struct, frozen=True):
    title: str
    width: int
    text: Callable[[ActorNode], str]
    # Rows are sorted by it, the largest first.
    weight: Callable[[ActorNode], float]


def span(milliseconds: float) -> str:
    for unit, size in (("d", 86_400_000), ("h", 3_600_000), ("m", 60_000), ("s", 1000)):
        if milliseconds >= size:
            return f"{milliseconds // size:.0f}{unit}"
    return f"{milliseconds:.0f}ms"


def _memory(process: ProcessInfo | None) -> str:
    return f"{process.rss_bytes / 2**20:.0f}M" if process else "-"


def _cpu(process: ProcessInfo | None) -> str:
    return "-" if process is None or process.cpu_percent is None else f"{process.cpu_percent:.0f}%"


def _doing(node: ActorNode) -> str:
    handling = f"{node.handling} {span(node.handling_ms or 0)}" if node.handling else ""
    return f"{handling} > {node.waiting_for}".strip() if node.waiting_for else handling


_WORRY = ("running", "stopped", "starting", "stopping", "stuck")
COLUMNS = (
    Column("STATUS", 8, lambda node: node.status, lambda node: _WORRY.index(node.status)),
    Column("UP", 5, lambda node: span(node.uptime_ms), lambda node: node.uptime_ms),
    Column("RESTARTS", 8, lambda node: str(node.restarts), lambda node: node.restarts),
    Column("MAIL", 5, lambda node: str(node.mailbox), lambda node: node.mailbox),
    Column(
        "CPU", 5, lambda node: _cpu(node.process), lambda node: node.process.cpu_percent or 0 if node.process else -1
    ),
    Column("MEM", 6, lambda node: _memory(node.process), lambda node: node.process.rss_bytes if node.process else -1),
    Column("DOING", 0, _doing, lambda node: -1 if node.handling_ms is None else node.handling_ms),
)


def tree_rows(node: ActorNode, folded: Collection[str], lead: str = "", below: str = "") -> Iterator[Row]:
    is_folded = node.path in folded and node.children
    yield node, f"{lead}{node.name}{f' (+{len(node.children)})' if is_folded else ''}"
    for child in () if is_folded else node.children:
        corner, edge = ("└ ", "  ") if child is node.children[-1] else ("├ ", "│ ")
        yield from tree_rows(child, folded, below + corner, below + edge)


def table_rows(root: ActorNode, order: Column, containing: str) -> list[Row]:
    matching = [node for node in nodes_of(root) if containing.casefold() in node.path.casefold()]
    return [(node, node.path) for node in sorted(matching, key=order.weight, reverse=True)]


def heading(width: int, order: Column | None) -> str:
    return _line("ACTOR", [one.title + "*" * (one is order) for one in COLUMNS], width)


def row_line(row: Row, width: int) -> str:
    return _line(row[1], [column.text(row[0]) for column in COLUMNS], width)


def _line(name: str, cells: list[str], width: int) -> str:
    room = max(16, min(width - 58, width * 2 // 5))
    # The end of a path tells more than its beginning.
    name = (
        name if len(name) <= room else "…" + name[-room + 1 :] if name.startswith("root/") else name[: room - 1] + "…"
    )
    figures = "".join(cell.rjust(column.width + 1) for cell, column in zip(cells[:-1], COLUMNS, strict=False))
    return f"{name:<{room}}{figures}  {cells[-1]}"


def summary(tree: ActorTree) -> list[str]:
    nodes = list(nodes_of(tree.root))
    stuck = [node.path for node in nodes if node.status == "stuck"]
    children = sum(node.process.rss_bytes for node in nodes if node.process) / 2**20
    return [
        f"EYAS up {span(tree.root.uptime_ms)}   daemon {_cpu(tree.daemon)} CPU, {_memory(tree.daemon)}"
        f"   children {children:.0f}M",
        f"{len(nodes)} actors   {sum(node.kind == 'turn' for node in nodes)} turns"
        f"   {sum(node.restarts for node in nodes)} restarts   {len(stuck)} stuck {' '.join(stuck[:3])}",
    ]


def detail(node: ActorNode) -> list[str]:
    process = node.process
    facts = {
        "Path": node.path,
        "Kind": node.kind,
        "Status": node.status,
        "Uptime": span(node.uptime_ms),
        "Restarts": node.restarts,
        "Last exit": node.last_exit,
        "Mailbox": f"{node.mailbox}, at most {node.mailbox_peak}, {node.handled} handled",
        "Handling": node.handling and f"{node.handling}, for {span(node.handling_ms or 0)}",
        "Waits for": node.waiting_for,
        "Children": len(node.children),
        "Process": process and f"{process.pid}, {process.processes} in all, {_cpu(process)} CPU, {_memory(process)}",
    }
    return [f"{name:<11}{'-' if value is None else value}" for name, value in facts.items()]


def crash_lines(reports: list[CrashReport]) -> list[str]:
    lines = []
    for report in reports:
        lines.append(f"{report.at[:19]}Z {report.path} {report.reason} {report.handling or ''}")
        lines += [f"    {failure.type} {''.join(failure.frames[-1:])}" for failure in report.failures]
    return lines or ["No crash is on record."]
