"""Full-text search over the conversations that a user may see, and keeping its index current."""

from contextlib import suppress
from typing import Literal

import trio

from actors.context import Context
from eyas.conversations.records import Conversation
from eyas.conversations.views import ConversationSummary
from eyas.conversations.wording import Stretch, phrases, snippet, snippet_of_markdown
from eyas.record import Record
from eyas.store import conversations, message_index
from eyas.store.storage import Db, StoreUnavailable

# How long a search waits for the index. Only an import leaves it further behind than this.
PATIENCE = 0.5
HITS_SHOWN = 3
# The page shows a question as it was typed.
SNIPPETS = {"user": snippet, "assistant": snippet_of_markdown}


class MessageHit(Record, frozen=True):
    message_id: str
    role: Literal["user", "assistant"]
    created_at: str
    snippet: list[Stretch]


class ConversationHits(Record, frozen=True):
    conversation: ConversationSummary
    title: list[Stretch]
    # The latest few of `count`.
    messages: list[MessageHit]
    count: int


class SearchResults(Record, frozen=True):
    results: list[ConversationHits]
    has_more: bool
    # Some messages are not in the index yet, so asking again may find more.
    indexing: bool


async def catch_up(context: Context, seconds: float) -> bool:
    """Indexes what has changed, for about that long at most. False if some is left."""
    give_up_at = trio.current_time() + seconds
    is_behind = await context.store.read(message_index.is_behind)
    with suppress(StoreUnavailable):  # What is indexed can still be searched.
        while is_behind and trio.current_time() < give_up_at:
            is_behind = await context.store.write(message_index.index_some, patience=0)
    return not is_behind


async def matching_ids(context: Context, query: str) -> str:
    """Everyone's conversations in whose title or messages it is found, as a JSON array."""
    await catch_up(context, PATIENCE)
    return await context.store.read(lambda db: message_index.Matches(db, phrases(query)).conversations())


async def search(context: Context, user_id: str, query: str, limit: int) -> SearchResults:
    wanted = phrases(query)

    def job(db: Db) -> tuple[list[tuple[Conversation, list[Stretch], list[MessageHit], int]], bool]:
        matches = message_index.Matches(db, wanted)
        found: dict[str, Conversation] = {}
        for text, ids in ((query, matches.conversations(by_title=True)), ("", matches.conversations())):
            page = conversations.page(db, user_id, archived=None, search=text, among=ids, before=None, limit=limit + 1)
            found |= {conversation.id: conversation for conversation in page}
        results = []
        for conversation in list(found.values())[:limit]:
            seqs = matches.seqs(conversation.id)
            messages = filter(
                None, (message_index.message(db, conversation.id, seq) for seq in seqs[::-1][:HITS_SHOWN])
            )
            hits = [
                MessageHit(one.id, one.role, one.created_at, SNIPPETS[one.role](one.text, wanted)) for one in messages
            ]
            results.append((conversation, snippet(conversation.title, wanted), hits, len(seqs)))
        return results, len(found) > limit

    is_current = await catch_up(context, PATIENCE)
    results, has_more = await context.store.read(job)
    shown = [ConversationHits(context.summary(one), title, hits, count) for one, title, hits, count in results]
    return SearchResults(shown, has_more, not is_current)
