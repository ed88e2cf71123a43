"""Keeps what a turn's calls find in a file before they change it, whether EYAS or a CLI does the writing."""

import dataclasses
from collections import Counter
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

import trio
from msgspec.structs import replace

from actors.store import StoreClient
from eyas.conversations.edits import FileEdit
from eyas.folders import undoing
from eyas.folders.reach import Reach
from eyas.record import new_id, timestamp
from eyas.store import edits as table
from eyas.store.storage import StoreUnavailable
from eyas.tools.tool import Output, ToolContext, ToolError
from eyas.tools.toolbox import Parsed

# For noting how a call left a file, also when its turn is being stopped. A killed actor has 5 s to go.
GRACE = 4.0


class EditLog:
    def __init__(self, store: StoreClient, conversation_id: str, turn_id: str, reach: Reach) -> None:
        self._store, self._conversation_id, self._turn_id, self._reach = store, conversation_id, turn_id, reach
        self._edits: dict[str, FileEdit] = {}
        # A CLI may be allowed several edits of one file before it reports on any.
        self._under_way: Counter[str] = Counter()
        self._lock = trio.Lock()

    def watching(self, parsed: Parsed) -> Parsed:
        return replace(parsed, tool=dataclasses.replace(parsed.tool, run=partial(self._run, parsed)))

    async def _run(self, parsed: Parsed, context: ToolContext, arguments: Any) -> Output:
        async with self.editing({self._reach.resolve_write(path) for path in parsed.proposal.intent.writes}):
            return await parsed.tool.run(context, arguments)

    @asynccontextmanager
    async def editing(self, real_paths: Iterable[str]) -> AsyncIterator[None]:
        """A ToolError says that the edit has failed."""
        begun, failed = [], False
        try:
            for real in real_paths:
                begun.append((real, await self._begin(real)))
            yield
        except ToolError:
            failed = True
            raise
        finally:
            with trio.move_on_after(GRACE, shield=True):
                for real, found in begun:
                    await self._end(real, found, failed=failed)

    async def _begin(self, real: str) -> str | None:
        """Returns the version found. Until `_end`, the edit is on disk as one whose outcome is not known."""
        async with self._lock:
            now = await trio.to_thread.run_sync(undoing.look, self._reach, real)
            version = now.version if now else None
            if earlier := self._edits.get(real):
                is_ours = self._under_way[real] or version == earlier.after
                edit = replace(earlier, after=None, flaw=earlier.flaw or (None if is_ours else "changed"))
                job = partial(table.update, edit=edit)
            else:
                edit = FileEdit(
                    id=new_id(),
                    conversation_id=self._conversation_id,
                    turn_id=self._turn_id,
                    path=real,
                    before=version or "",
                    mode=now.mode if now else 0,
                    new_folders=undoing.missing_folders(real),
                    flaw=None if now else "not_kept",
                    created_at=timestamp(),
                )
                job = partial(table.begin, edit=edit, content=now.content if now else None)
            try:
                await self._store.write(job)
            except StoreUnavailable:
                raise ToolError("Nothing was changed, as no copy of the file could be saved first.") from None
            self._edits[real] = edit
            self._under_way[real] += 1
            return version

    async def _end(self, real: str, found: str | None, *, failed: bool) -> None:
        async with self._lock:
            self._under_way[real] -= 1
            if self._under_way[real]:
                return
            now = await trio.to_thread.run_sync(undoing.look, self._reach, real)
            edit = self._edits[real]
            edit = replace(edit, after=now.version if now else None, flaw=edit.flaw or (None if now else "not_kept"))
            if failed and edit.after != found:
                edit = replace(edit, flaw=edit.flaw or "changed")
            self._edits[real] = edit
            with suppress(StoreUnavailable):  # It stays on disk as unfinished, which undo refuses.
                if edit.after == edit.before or (failed and not edit.before):
                    await self._store.write(partial(table.delete, edit=edit))
                    del self._edits[real]
                else:
                    await self._store.write(partial(table.update, edit=edit))
