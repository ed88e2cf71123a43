"""What waits for a user, and what they worked on last."""

from datetime import date
from functools import cache
from heapq import merge
from itertools import chain, islice
from typing import Literal

from actors.context import Context
from eyas.board.stages import stage_of
from eyas.conversations.records import Conversation
from eyas.conversations.views import ConversationSummary
from eyas.record import Record, timestamp
from eyas.security.access import User
from eyas.store import activities, board, conversations
from eyas.store.storage import Db

RECENT = 5
MOST_WAITING = 50


class Waiting(Record, frozen=True):
    kind: Literal["waiting_approval", "waiting_plan", "waiting", "due", "activity"]
    conversation_id: str
    title: str
    project_id: str | None
    # The tool to approve, or what is to be done.
    detail: str = ""
    due_date: str | None = None


class HomePage(Record, frozen=True):
    # Decisions first, then what is due, the earliest first.
    waiting: list[Waiting]
    recent: list[ConversationSummary]


async def home_page(context: Context, user: User, today: date) -> HomePage:
    known, now = context.projects.value, timestamp()
    tools = {
        one.conversation_id: one.tool
        for one in context.permissions.value.approvals.values()
        if one.at(now).status == "pending" and (one.user_id == user.id or (one.needs_admin and user.is_admin))
    }

    @cache
    def is_done(project_id: str | None, stage_id: str | None) -> bool:
        return stage_of(known.stages(project_id), stage_id).done

    def job(db: Db) -> tuple[list[Waiting], list[Conversation]]:
        asking = filter(None, (conversations.seen_by(db, user.id, one) for one in tools))
        approvals = (Waiting("waiting_approval", *_named(one), tools[one.id]) for one in asking if not one.archived)
        answers = (
            Waiting(one.open_card.status, *_named(one)) for one in board.with_open_cards(db, user.id) if one.open_card
        )
        cards = (
            Waiting("due", *_named(one), due_date=one.due_date)
            for one in board.due_by(db, user.id, today)
            if not is_done(one.project_id, one.stage_id)
        )
        planned = (
            Waiting("activity", *_named(one), activity.summary, activity.due_date)
            for activity in activities.open_of(db, user.id, today.isoformat())
            if (one := conversations.seen_by(db, user.id, activity.conversation_id)) and not one.archived
        )
        due = merge(cards, planned, key=lambda one: one.due_date or "")
        recent = conversations.page(db, user.id, archived=False, search="", before=None, limit=RECENT)
        return list(islice(chain(approvals, answers, due), MOST_WAITING)), recent

    waiting, recent = await context.store.read(job)
    return HomePage(waiting, [context.summary(one) for one in recent])


def _named(conversation: Conversation | board.Due) -> tuple[str, str, str | None]:
    return conversation.id, conversation.title, conversation.project_id
