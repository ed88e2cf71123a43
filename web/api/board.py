"""The board and the home page."""

from datetime import date

from actors import board
from actors.budget import today
from actors.context import Context
from actors.home_page import HomePage, home_page
from eyas.board.query import BoardQuery
from eyas.conversations.views import ConversationSummary
from eyas.record import Record
from eyas.security.access import Caller
from web.routes import Area

area = Area()


class CardMove(Record, frozen=True):
    stage_id: str
    # The card that it is to lie below. With none, it goes to the top.
    after_id: str | None = None


class HomeQuery(Record, frozen=True):
    # Where the user is, it may not be the day that it is at the daemon.
    today: date | None = None


@area.route("GET", "/board", "read")
async def get_board(context: Context, caller: Caller, query: BoardQuery) -> board.Board:
    """A project's cards by stage, each column in its order."""
    return await board.read(context, caller.user.id, query)


@area.route("POST", "/conversations/<conversation_id>/move", "chat")
async def move_card(context: Context, caller: Caller, conversation_id: str, body: CardMove) -> ConversationSummary:
    """Put a card in a stage of its board, at the top or below another."""
    return context.summary(
        await board.move_card(context, caller.user.id, conversation_id, body.stage_id, body.after_id)
    )


@area.route("GET", "/home", "read")
async def get_home(context: Context, caller: Caller, query: HomeQuery) -> HomePage:
    """What waits for the caller, and their latest conversations."""
    return await home_page(context, caller.user, query.today or today())
