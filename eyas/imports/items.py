"""What the reader's process is asked, what it finds, and what becomes of each find."""

import hashlib
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from eyas.conversations.records import Attachment, Message
from eyas.errors import Refusal
from eyas.record import Record

Reason: TypeAlias = Literal[
    "other_type",
    "left_out",
    "credentials",
    "link",
    "unreadable",
    "too_large",
    "encoding",
    "empty",
    "archive",
    "nested_archive",
    "encrypted",
    "not_an_export",
    "damaged",
    "broken_skill",
    "not_allowed",
    "busy",
]
Fate: TypeAlias = Literal["new", "updated", "present", "edited", "deleted", "skipped"]


class ImportEntry(Record, frozen=True):
    # Null where it was skipped before that was known.
    kind: Literal["note", "skill", "conversation"] | None
    name: str
    fate: Fate
    # The notes or messages that it adds.
    adds: int = 0
    reason: Reason | None = None
    # As an error's body: what is wrong with a skill.
    problem: dict[str, Any] | None = None


class Order(Struct, frozen=True):
    user_id: str
    project_id: str | None
    # A folder on the host, or else uploaded files: for each one's name, where it lies.
    folder: str | None
    uploads: dict[str, str]
    # The folders within `folder` that are not entered.
    closed: list[str]
    # Where attachments are unpacked. A preview unpacks none.
    stage: str | None
    # What was not worth uploading, and why.
    withheld: dict[str, Reason] = {}


class Skip(Exception):
    def __init__(self, reason: Reason, cause: Refusal | None = None) -> None:
        super().__init__(reason)
        self.reason, self.problem = reason, cause.body() if cause else None

    def entry(self, name: str) -> ImportEntry:
        return ImportEntry(None, name, "skipped", reason=self.reason, problem=self.problem)


class Part(Struct, frozen=True):
    id: str
    title: str
    text: str


class FoundNotes(Struct, frozen=True, tag=True):
    name: str
    # Stands for the file, where a later import can tell that it is the same one.
    origin: str | None
    parts: list[Part]


class FoundSkill(Struct, frozen=True, tag=True):
    name: str
    skill_id: str
    default_name: str
    content: bytes
    beside: dict[str, bytes]


class FoundThread(Struct, frozen=True, tag=True):
    id: str
    title: str
    archived: bool
    created_at: str
    updated_at: str
    head_id: str
    # Each after its parent.
    messages: list[Message]
    # Each lies on the stage, under its id.
    attachments: list[Attachment]


Found: TypeAlias = FoundNotes | FoundSkill | FoundThread


class Batch(Struct, frozen=True):
    found: list[Found]
    skipped: list[ImportEntry]
    # From 0 to 1.
    progress: float
    # The code of why the whole source is refused.
    refusal: str | None = None


def id_from(*facts: str | None) -> str:
    """The same thing gets the same id each time, which is how a second import knows it."""
    return hashlib.sha256("\0".join(fact or "" for fact in facts).encode()).hexdigest()[:25]
