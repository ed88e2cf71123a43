"""The embedding model's backend: loads it while notes are in use, and tries again, ever later, when that fails."""

import itertools
import logging
import math
from typing import Literal, TypeAlias, assert_never

import trio
from msgspec import Struct

from actors.embedder_process import Ask, EmbeddingProcess, Event, Saved
from actors.jobs import once
from actors.runtime import Actor, ActorError, Address, Cell, Exit, spawn
from actors.store import StoreClient
from eyas import config
from eyas.home import Home
from eyas.memory.notes import Scope
from eyas.memory.protocol import Query, Ready
from eyas.providers.embedded.reports import Failed, Progress
from eyas.record import Record, timestamp
from eyas.store import notes

# How long a turn waits for a loaded model.
QUERY_TIMEOUT = 1.0
# A start that shows no progress is given this long beyond the idle time.
START_PATIENCE = 120.0
FIRST_RETRY = 30.0
LAST_RETRY = 3600.0
# A model that has run for this long is not in a crash loop.
STEADY_AFTER = 60.0

log = logging.getLogger(__name__)


class EmbeddingStatus(Record, frozen=True):
    state: Literal["off", "idle", "downloading", "loading", "ready", "unavailable"] = "idle"
    done_bytes: int = 0
    total_bytes: int = 0
    # Why it is unavailable, and when it is next tried.
    detail: str | None = None
    retry_at: str | None = None


class Wanted(Struct, frozen=True):
    notes_changed: bool = False


Message: TypeAlias = Wanted | Ask | Event


class Embeddings:
    """The table beside the actor. Nothing here waits for the model to load."""

    def __init__(self) -> None:
        self.address: Address[Message] = Address("embedder")
        self.status = EmbeddingStatus()
        # The users who may have notes, each with a number that changes when they write one.
        self.holders: dict[str, int] = {}
        self._writes = itertools.count(1)

    def note_written(self, user_id: str) -> None:
        self.holders[user_id] = next(self._writes)
        self.address.signal(Wanted(notes_changed=True))

    def warm_up(self, user_id: str) -> None:
        if user_id in self.holders:
            self.address.signal(Wanted())

    async def nearest(self, scope: Scope, text: str) -> list[str]:
        """The ids of the closest notes, and none while the model is away."""
        if self.status.state != "ready":
            return []
        query = Query(scope, text.encode(errors="ignore").decode())
        try:
            return await self.address.call(lambda reply: Ask(query, reply), timeout=QUERY_TIMEOUT)
        except ActorError:
            return []


class Embedder(Actor[Message]):
    def __init__(self, table: Embeddings, store: StoreClient, settings: config.Memory, home: Home) -> None:
        self._table, self._store, self._settings, self._home = table, store, settings, home
        self._off = settings.embedding_model == "none"
        self._process: EmbeddingProcess | None = None
        self._child: Cell | None = None
        self._failure: Failed | None = None
        self._failures = 0
        self._unloading = False
        self._ready_at = math.inf
        self._wanted_until = self._retry_at = -math.inf

    async def init(self) -> None:
        self._table.status = EmbeddingStatus("off" if self._off else "idle")
        holders, behind = await self._store.read(lambda db: (notes.users_with_notes(db), notes.unembedded(db, 1)))
        for user_id in holders:
            self._table.holders.setdefault(user_id, 0)
        if behind:
            self.address.signal(Wanted())

    async def handle(self, message: Message) -> None:
        match message:
            case Ask():
                return self._process.ask(message) if self._process else message.reply.send([])
            case Failed():
                self._failure = message
                return None
            case Wanted(notes_changed):
                if notes_changed and self._process:
                    self._process.catch_up()
            case Progress("download", _, done, total):
                self._table.status = EmbeddingStatus("downloading", done, total)
            case Progress():
                self._table.status = EmbeddingStatus("loading")
            case Ready():
                self._table.status, self._ready_at = EmbeddingStatus("ready"), trio.current_time()
            case Saved():
                pass
            case _:
                assert_never(message)
        # Work under way counts as use. A start that then fails does not, or it would be retried for ever.
        if not isinstance(message, Progress) or message.phase == "download":
            self._wanted_until = trio.current_time() + self._settings.unload_after_ms / 1000
        return self._settle()

    async def on_deadline(self) -> None:
        if self._child is None:
            self._settle()
        else:
            self._unloading, self._table.status = True, EmbeddingStatus()
            self._child.kill()

    async def on_child_exit(self, child: Cell, exit: Exit) -> None:
        now = trio.current_time()
        if now - self._ready_at > STEADY_AFTER or (self._unloading and self._ready_at < math.inf):
            self._failures = 0
        if self._unloading:
            self._table.status = EmbeddingStatus()
        else:
            at_once = self._failures == 0 and self._ready_at < math.inf
            wait = 0 if at_once else min(FIRST_RETRY * 2 ** min(self._failures, 10), LAST_RETRY)
            self._failures, self._retry_at = self._failures + 1, now + wait
            detail = self._failure.detail if self._failure else "The model's process ended."
            self._table.status = EmbeddingStatus("unavailable", detail=detail, retry_at=timestamp(wait))
            log.warning("embedder_failed", extra={"retry_in": wait})
        self._process = self._child = self._failure = None
        self._unloading, self._ready_at = False, math.inf
        self._settle()

    async def close(self, exit: Exit) -> None:
        self._table.status = EmbeddingStatus()

    def _settle(self) -> None:
        """Start the process if it is wanted and due, and set the time at which to look again."""
        now = trio.current_time()
        if self._process is None and not self._off and self._retry_at <= now < self._wanted_until:
            process = EmbeddingProcess(self._store, self._home, self._settings.embedding_model, self.address)
            self._process, self._table.status = process, EmbeddingStatus("loading")
            self._child = spawn(self, once("model", process))
        if self._process is not None:
            patience = START_PATIENCE if self._ready_at == math.inf else 0
            self.deadline = math.inf if self._unloading else self._wanted_until + patience
        else:
            self.deadline = self._retry_at if now < self._retry_at < self._wanted_until else math.inf
