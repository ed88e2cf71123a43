"""One pass over a source, as a job that owns the indexer's process. Nothing watches a folder between passes."""

from pathlib import Path

import msgspec
import trio

from actors.context import Context
from actors.jobs import StoppableJob, once, start_job, unique
from actors.processes import SpawnFailed, owned_process, python_module
from actors.runtime import ChildSpec, Exit
from eyas.conversations.announcements import SourcesChanged
from eyas.errors import Refusal
from eyas.folders.reach import Reach
from eyas.folders.rules import recheck_folder
from eyas.isolation.environment import allowed_environment
from eyas.providers.wire.framing import Lines
from eyas.record import timestamp
from eyas.sources.progress import Progress
from eyas.sources.records import Source
from eyas.sources.registry import with_counts


class IndexPass(StoppableJob):
    kind = "indexer"

    def __init__(self, context: Context, source: Source) -> None:
        super().__init__()
        self._context, self._source = context, source
        self.began_at = timestamp()
        self.progress = Progress()
        self.problem: Refusal | None = None

    def register(self) -> ChildSpec:
        self._context.sources.passes[self._source.id] = self
        return once(unique(f"index-{self._source.id}"), self)

    async def run(self) -> None:
        sources = self._context.sources
        self._announce()
        try:
            async with sources.indexers:
                if self._source.id in sources.registered.value:
                    await self._index(await trio.to_thread.run_sync(reach_of, self._context, self._source))
        except Refusal as refusal:
            self.problem = refusal
        except SpawnFailed as error:
            self.problem = _failed(str(error))

    async def close(self, exit: Exit) -> None:
        if self.progress.counts is None and self.problem is None:
            self.problem = _failed(self.progress.failure or "the indexer was ended")
        self.ended.set()
        self._announce()

    async def _index(self, reach: Reach) -> None:
        context, lines = self._context, Lines()
        arguments = [self._source.id, str(reach.folders[0]), *context.config.security.foreign_memory_paths]
        environment = allowed_environment() | context.places.variables()
        environment["EYAS_WORKSPACES_DIR"] = str(context.places.workspaces)
        async with owned_process(self.cell, python_module("eyas.sources.indexer", *arguments), environment) as process:
            assert process.stdout is not None
            async for data in process.stdout:
                for line in lines.feed(bytes(data)):
                    self.progress = msgspec.json.decode(line, type=Progress)
                    self._announce()
        source, counts = self._source, self.progress.counts
        if counts and (self.progress.total or source.indexed_at is None or counts != (source.files, source.skipped)):
            await context.sources.registered.change(lambda known: with_counts(known, source.id, *counts))

    def _announce(self) -> None:
        self._context.hub.publish(None, SourcesChanged())


def reach_of(context: Context, source: Source) -> Reach:
    """Raises a Refusal for a folder that has gone, or that would be refused now. It blocks."""
    if recheck_folder(context.places, source.path, lambda _: False) != Path(source.path):
        raise Refusal(400, "source_moved", f"{source.path} has become a link.", path=source.path)
    return Reach(context.places, (Path(source.path),))


async def refresh(context: Context, source: Source, *, since: str | None = None) -> IndexPass:
    """Starts a pass, unless one is running or has begun `since`. It does not wait for it."""
    last = context.sources.passes.get(source.id)
    if last is not None and (not last.ended.is_set() or (since and last.began_at >= since)):
        return last
    new = IndexPass(context, source)
    await start_job(context.jobs, new.register(), new.ended.set)
    return new


def _failed(cause: str) -> Refusal:
    return Refusal(500, "source_not_indexed", f"Indexing broke off: {cause}.", cause=cause)
