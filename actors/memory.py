"""Memory as a turn uses it: recall before the answer, drill-downs during it, and capture after it."""

from collections.abc import Callable

from actors.context import Context
from actors.memory_capture import capture_spec
from actors.memory_search import find
from eyas.conversations.composition import DRILL_DOWNS
from eyas.memory import block
from eyas.memory.block import Recalled
from eyas.memory.notes import Scope
from eyas.store import notes
from eyas.tools.tool import ToolError

__all__ = ["Recalled", "TurnMemory", "capture_spec", "recall"]


def _remote() -> bool:
    return False


async def recall(
    context: Context,
    user_id: str,
    project_id: str | None,
    message: str,
    window: int | None,
    *,
    can_search: bool,
    is_local: Callable[[], bool] = _remote,
) -> Recalled | None:
    """The block for a message. None where no note bears on it or others would read it, empty if none fits."""
    if user_id not in context.embeddings.holders or context.projects.value.is_shared(project_id):
        return None
    scope = Scope(user_id, project_id, is_local())
    hits = await find(context, scope, message, strict=True)
    pinned = await context.store.read(lambda db: notes.pinned(db, scope, block.MAX_PINNED))
    if not (pinned or hits):
        return None
    budget = block.budget_for(window)
    return block.recall_block(pinned, hits, budget, can_search=can_search) or Recalled("", 0, 0, 0, budget)


class TurnMemory:
    """What the memory tools reach during one answer."""

    def __init__(
        self, context: Context, user_id: str, project_id: str | None, is_local: Callable[[], bool] = _remote
    ) -> None:
        self._context, self._user_id, self._project_id, self._is_local = context, user_id, project_id, is_local
        self.calls = 0

    def _scope(self) -> Scope:
        return Scope(self._user_id, self._project_id, self._is_local())

    async def search(self, query: str) -> str:
        self._count()
        return block.search_results(await find(self._context, self._scope(), query, strict=False))

    async def expand(self, note_id: str) -> str:
        self._count()
        scope = self._scope()
        found = await self._context.store.read(lambda db: notes.visible(db, scope, [note_id.strip()]))
        if not found:
            raise ToolError("There is no note with that id. Use an id from the memory block or from memory_search.")
        return block.whole_note(found[0])

    def _count(self) -> None:
        if self._context.projects.value.is_shared(self._project_id):
            raise ToolError("Other people read this conversation, so personal notes are not available in it.")
        if self.calls >= DRILL_DOWNS:
            raise ToolError(f"Memory can be consulted {DRILL_DOWNS} times per answer. Go on with what you have.")
        self.calls += 1
