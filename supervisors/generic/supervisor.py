"""The supervisor: an actor that starts children and carries out the restart policy."""

import logging
import math
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias, assert_never

import trio

from actors.runtime import SHUTDOWN, Actor, Cell, ChildSpec, Exit, Reply, Restart, StartFailed, spawn
from actors.runtime.exits import RESTARTED
from actors.runtime.supervision import (
    ChildExists,
    ChildState,
    DeleteChild,
    NoSuchChild,
    RecycleChild,
    RestartChild,
    RetryRestart,
    StartChild,
    StopChild,
    SupervisorAddress,
    SupervisorMessage,
    WhichChildren,
)
from supervisors.generic import policy
from supervisors.generic.policy import Flags, Strategy

# A function, where the children depend on what is stored when the supervisor starts.
Children: TypeAlias = Sequence[ChildSpec] | Callable[[], Awaitable[Sequence[ChildSpec]]]

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Slot:
    spec: ChildSpec
    cell: Cell | None = None
    restarting: bool = False
    starts: int = 0
    last_exit: Exit | None = None


class Supervisor(Actor[SupervisorMessage]):
    kind = "supervisor"

    def __init__(self, flags: Flags, children: Children = ()) -> None:
        self._flags = flags
        self._children = children
        self._slots: dict[str, _Slot] = {}
        self._restarts: list[float] = []
        self.stops_children_together = flags.strategy is Strategy.DYNAMIC

    async def init(self) -> None:
        specs = await self._children() if callable(self._children) else self._children
        for spec in specs:
            self._add(spec)
        for slot in list(self._slots.values()):
            if failure := await self._start(slot):
                raise StartFailed(f"{self.cell.path}/{slot.spec.name}", failure)

    async def handle(self, message: SupervisorMessage) -> None:
        match message:
            case StartChild(spec, reply):
                await self._start_child(spec, reply)
            case WhichChildren(reply):
                reply.send([ChildState(n, s.cell is not None, s.restarting) for n, s in self._slots.items()])
            case RetryRestart(name):
                if (slot := self._slots.get(name)) and slot.restarting:
                    await self._restart(slot)
            case RecycleChild(name):
                if cell := self.cell.children.get(name):
                    cell.request_stop(RESTARTED)
                    self.tasks.start_soon(cell.stop)
            case StopChild() | RestartChild() | DeleteChild():
                await self._administer(message)
            case _:
                assert_never(message)

    async def on_child_exit(self, child: Cell, exit: Exit) -> None:
        slot = self._slots.get(child.name)
        if slot is None or slot.cell is not child:
            return  # An exit that this supervisor ordered, or has dealt with already.
        slot.cell, slot.last_exit = None, exit
        if not child.has_started:
            self._retire(slot)  # A dynamic child's first start: its caller hears of it.
        elif policy.wants_restart(slot.spec.restart, exit):
            await self._restart(slot)
        else:
            self._retire(slot)
            others = slot.spec.significant and any(
                s.spec.significant and (s.cell or s.restarting) for s in self._slots.values()
            )
            if policy.shuts_down(self._flags, slot.spec, significant_running=others):
                self.stop(SHUTDOWN)

    def _add(self, spec: ChildSpec) -> _Slot:
        policy.check_spec(self._flags, spec)
        if spec.name in self._slots or spec.address.cell is not None:
            raise ChildExists(spec.name)
        slot = self._slots[spec.name] = _Slot(spec)
        return slot

    def _retire(self, slot: _Slot) -> None:
        if not policy.keeps_spec(self._flags.strategy, slot.spec.restart):
            self._slots.pop(slot.spec.name, None)

    def _spawn(self, slot: _Slot) -> Cell:
        cell = slot.cell = spawn(self, slot.spec)
        cell.restarts, cell.last_exit = slot.starts, slot.last_exit
        cell.restartable = slot.spec.restart is not Restart.TEMPORARY
        slot.starts += 1
        slot.restarting = False
        # The runtime stops children in the reverse of this order, which a restart must not change.
        if self._flags.strategy is not Strategy.DYNAMIC:
            running = self.cell.children
            self.cell.children = {name: running[name] for name in self._slots if name in running}
        return cell

    async def _start(self, slot: _Slot) -> Exit | None:
        """Start a child and wait for it. Returns its exit if it failed; `ignore` is no failure."""
        cell = self._spawn(slot)
        await cell.start_settled.wait()
        if cell.has_started:
            return None
        slot.cell, slot.last_exit = None, cell.exit
        if cell.exit is not None and cell.exit.clean:
            self._retire(slot)
            return None
        return cell.exit

    async def _stop(self, slot: _Slot) -> None:
        cell, slot.cell, slot.restarting = slot.cell, None, False
        if cell is not None:
            await cell.stop()
            slot.last_exit = cell.exit
        self._retire(slot)

    async def _restart(self, failed: _Slot) -> None:
        self._report("child_restarting", failed)
        self._restarts = policy.recent_restarts(self._flags, self._restarts, trio.current_time())
        if len(self._restarts) > self._flags.intensity:
            self._report("supervisor_gave_up", failed)
            self.stop(SHUTDOWN)
            return
        group = policy.restart_group(self._flags.strategy, list(self._slots), failed.spec.name)
        for name in reversed(group):
            if name != failed.spec.name:
                await self._stop(self._slots[name])
        failed.restarting = False
        for slot in [self._slots[name] for name in group if name in self._slots]:
            if await self._start(slot):
                slot.restarting = True
                self.address.signal(RetryRestart(slot.spec.name))
                return

    async def _start_child(self, spec: ChildSpec, reply: Reply[Cell]) -> None:
        try:
            slot = self._add(spec)
        except (ChildExists, ValueError) as refusal:
            reply.fail(refusal)
            return
        if self._flags.strategy is Strategy.DYNAMIC:
            # The caller waits for `init`, so that one slow start does not hold up a hundred others.
            reply.send(self._spawn(slot))
        elif await self._start_and_answer(slot, reply):
            del self._slots[spec.name]

    async def _start_and_answer(self, slot: _Slot, reply: Reply[Cell]) -> Exit | None:
        failure = await self._start(slot)
        if slot.cell is not None:
            reply.send(slot.cell)
        else:
            reply.fail(StartFailed(slot.spec.name, failure or Exit("ignore")))
        return failure

    async def _administer(self, message: StopChild | RestartChild | DeleteChild) -> None:
        slot = self._slots.get(message.name)
        if slot is None:
            message.reply.fail(NoSuchChild(message.name))
        elif isinstance(message, StopChild):
            await self._stop(slot)
            message.reply.send(None)
        elif slot.cell is not None or slot.restarting:
            message.reply.fail(ChildExists(message.name))
        elif isinstance(message, RestartChild):
            await self._start_and_answer(slot, message.reply)
        else:
            del self._slots[message.name]
            message.reply.send(None)

    def _report(self, event: str, slot: _Slot) -> None:
        exit = slot.last_exit
        details = {"supervisor": self.cell.path, "child": slot.spec.name, "reason": exit and exit.reason}
        log.warning(event, extra=details, exc_info=exit.error if exit and slot.restarting else None)


def supervisor_spec(address: SupervisorAddress, flags: Flags, children: Children = ()) -> ChildSpec:
    """A supervisor takes as long to start and stop as its children do, which have their own deadlines."""
    return ChildSpec(address, lambda: Supervisor(flags, children), shutdown=math.inf, start_timeout=math.inf)
