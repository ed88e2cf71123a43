"""One attempt at a model call, on a CLI."""

import os
from contextlib import suppress
from pathlib import Path

import trio

from actors.clis import spares
from actors.clis.exchange import Exchange
from actors.clis.session import Session
from actors.context import Context
from actors.jobs import once, unique
from actors.listeners import Listener
from actors.meter import Meter
from actors.runtime import Cell, Job
from actors.runtime.cell import current_cell
from eyas.clis import prompt
from eyas.clis.planning import Grant, plan_of
from eyas.clis.profile import profile_of
from eyas.conversations.outcome import StopReason
from eyas.providers.failures import ProviderError
from eyas.routing.calls import Call


async def stream_answer(context: Context, call: Call, meter: Meter, listener: Listener) -> StopReason:
    """When it returns or raises, the process and its HOME are gone. Raises ProviderError."""
    job = CliSession(context, call, meter, listener)
    if listener.turn is None:
        owner = current_cell.get()
        assert owner is not None
        return await job.answer(owner)
    cell = listener.turn.spawn(once(unique(f"cli/{call.provider_id}"), job))
    try:
        await cell.exited.wait()
    finally:
        cell.kill()
    if isinstance(job.outcome, Exception):
        raise job.outcome
    return job.outcome


class CliSession(Job):
    kind = "cli"

    def __init__(self, context: Context, call: Call, meter: Meter, listener: Listener) -> None:
        self._context, self._call, self._meter, self._listener = context, call, meter, listener
        self.outcome: StopReason | Exception = ProviderError("aborted", "cli_exited", "The CLI's session was killed.")

    async def run(self) -> None:
        try:
            self.outcome = await self.answer(self.cell)
        except Exception as error:
            self.outcome = error

    async def answer(self, owner: Cell) -> StopReason:
        context, call, steps = self._context, self._call, self._listener.cli_steps
        plan = plan_of(profile_of(call.provider_id), call.request, steps.grant if steps else Grant())
        spare = await spares.take(context, call.origin.conversation_id, plan) if call.origin.purpose == "chat" else None
        session = spare or Session(context, plan)
        try:
            if spare:
                owner.pid = spare.pid
            else:
                await session.open(owner)
            if steps and session.blueprint.policy is None:
                steps.is_confined = False
                if not steps.was_told("cli_no_sandbox"):
                    self._listener.note({"code": "cli_no_sandbox", "provider": call.provider_id})
            folder = session.blueprint.folder
            blocks = await trio.to_thread.run_sync(lambda: prompt.render(call.request.messages, _names_in(folder)))
            return await Exchange(session, call, self._meter, self._listener, steps).run(blocks)
        finally:
            await session.close()


def _names_in(folder: Path) -> list[str]:
    with suppress(OSError):
        return os.listdir(folder)  # noqa: PTH208
    return []
