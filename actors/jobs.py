"""Runs one piece of work as a node under `jobs`, where an operator can see and kill it."""

from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from actors.runtime import BRUTAL_KILL, Address, ChildSpec, Job, Reply, Restart
from actors.runtime.supervision import SupervisorAddress, start_child
from eyas.errors import Refusal
from eyas.record import new_id

T = TypeVar("T")


class _Work(Job, Generic[T]):
    def __init__(self, work: Callable[[], Awaitable[T]], reply: Reply[T]) -> None:
        self._work, self._reply = work, reply

    async def run(self) -> None:
        try:
            self._reply.send(await self._work())
        except Refusal as refusal:
            self._reply.fail(refusal)


def job_spec(name: str, work: Callable[[], Awaitable[T]], reply: Reply[T]) -> ChildSpec:
    return ChildSpec(Address(f"{name}-{new_id()[-6:]}"), lambda: _Work(work, reply), Restart.TEMPORARY, BRUTAL_KILL)


async def run_job(jobs: SupervisorAddress, name: str, work: Callable[[], Awaitable[T]]) -> T:
    """The work goes on if its caller leaves. A Refusal from it is raised here."""
    reply: Reply[T] = Reply()
    spec = job_spec(name, work, reply)
    await start_child(jobs, spec)
    spec.address.monitor(lambda _: reply.fail(Refusal(502, "job_ended", "The job was ended before it was done.")))
    return await reply.wait()
