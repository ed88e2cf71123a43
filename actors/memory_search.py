"""Finds notes by their words and by their meaning at the same time."""

import trio

from actors.context import Context
from eyas.memory.notes import Note, Scope
from eyas.memory.ranking import fused
from eyas.memory.terms import ends_of, query_terms
from eyas.store import notes

SEARCHED = 4000
EMBEDDED = 1000


async def find(context: Context, scope: Scope, text: str, *, strict: bool) -> list[Note]:
    """The best first. With `strict`, a word or two in common is not enough."""
    embeddings, user_id = context.embeddings, scope.user_id
    if (last_write := embeddings.holders.get(user_id)) is None:
        return []
    if not (terms := query_terms(ends_of(text, SEARCHED))):
        return []
    by_meaning: list[Note] = []

    async def ask_the_model() -> None:
        if ids := await embeddings.nearest(Scope(user_id, scope.project_id), ends_of(text, EMBEDDED)):
            by_meaning.extend(await context.store.read(lambda db: notes.visible(db, scope, ids)))

    async with trio.open_nursery() as nursery:
        nursery.start_soon(ask_the_model)
        by_words = await context.store.read(
            lambda db: notes.search(db, scope, terms, strict=strict) if notes.has_any(db, user_id) else None
        )
    if by_words is None:
        # The last note was deleted, unless another was written meanwhile.
        if embeddings.holders.get(user_id) == last_write:
            del embeddings.holders[user_id]
        return []
    embeddings.warm_up(user_id)
    return fused(by_words, by_meaning)
