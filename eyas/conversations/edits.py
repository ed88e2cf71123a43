"""What a turn did to a file, kept so that it can be undone, and how a model learns that it was."""

import os
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from eyas.conversations.blocks import Text
from eyas.conversations.history import speaking_last
from eyas.conversations.records import Message
from eyas.providers.request import PromptMessage
from eyas.record import Record

# The version of a file that does not exist.
ABSENT = "absent"

# Why it cannot be undone: it was edited in other ways too, the call's end was not seen, or there is no copy.
Flaw: TypeAlias = Literal["changed", "unfinished", "not_kept"]
UndoState: TypeAlias = Literal["ready", "undone", "out_of_reach", "read_only"] | Flaw


class FileEdit(Struct, frozen=True, kw_only=True):
    """All of one turn's edits to one file. A version is a digest of the content, with the mode."""

    id: str
    conversation_id: str
    turn_id: str
    # Real, so with no link in it.
    path: str
    before: str
    after: str | None = None
    mode: int = 0
    # How many of the folders above it were made for it.
    new_folders: int = 0
    flaw: Flaw | None = None
    # The conversation's last seq when it was undone.
    undone_after: int | None = None
    created_at: str


class UndoFile(Record, frozen=True):
    path: str
    action: Literal["restore", "remove"]
    state: UndoState


def as_one(edits: Sequence[FileEdit]) -> FileEdit:
    """Edits of one file by several turns, the oldest first."""
    flaws: list[Flaw | None] = [edit.flaw for edit in edits]
    flaws += ["changed" for earlier, later in pairwise(edits) if earlier.after != later.before]
    return replace(edits[0], after=edits[-1].after, flaw=next(filter(None, flaws), None))


def with_undoing_told(
    prompt: list[PromptMessage], undone: Sequence[FileEdit], thread: list[Message]
) -> list[PromptMessage]:
    """On the first question since, where the note then stays. File names are an agent's words, never the user's."""
    turns = {message.id for message in thread} if undone else ()
    undone = [edit for edit in undone if edit.turn_id in turns]
    for seq in sorted({edit.undone_after or 0 for edit in undone}, reverse=True):
        files = [
            f"- {edit.path!r}: {'removed' if edit.before == ABSENT else 'restored'}"
            for edit in undone
            if edit.undone_after == seq
        ]
        heading = "[The user has undone your edits to these files. Read a file again before you rely on it.]"
        note = Text("\n".join([heading, *files]))
        if question := next((message for message in prompt if message.question_seq > seq), None):
            question.blocks.insert(0, note)
        else:
            prompt = [*speaking_last(prompt), PromptMessage("user", [note])]
    return prompt


def version_of(digest: str, status: os.stat_result | None) -> str:
    return f"{digest}:{status.st_mode & 0o777:o}" if status else digest
