"""What people plan to do next about a conversation."""

from typing import Literal, TypeAlias

from eyas.record import Record

ActivityType: TypeAlias = Literal["task", "follow_up", "review", "call", "meeting"]
Standing: TypeAlias = Literal["overdue", "today", "planned", "done"]

MAX_ACTIVITIES = 1000


class Activity(Record, frozen=True):
    id: str
    conversation_id: str
    # Who planned it.
    user_id: str
    type: ActivityType
    summary: str
    # As YYYY-MM-DD.
    due_date: str
    done_at: str | None = None

    def standing(self, today: str) -> Standing:
        if self.done_at:
            return "done"
        return "overdue" if self.due_date < today else "today" if self.due_date == today else "planned"
