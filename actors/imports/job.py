"""A user's import, and a pass over its source: a job that owns the reader's process."""

import math
import shutil
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias

import msgspec
import trio

from actors.context import Context
from actors.imports.notes import NoteMerging
from actors.imports.skills import SkillMerging
from actors.imports.threads import ThreadMerging
from actors.jobs import StoppableJob
from actors.processes import SpawnFailed, owned_process, python_module
from actors.runtime import Exit
from eyas.conversations.announcements import ImportChanged, Resync
from eyas.errors import Refusal
from eyas.imports import files
from eyas.imports.items import Batch, Fate, Found, FoundNotes, FoundSkill, FoundThread, ImportEntry, Order, Reason, Skip
from eyas.isolation.environment import allowed_environment

ANNOUNCE_EVERY = 0.25

ImportState: TypeAlias = Literal["open", "previewing", "previewed", "running", "done", "stopped"]


@dataclass(slots=True)
class Import:
    id: str
    user_id: str
    project_id: str | None
    # On the host. With none, it takes uploads.
    folder: str | None
    # Holds the uploads, and attachments on their way in.
    scratch: Path
    touched_at: float
    # For each name, the number under which it lies there, and its size.
    uploads: dict[str, tuple[int, int]] = field(default_factory=dict)
    uploaded: int = 0
    withheld: dict[str, Reason] = field(default_factory=dict)
    changing: trio.Lock = field(default_factory=trio.Lock)
    state: ImportState = "open"
    last: "ImportPass | None" = None

    @property
    def is_busy(self) -> bool:
        return self.state in ("previewing", "running")


class ImportPass(StoppableJob):
    kind = "import"

    def __init__(self, context: Context, of: Import, order: Order, *, may_add_skills: bool, restores: bool) -> None:
        super().__init__()
        self._context, self._of, self._order = context, of, order
        self._notes = NoteMerging(context, order, restores=restores)
        self._skills = SkillMerging(context, order, restores=restores) if may_add_skills else None
        self._threads = ThreadMerging(context, order, restores=restores)
        self.writes = order.stage is not None
        self.entries: list[ImportEntry] = []
        self.counts: Counter[tuple[str | None, Fate]] = Counter()
        self.progress = 0.0
        self.problem: Refusal | None = None
        self._is_complete = False
        self._announced_at = -math.inf

    async def run(self) -> None:
        try:
            await self._read()
        except Refusal as refusal:
            self.problem = refusal
        except (SpawnFailed, OSError, trio.BrokenResourceError) as error:
            self.problem = _failed(str(error))

    async def close(self, exit: Exit) -> None:
        self.end()

    def end(self) -> None:
        self._of.state = "stopped" if not self._is_complete else "done" if self.writes else "previewed"
        self._of.touched_at = trio.current_time()
        self.ended.set()
        # Thousands of conversations are not announced one by one.
        self._context.hub.publish(self._of.user_id, Resync() if self.writes else ImportChanged())

    async def _read(self) -> None:
        if self._order.stage:
            await trio.Path(self._order.stage).mkdir(parents=True, exist_ok=True)
        async with owned_process(self.cell, python_module("eyas.imports.reader"), allowed_environment()) as process:
            assert process.stdin is not None and process.stdout is not None
            await process.stdin.send_all(msgspec.msgpack.encode(self._order))
            await process.stdin.aclose()
            while batch := await _next_batch(process.stdout):
                if batch.refusal:
                    raise next(one for one in (files.bomb(), files.too_much()) if one.code == batch.refusal)
                self._note(batch, await self._merge(batch.found))
        if self.progress < 1:
            raise _failed("the reader ended early")
        self._is_complete = True
        if self.writes:
            await trio.to_thread.run_sync(shutil.rmtree, self._of.scratch, True)

    async def _merge(self, found: list[Found]) -> list[ImportEntry]:
        entries = await self._notes.merge([one for one in found if isinstance(one, FoundNotes)])
        for skill in [one for one in found if isinstance(one, FoundSkill)]:
            entries.append(await self._skills.merge(skill) if self._skills else Skip("not_allowed").entry(skill.name))
        return entries + await self._threads.merge([one for one in found if isinstance(one, FoundThread)])

    def _note(self, batch: Batch, merged: list[ImportEntry]) -> None:
        self.entries += (entries := merged + batch.skipped)
        self.counts.update((entry.kind, entry.fate) for entry in entries)
        self.progress = batch.progress
        if (now := trio.current_time()) >= self._announced_at + ANNOUNCE_EVERY:
            self._announced_at = now
            self._context.hub.publish(self._of.user_id, ImportChanged())


async def _next_batch(pipe: trio.abc.ReceiveStream) -> Batch | None:
    head = await _exactly(pipe, 4)
    body = head and await _exactly(pipe, int.from_bytes(head))
    return msgspec.msgpack.decode(body, type=Batch) if body else None


async def _exactly(pipe: trio.abc.ReceiveStream, count: int) -> bytearray | None:
    data = bytearray()
    while len(data) < count:
        if not (more := await pipe.receive_some(min(count - len(data), 2**16))):
            return None
        data += more
    return data


def _failed(cause: str) -> Refusal:
    return Refusal(500, "import_failed", f"The import broke off: {cause}. Run it again.", cause=cause)
