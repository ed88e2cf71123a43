"""An operator's view of the tree, and hand in it."""

import logging

import trio

from actors.context import Context
from actors.processes import resident_bytes
from actors.runtime import Cell
from actors.runtime.snapshot import ActorNode, find, snapshot, walk
from eyas.errors import Refusal, not_found

# So that the caller's next look at the tree shows the death. Short, as the caller may be inside the victim.
WAIT_FOR_DEATH = 0.2

log = logging.getLogger(__name__)


async def tree(context: Context) -> ActorNode:
    root = _root(context)
    pids = [cell.pid for cell in walk(root) if cell.pid is not None]
    return snapshot(root, await trio.to_thread.run_sync(resident_bytes, pids) if pids else {})


async def kill(context: Context, path: str, user_id: str) -> None:
    root = _root(context)
    victim = find(root, path) if path.strip("/") else root
    if victim is None:
        raise not_found("actor")
    if victim is root:
        raise Refusal(400, "root_not_killable", "The root has no supervisor. Stop the daemon instead.")
    log.warning("actor_killed", extra={"path": victim.path, "user": user_id})
    victim.kill()
    with trio.move_on_after(WAIT_FOR_DEATH):
        await victim.exited.wait()


def _root(context: Context) -> Cell:
    assert context.root.cell is not None, "the web server is a child of the root"
    return context.root.cell
