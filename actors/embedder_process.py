"""Owns the embedding model's process: passes queries to it, and stores the vectors that it makes."""

import math
from collections import deque
from contextlib import suppress
from typing import TypeAlias

import msgspec
import trio
from msgspec import Struct

from actors.processes import SpawnFailed, owned_process, python_module
from actors.runtime import Address, Exit, Job, Reply
from actors.store import StoreClient
from eyas.home import Home
from eyas.isolation.environment import for_downloading_models
from eyas.memory.protocol import CatchUp, Nearest, Query, Ready, Request, Vectors, decode_answer
from eyas.providers.embedded.reports import Failed, Progress
from eyas.providers.wire.framing import Lines
from eyas.store import notes
from eyas.store.storage import StoreUnavailable

# A process that owes an answer for this long is replaced.
HUNG_AFTER = 20.0
SAVE_AGAIN_AFTER = 5.0


class Ask(Struct, frozen=True):
    query: Query
    reply: Reply[list[str]]


class Saved(Struct, frozen=True):
    pass


Event: TypeAlias = Progress | Failed | Ready | Saved


class EmbeddingProcess(Job):
    def __init__(self, store: StoreClient, home: Home, source: str, backend: Address[Event]) -> None:
        self._store, self._home, self._source, self._backend = store, home, source, backend
        # Bounded by the watchdog: queries stop coming when the process is replaced.
        self._requests, self._unsent = trio.open_memory_channel[Request](math.inf)
        self._waiting: deque[Reply[list[str]]] = deque()
        self._batch: Reply[Vectors] = Reply()
        self._notes_changed = trio.Event()
        self._watchdog = trio.CancelScope()

    def ask(self, ask: Ask) -> None:
        self._watchdog.deadline = min(self._watchdog.deadline, trio.current_time() + HUNG_AFTER)
        self._waiting.append(ask.reply)
        self._requests.send_nowait(ask.query)

    def catch_up(self) -> None:
        self._notes_changed.set()

    async def run(self) -> None:
        home = self._home
        command = python_module("eyas.memory.server", home.database, home.models, self._source)
        environment = for_downloading_models() | {"OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
        try:
            await self._store.write(lambda db: notes.use_embedding_model(db, self._source))
            async with owned_process(self.cell, command, environment) as process, trio.open_nursery() as nursery:
                assert process.stdin is not None and process.stdout is not None
                nursery.start_soon(self._write, process.stdin)
                with self._watchdog:
                    await self._read(process.stdout, nursery)
                nursery.cancel_scope.cancel()
        except (StoreUnavailable, SpawnFailed) as error:
            self._backend.signal(Failed(str(error)))

    async def close(self, exit: Exit) -> None:
        for reply in self._waiting:
            reply.send([])

    async def _write(self, stdin: trio.abc.SendStream) -> None:
        with suppress(trio.BrokenResourceError):  # The reader hears of the end.
            async for request in self._unsent:
                await stdin.send_all(msgspec.json.encode(request) + b"\n")

    async def _read(self, stdout: trio.abc.ReceiveStream, nursery: trio.Nursery) -> None:
        lines = Lines()
        async for data in stdout:
            # Libraries print too.
            for answer in [decode_answer(line) for line in lines.feed(bytes(data)) if line[:8] == b'{"type":']:
                if isinstance(answer, Nearest):
                    self._waiting.popleft().send(answer.note_ids)
                    self._watchdog.deadline = trio.current_time() + HUNG_AFTER if self._waiting else math.inf
                elif isinstance(answer, Vectors):
                    self._batch.send(answer)
                else:
                    self._backend.signal(answer)
                    if isinstance(answer, Ready):
                        nursery.start_soon(self._keep_up)

    async def _keep_up(self) -> None:
        while True:
            self._notes_changed, self._batch = trio.Event(), Reply()
            self._requests.send_nowait(CatchUp())
            if (batch := await self._batch.wait()).vectors:
                await self._save(batch)
            else:
                await self._notes_changed.wait()

    async def _save(self, batch: Vectors) -> None:
        try:
            await self._store.write(lambda db: notes.save_vectors(db, batch.vectors), patience=0)
            self._backend.signal(Saved())
        except StoreUnavailable:
            await trio.sleep(SAVE_AGAIN_AFTER)
