"""The embedded model's backend: loads it for the first borrower, and unloads it when none has come for a while."""

import math
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TypeAlias, assert_never

import trio
from msgspec import Struct

from actors.jobs import once
from actors.processes import owned_process, python_module
from actors.runtime import (
    Actor,
    ActorDown,
    Address,
    Cell,
    Exit,
    Job,
    Reply,
    across_restarts,
    spawn,
)
from eyas import config
from eyas.isolation.environment import allowed_environment, for_downloading_models
from eyas.providers.embedded.choice import choose_for_this_machine, model_id
from eyas.providers.embedded.reports import Failed, Fetched, Progress, Report, Serving, decode_report
from eyas.providers.failures import ProviderError
from eyas.providers.wire.framing import Lines


class Loaded(Struct, frozen=True):
    base_url: str
    api_key: str
    model: str
    # The model that was wanted, where this one stands in for it.
    instead_of: str | None


OnProgress: TypeAlias = Callable[[Progress], None]


class Borrow(Struct, frozen=True):
    # Also what the borrower is known by.
    on_progress: OnProgress
    reply: Reply[Loaded]


class GiveBack(Struct, frozen=True):
    on_progress: OnProgress


Message: TypeAlias = Borrow | GiveBack | Progress | Loaded | Failed


class Embedded(Actor[Message]):
    def __init__(self, settings: config.Embedded, models: Path) -> None:
        self._settings, self._models = settings, models
        self._borrowers: dict[OnProgress, Reply[Loaded]] = {}
        self._server: Cell | None = None
        self._loaded: Loaded | None = None
        self._failure: Failed | None = None
        self._unloading = False

    async def handle(self, message: Message) -> None:
        match message:
            case Borrow(on_progress, reply):
                self._borrowers[on_progress] = reply
                self.deadline = math.inf
                if self._server is None:
                    self._load()
                elif self._loaded is not None:
                    reply.send(self._loaded)
            case GiveBack(on_progress):
                self._borrowers.pop(on_progress, None)
                if not self._borrowers:
                    # A download that nobody waits for any more ends at once.
                    rest = self._settings.unload_after_ms / 1000 if self._loaded else 0
                    self.deadline = trio.current_time() + rest
            case Progress():
                for on_progress in self._borrowers:
                    on_progress(message)
            case Loaded():
                if not self._unloading:
                    self._loaded = message
                    for reply in self._borrowers.values():
                        reply.send(message)
            case Failed():
                self._failure = message
            case _:
                assert_never(message)

    async def on_deadline(self) -> None:
        if self._server is not None:
            self._loaded, self._unloading = None, True
            self._server.kill()

    async def on_child_exit(self, child: Cell, exit: Exit) -> None:
        failure, unloaded = self._failure or Failed("The model's process ended."), self._unloading
        self._server, self._loaded, self._failure, self._unloading = None, None, None, False
        if unloaded and self._borrowers:
            return self._load()
        for reply in self._borrowers.values():
            reply.fail(ProviderError("other", "embedded_unavailable", failure.detail))
        return None

    def _load(self) -> None:
        self._server = spawn(self, once("model", ModelServer(self._settings, self._models, self.address)))


class ModelServer(Job):
    """Fetches the model in one process and serves it in another, so that serving holds no converter's memory."""

    def __init__(self, settings: config.Embedded, models: Path, backend: Address[Message]) -> None:
        self._settings, self._models, self._backend = settings, models, backend

    async def run(self) -> None:
        choice = choose_for_this_machine(self._settings.source)
        fetched: list[Fetched] = []
        await self._run_module(
            "fetch",
            [str(self._models), *filter(None, (choice.source, choice.fallback))],
            for_downloading_models(),
            lambda report: fetched.append(report) if isinstance(report, Fetched) else None,
        )
        if not fetched:
            return
        model, key = model_id(fetched[0].source), secrets.token_urlsafe(24)
        instead_of = None if fetched[0].source == choice.source else model_id(choice.source)

        def on_serving(report: Report) -> None:
            if isinstance(report, Serving):
                self._backend.signal(Loaded(f"{report.url}/v1", key, model, instead_of))

        self._backend.signal(Progress("load", model))
        await self._run_module(
            "server",
            [fetched[0].path, str(self._settings.context_window)],
            # Spinning threads starve each other when the cores are shared.
            allowed_environment() | {"EYAS_EMBEDDED_KEY": key, "OMP_WAIT_POLICY": "PASSIVE"},
            on_serving,
        )

    async def _run_module(
        self,
        module: str,
        arguments: list[str],
        environment: dict[str, str],
        on_result: Callable[[Report], Any],
    ) -> None:
        command = python_module(f"eyas.providers.embedded.{module}", *arguments)
        lines = Lines()
        async with owned_process(self.cell, command, environment) as process:
            assert process.stdout is not None
            async for data in process.stdout:
                # Libraries print too.
                for report in [decode_report(line) for line in lines.feed(bytes(data)) if line[:8] == b'{"type":']:
                    if isinstance(report, Progress | Failed):
                        self._backend.signal(report)
                    else:
                        on_result(report)


@asynccontextmanager
async def borrowed(backend: Address[Message], on_progress: OnProgress) -> AsyncIterator[Loaded]:
    """The model stays loaded for the length of the block. Raises ProviderError."""
    try:
        try:
            loaded: Loaded = await across_restarts(
                lambda: backend.call(lambda reply: Borrow(on_progress, reply), timeout=math.inf)
            )
        except ActorDown as down:
            raise ProviderError("other", "embedded_unavailable", "Its backend restarted.", passing=True) from down
        yield loaded
    finally:
        backend.signal(GiveBack(on_progress))
