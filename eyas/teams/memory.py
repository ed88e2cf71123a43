"""What a team's members note for one another."""

from collections.abc import Sequence

from eyas.record import Record
from eyas.teams.progress import marked
from eyas.teams.roster import EntryCategory

MAX_ENTRIES, MAX_ENTRIES_EACH, MAX_ENTRY = 200, 40, 2000
# Of one reading, in bytes. It is below what a tool may return.
MAX_READ = 48_000


class TeamEntry(Record, frozen=True, kw_only=True):
    id: str
    team_id: str
    # The lead's conversation.
    conversation_id: str
    # The number of the member that wrote it, and its name.
    member: int
    author: str
    category: EntryCategory
    text: str
    created_at: str


def has_room(entries: Sequence[TeamEntry], member: int) -> bool:
    return len(entries) < MAX_ENTRIES and sum(one.member == member for one in entries) < MAX_ENTRIES_EACH


def as_text(entries: Sequence[TeamEntry]) -> str:
    """The newest that fit."""
    lines: list[str] = []
    room = MAX_READ
    for entry in reversed(entries):
        line = marked("entry", f"{entry.category}, from {entry.author}: {entry.text}")
        if (room := room - len(line.encode())) < 0:
            lines.append(f"{len(entries) - len(lines)} older entries are left out. Name a category to see more.")
            break
        lines.append(line)
    return "\n".join(reversed(lines)) or "There is no entry yet."
