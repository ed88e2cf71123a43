"""One actor's life, from its task's first step to its exit record."""

import logging
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import trio

from actors.runtime.actor import Actor, ChildSpec
from actors.runtime.cell import Cell, Observer, current_cell, stop_together
from actors.runtime.exits import CRASHED, KILLED, NORMAL, Exit, Ignore, StartFailed

CLOSE_TIMEOUT = 4.0

log = logging.getLogger(__name__)


def spawn(parent: Actor[Any], spec: ChildSpec) -> Cell:
    """Start a child without waiting for it. The parent hears of its exit, and stops it on its own."""
    return _launch(parent.tasks, parent.cell, spec)


async def wait_started(cell: Cell) -> None:
    """Raises StartFailed unless the actor's `init` finished."""
    await cell.start_settled.wait()
    if not cell.has_started:
        assert cell.exit is not None
        raise StartFailed(cell.path, cell.exit)


@asynccontextmanager
async def running(spec: ChildSpec, observer: Observer | None = None) -> AsyncIterator[Cell]:
    """Run the root of a tree for the length of a block."""
    try:
        async with trio.open_nursery() as nursery:
            cell = _launch(nursery, None, spec)
            cell.observer = observer
            try:
                await wait_started(cell)
                yield cell
            finally:
                with trio.CancelScope(shield=True):
                    await cell.stop()
    except BaseExceptionGroup as group:
        # The block's own error or an actor's KeyboardInterrupt: actors raise nothing else into this nursery.
        error = _unwrapped(group)
        raise error from error.__cause__


def _launch(nursery: trio.Nursery, parent: Cell | None, spec: ChildSpec) -> Cell:
    if spec.address.cell is not None or (parent is not None and spec.name in parent.children):
        raise ValueError(f"{spec.name} is already running")
    cell = Cell(spec.name, parent, mailbox=spec.mailbox, shutdown=spec.shutdown)
    nursery.start_soon(_live, cell, spec, name=cell.path)
    spec.address.cell = cell
    if parent is not None:
        parent.children[spec.name] = cell
        if parent.mailbox.closed:
            cell.kill()  # The parent is past stopping its children, and would wait for this one for ever.
    return cell


async def _live(cell: Cell, spec: ChildSpec) -> None:
    current_cell.set(cell)
    cell.task = trio.lowlevel.current_task()
    actor: Actor[Any] | None = None
    # What stands if a KeyboardInterrupt passes through. The parent waits for an exit even then.
    exit = CRASHED
    try:
        # Cancelling the parent must not hit all its children at once: it stops them itself, in order.
        with trio.CancelScope(shield=True) as shelter:
            try:
                actor = spec.start()
                actor.cell, actor.address, cell.kind = cell, spec.address, actor.kind
                exit = await _serve(actor, spec.start_timeout)
            except Exception as error:
                exit = _exit_for(cell, error)
            finally:
                if actor is not None and type(actor).close is not Actor.close:
                    shelter.deadline = trio.current_time() + CLOSE_TIMEOUT
                    await actor.close(exit)
    except Exception as error:
        exit = _exit_for(cell, error)
    finally:
        # The task knows its cell too, and a cycle would have to wait for the collector.
        spec.address.cell = cell.task = None
        cell.publish_exit(exit)


async def _serve(actor: Actor[Any], start_timeout: float) -> Exit:
    cell, exit = actor.cell, CRASHED
    cell.scope.deadline = cell.born_at + start_timeout
    with cell.scope:
        async with trio.open_nursery() as actor.tasks:
            try:
                await actor.init()
                # Here and below: a kill or a deadline counts even if the actor sat it out behind a shield.
                await trio.lowlevel.checkpoint_if_cancelled()
                cell.scope.deadline = math.inf
                cell.has_started = True
                cell.start_settled.set()
                await actor.serve()
                await trio.lowlevel.checkpoint_if_cancelled()
                exit = cell.stop_request or NORMAL
            except Exception as error:
                exit = _exit_for(cell, error)
            finally:
                if exit is CRASHED and cell.scope.cancel_called:
                    exit = Exit("start_timeout") if cell.killed_at is None else KILLED
                cell.refuse_mail(exit)
                actor.tasks.cancel_scope.cancel()
                if cell.children:
                    with trio.CancelScope(shield=True):
                        await _stop_children(actor)
    return exit


async def _stop_children(actor: Actor[Any]) -> None:
    children = list(actor.cell.children.values())
    if actor.stops_children_together:
        await stop_together(children)
    else:
        for child in reversed(children):
            await child.stop()


def _unwrapped(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup) and len(error.exceptions) == 1:
        error = error.exceptions[0]
    return error


def _exit_for(cell: Cell, raised: Exception) -> Exit:
    error = _unwrapped(raised)
    if isinstance(error, Ignore) and not cell.has_started:
        return Exit("ignore")
    # A failed start is for whoever started it to report.
    level = logging.ERROR if cell.has_started else logging.DEBUG
    log.log(level, "actor_crashed", exc_info=error, extra={"path": cell.path, "handling": cell.handling})
    return Exit("crashed", error)
