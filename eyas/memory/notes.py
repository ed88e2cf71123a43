"""A note, and what its user may do to it."""

from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict, replace

from eyas.errors import invalid
from eyas.privacy.clipping import MORE, clipped
from eyas.record import Record, given, new_id, timestamp
from eyas.text import one_line

MAX_TITLE = 200
MAX_TEXT = 20_000
_DERIVED_TITLE = 100

Title: TypeAlias = Annotated[str, Meta(max_length=MAX_TITLE)]
NoteText: TypeAlias = Annotated[str, Meta(max_length=MAX_TEXT)]


class Note(Record, frozen=True, kw_only=True):
    id: str
    user_id: str
    # Null for a global note.
    project_id: str | None
    title: str
    text: str
    # Recalled with every message.
    pinned: bool = False
    # No remote model is shown it.
    local_only: bool = False
    # Once its user has changed a note it is theirs, and capture leaves it alone.
    author: Literal["user", "capture"] = "user"
    conversation_id: str | None = None
    created_at: str
    updated_at: str


class Scope(Struct, frozen=True):
    """What a conversation sees: its user's global notes, and those of its project."""

    user_id: str
    project_id: str | None
    # What it is shown reaches no remote model.
    is_local: bool = False


class NewNote(Record, frozen=True):
    text: NoteText
    title: Title = ""
    project_id: str | None = None
    pinned: bool = False
    local_only: bool = False


class NotePatch(Record, frozen=True):
    text: NoteText | UnsetType = UNSET
    title: Title | UnsetType = UNSET
    project_id: str | UnsetType | None = UNSET
    pinned: bool | UnsetType = UNSET
    local_only: bool | UnsetType = UNSET


def created(user_id: str, new: NewNote) -> Note:
    now = timestamp()
    return _tidied(Note(id=new_id(), user_id=user_id, created_at=now, updated_at=now, **asdict(new)))


def edited(note: Note, patch: NotePatch) -> Note:
    changed = _tidied(replace(note, **given(patch)))
    return note if changed == note else replace(changed, author="user", updated_at=timestamp())


def title_for(title: str, text: str) -> str:
    if len(title := one_line(title)) > MAX_TITLE:
        return clipped(title, MAX_TITLE - len(MORE))
    return title or clipped(one_line(text.partition("\n")[0]), _DERIVED_TITLE)


def _tidied(note: Note) -> Note:
    if not one_line(text := note.text.strip()):
        raise invalid("text", "A note cannot be empty.")
    return replace(note, title=title_for(note.title, text), text=text)
