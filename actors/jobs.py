"""Work that runs once, as a node of the tree, where an operator can see and kill it."""

from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

import trio

from actors.runtime import BRUTAL_KILL, Address, ChildSpec, Job, Reply, Restart
from actors.runtime.supervision import SupervisorAddress, start_child
from eyas.errors import Refusal
from eyas.record import new_id

T = TypeVar("T")


def once(name: str, job: Job) -> ChildSpec:
    """Nothing starts it again, and nothing waits for it to finish."""
    return ChildSpec(Address(name), lambda: job, Restart.TEMPORARY, BRUTAL_KILL)


def unique(name: str) -> str:
    """For a node that may have a sibling of the same kind."""
    return f"{name}-{new_id()[-6:]}"


class StoppableJob(Job):
    """One that whoever holds it can end, even before it has begun."""

    def __init__(self) -> None:
        self.life = trio.CancelScope()
        # For its `close` to set, once it has let go of everything.
        self.ended = trio.Event()

    async def serve(self) -> None:
        with self.life:
            await self.run()

    async def stop_and_wait(self) -> None:
        self.life.cancel()
        await self.ended.wait()


async def start_job(jobs: SupervisorAddress, spec: ChildSpec, if_not: Callable[[], object] = lambda: None) -> None:
    """It cannot be cancelled, so the caller always learns whether the job runs."""
    with trio.CancelScope(shield=True):
        try:
            await start_child(jobs, spec)
        except Exception:
            if_not()
            raise


class _Work(Job, Generic[T]):
    def __init__(self, work: Callable[[], Awaitable[T]], reply: Reply[T]) -> None:
        self._work, self._reply = work, reply

    async def run(self) -> None:
        try:
            self._reply.send(await self._work())
        except Refusal as refusal:
            self._reply.fail(refusal)


def job_spec(name: str, work: Callable[[], Awaitable[T]], reply: Reply[T]) -> ChildSpec:
    return once(unique(name), _Work(work, reply))


async def run_job(jobs: SupervisorAddress, name: str, work: Callable[[], Awaitable[T]]) -> T:
    """The work goes on if its caller leaves. A Refusal from it is raised here."""
    reply: Reply[T] = Reply()
    spec = job_spec(name, work, reply)
    await start_child(jobs, spec)
    spec.address.monitor(lambda _: reply.fail(Refusal(502, "job_ended", "The job was ended before it was done.")))
    return await reply.wait()
