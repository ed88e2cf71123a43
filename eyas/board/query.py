"""Which cards of which board are wanted."""

from datetime import date
from typing import Annotated

from msgspec import Meta

from eyas.conversations.records import Priority
from eyas.record import Record


class BoardQuery(Record, frozen=True):
    # With none, the board of one's conversations that are in no project.
    project_id: str | None = None
    # Only this column.
    stage_id: str | None = None
    # In the title.
    q: Annotated[str, Meta(max_length=500)] = ""
    priority: Priority | None = None
    assignee: str | None = None
    tag: str | None = None
    # Unfinished, and due on this day or before.
    due_by: date | None = None
    # Of each column.
    limit: Annotated[int, Meta(ge=1, le=100_000)] = 50
