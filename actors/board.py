"""Reading a board, and moving a card on it."""

from actors import conversation_requests as requests
from actors import conversations
from actors.context import Context
from actors.conversation import Conversation
from actors.scene import Scene
from eyas.board import order
from eyas.board.query import BoardQuery
from eyas.board.stages import Stage, stage_named
from eyas.conversations import records
from eyas.conversations.changes import ConversationPatch, Looked
from eyas.conversations.views import ConversationSummary
from eyas.errors import Refusal
from eyas.record import Record
from eyas.store import board as table
from eyas.store.storage import Db


class BoardColumn(Record, frozen=True):
    stage: Stage
    # How many cards match, be they listed or not.
    total: int
    cards: list[ConversationSummary]


class Board(Record, frozen=True):
    columns: list[BoardColumn]
    # All that its cards have, whatever the filter.
    tags: list[str]


async def read(context: Context, user_id: str, query: BoardQuery) -> Board:
    known = context.projects.value
    stages = known.stages(known.joined(user_id, query.project_id).id if query.project_id else None)
    shown = [stage_named(stages, query.stage_id)] if query.stage_id else stages

    def job(db: Db) -> tuple[list[tuple[Stage, int, list[records.Conversation]]], list[str]]:
        found, columns = table.columns(db, user_id, query, stages), []
        for stage in shown:
            ids = [] if query.due_by and stage.done else found[stage.id]
            columns.append((stage, len(ids), table.cards(db, ids[: query.limit])))
        return columns, table.tags(db, user_id, query.project_id)

    columns, tags = await context.store.read(job)
    return Board(
        [BoardColumn(stage, total, list(map(context.summary, cards))) for stage, total, cards in columns], tags
    )


async def move_card(
    context: Context,
    user_id: str,
    conversation_id: str,
    stage_id: str,
    after_id: str | None = None,
    *,
    by: Scene | None = None,
) -> records.Conversation:
    """To the top of that stage's column, or right below the card `after_id`."""

    async def work(actor: Conversation) -> records.Conversation:
        card, position = actor.record, order.top()
        stages = context.projects.value.stages(card.project_id)
        stage = stage_named(stages, stage_id)
        if after_id is not None:
            if not (gap := await context.store.read(lambda db: table.gap_below(db, card, after_id, stages, stage))):
                raise Refusal(409, "board_changed", "afterId: that card is not in this stage.", field="afterId")
            position = order.between(*gap)
        await requests.patch(actor, ConversationPatch(stage_id=stage.id), Looked(position=position), by)
        return actor.record

    return await conversations.ask(context, user_id, conversation_id, work)
