"""Full-text search, and the part of a conversation that a match leads to."""

from typing import Annotated

from msgspec import Meta

from actors import conversations
from actors.context import Context
from actors.search import SearchResults, search
from eyas.errors import not_found
from eyas.record import Record
from eyas.security.access import Caller
from eyas.store import conversations as table
from eyas.store.excerpts import Excerpt, around
from web.routes import Area

area = Area()


class SearchQuery(Record, frozen=True):
    q: Annotated[str, Meta(min_length=1, max_length=500)]
    limit: Annotated[int, Meta(ge=1, le=200)] = 20


class ExcerptQuery(Record, frozen=True):
    earlier: Annotated[int, Meta(ge=0, le=100_000)] = 10
    later: Annotated[int, Meta(ge=0, le=100_000)] = 10


@area.route("GET", "/search", "read")
async def search_conversations(context: Context, caller: Caller, query: SearchQuery) -> SearchResults:
    """Conversations whose title, or one of whose messages, holds every word. Titles first, then the most recent."""
    return await search(context, caller.user.id, query.q, query.limit)


@area.route("GET", "/conversations/<conversation_id>/excerpts/<message_id>", "read")
async def get_excerpt(
    context: Context, caller: Caller, conversation_id: str, message_id: str, query: ExcerptQuery
) -> Excerpt:
    """A message of any branch, among its neighbours. It changes nothing."""
    conversation = await conversations.seen_by(context, caller.user.id, conversation_id)
    message = await context.store.read(lambda db: table.message(db, conversation_id, message_id))
    if message is None:
        raise not_found("message")
    return await context.store.read(lambda db: around(db, conversation, message, query.earlier, query.later))
