"""What can be asked of a supervisor. It lives here so that actors can ask without importing one."""

import math
from typing import Any, TypeAlias

from msgspec import Struct

from actors.runtime.actor import ChildSpec
from actors.runtime.address import Address
from actors.runtime.cell import Cell
from actors.runtime.exits import ActorError
from actors.runtime.lifecycle import wait_started
from actors.runtime.reply import Reply


class ChildExists(ActorError):
    """The name is taken, or the child is running and has to be stopped first."""


class NoSuchChild(ActorError):
    pass


class ChildState(Struct, frozen=True):
    name: str
    running: bool
    restarting: bool


class StartChild(Struct, frozen=True):
    spec: ChildSpec
    reply: Reply[Cell]


class StopChild(Struct, frozen=True):
    name: str
    reply: Reply[None]


class RestartChild(Struct, frozen=True):
    name: str
    reply: Reply[Cell]


class DeleteChild(Struct, frozen=True):
    name: str
    reply: Reply[None]


class RecycleChild(Struct, frozen=True):
    """Stop a running child in good order, and then treat it as one that has crashed."""

    name: str


class WhichChildren(Struct, frozen=True):
    reply: Reply[list[ChildState]]


class RetryRestart(Struct, frozen=True):
    """From the supervisor to itself, so that requests are served between failed restarts."""

    name: str


SupervisorMessage: TypeAlias = (
    StartChild | StopChild | RestartChild | RecycleChild | DeleteChild | WhichChildren | RetryRestart
)
SupervisorAddress: TypeAlias = Address[SupervisorMessage]


async def start_child(supervisor: SupervisorAddress, spec: ChildSpec) -> Cell:
    """Add a child and wait for its `init`. Raises ChildExists or StartFailed."""
    cell: Cell = await supervisor.call(lambda reply: StartChild(spec, reply), timeout=math.inf)
    await wait_started(cell)
    return cell


async def ensure_child(supervisor: SupervisorAddress, spec: ChildSpec) -> Address[Any]:
    """The child of that name, started now if there is none. It may be ending, so call it with care."""
    address = supervisor.child(spec.name)
    if address.cell is None:
        try:
            await start_child(supervisor, spec)
        except ChildExists:
            return supervisor.child(spec.name)
        return spec.address
    return address


async def stop_child(supervisor: SupervisorAddress, name: str) -> None:
    await supervisor.call(lambda reply: StopChild(name, reply), timeout=math.inf)
