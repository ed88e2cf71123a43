"""The search sources and designs of one turn, as its tools reach them."""

from collections.abc import Sequence

import trio

from actors.scene import Scene
from actors.sources.indexing import reach_of, refresh
from actors.sources.tools import scope_in
from eyas.designs import markup
from eyas.errors import Refusal
from eyas.record import timestamp
from eyas.sources import finding
from eyas.sources.reading import index_file
from eyas.sources.records import Source
from eyas.store import designs
from eyas.tools.tool import ToolError

# A turn's first search looks for changed files, and so does a later one after this long.
FRESH_FOR = 30.0
# How long a search waits for that, before it makes do with the index as it is.
PATIENCE = 5.0


class References:
    def __init__(self, scene: Scene) -> None:
        self._context, self._conversation = scene.context, scene.conversation
        self._asked_at = scene.thread[-1].created_at

    async def search(self, query: str, source: str, path: str) -> str:
        scope = scope_in(self._context, self._conversation)
        chosen = scope.named(source)
        notes = await self._freshen(chosen)
        found = await trio.to_thread.run_sync(lambda: finding.search(self._shelves(chosen), query, path))
        return "\n\n".join([found, *(f"[{note}]" for note in (*notes, scope.pin_needed()) if note)])

    async def read(self, source: str, path: str, first: int, count: int) -> str:
        chosen = scope_in(self._context, self._conversation).named(source)
        return await trio.to_thread.run_sync(lambda: finding.read(self._shelves(chosen), path, first, count))

    async def design(self, name: str, element: str, offset: int) -> str:
        store = self._context.store
        attached = await store.read(lambda db: designs.among(db, self._conversation.design_ids))
        meant = [one for one in attached if name.strip().casefold() in ("", one.id, one.name.casefold())]
        if len(meant) != 1:
            listed = ", ".join(f"{one.name} (id {one.id})" for one in attached) or "none"
            raise ToolError(f"Name one of the attached designs: {listed}.")
        text = await store.read(lambda db: designs.markup(db, meant[0].id))
        return await trio.to_thread.run_sync(markup.part, text, element, offset)

    async def _freshen(self, sources: Sequence[Source]) -> list[str]:
        """What the model has to know of those that are not up to date."""
        since = max(self._asked_at, timestamp(-FRESH_FOR))
        passes = [await refresh(self._context, source, since=since) for source in sources]
        with trio.move_on_after(PATIENCE):
            for one in passes:
                await one.ended.wait()
        return [
            f"{source.name}: {one.problem.message if one.problem else 'still being indexed, so hits may be missing.'}"
            for source, one in zip(sources, passes, strict=True)
            if one.problem or not one.ended.is_set()
        ]

    def _shelves(self, sources: Sequence[Source]) -> list[finding.Shelf]:
        context, shelves, problems = self._context, [], []
        for source in sources:
            try:
                reach = reach_of(context, source)
                shelves.append(finding.Shelf(source.name, reach, index_file(context.home, source.id)))
            except Refusal as refusal:
                problems.append(f"{source.name} cannot be searched: {refusal.message}")
        if not shelves:
            raise ToolError(" ".join(problems))
        return shelves
