"""An operator's view of the tree, and hand in it."""

import logging
import os

import trio

from actors.context import Context
from actors.crashes import crash_report
from actors.runtime import Cell
from actors.runtime.snapshot import ActorTree, ProcessInfo, find, snapshot, walk
from actors.runtime.supervision import RecycleChild
from eyas.errors import Refusal, not_found

WAIT_FOR_DEATH = 3.0
# The web server waits in its turn for the request that ends it.
WAIT_FOR_WEB = 0.2

log = logging.getLogger(__name__)


async def tree(context: Context) -> ActorTree:
    daemon, children = await processes(context)
    return ActorTree(snapshot(root_of(context), children), daemon)


async def processes(context: Context) -> tuple[ProcessInfo, dict[int, ProcessInfo]]:
    """The daemon's own, and by pid those that actors own."""
    pids = [cell.pid for cell in walk(root_of(context)) if cell.pid is not None]
    found = await trio.to_thread.run_sync(context.sampler.sample, pids)
    return found.pop(os.getpid()), found


async def kill(context: Context, path: str, user_id: str) -> None:
    victim = _below_the_root(context, path)
    log.warning("actor_killed", extra={"path": victim.path, "user": user_id})
    context.ledger.enter(crash_report(victim, "killed", killed_by=user_id))
    victim.kill()
    await _death_of(victim)


async def restart(context: Context, path: str, user_id: str) -> None:
    cell = _below_the_root(context, path)
    if not (cell.restartable and cell.parent):
        raise Refusal(409, "not_restartable", "This actor runs once, so nothing would start it again. Kill it instead.")
    log.warning("actor_restarted", extra={"path": cell.path, "user": user_id})
    cell.parent.mailbox.put(RecycleChild(cell.name))
    await _death_of(cell)


async def _death_of(cell: Cell) -> None:
    """So that the caller's next look at the tree shows it."""
    with trio.move_on_after(WAIT_FOR_WEB if cell.name == "web" else WAIT_FOR_DEATH):
        await cell.exited.wait()


def root_of(context: Context) -> Cell:
    assert context.root.cell is not None, "the web server is a child of the root"
    return context.root.cell


def _below_the_root(context: Context, path: str) -> Cell:
    root = root_of(context)
    cell = find(root, path) if path.strip("/") else root
    if cell is None:
        raise not_found("actor")
    if cell is root:
        raise Refusal(400, "root_not_killable", "The root has no supervisor. Stop the daemon instead.")
    return cell
