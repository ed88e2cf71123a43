"""The JSON lines between the daemon and the embedding model's process."""

from typing import TypeAlias

import msgspec
from msgspec import Struct

from eyas.memory.notes import Scope
from eyas.providers.embedded.reports import Failed, Progress


class Query(Struct, frozen=True, tag=True):
    scope: Scope
    text: str


class CatchUp(Struct, frozen=True, tag=True):
    """Embed the next few notes that have no vector."""


class Ready(Struct, frozen=True, tag=True):
    pass


class Nearest(Struct, frozen=True, tag=True):
    # Only those that are close enough, the closest first.
    note_ids: list[str]


class Vectors(Struct, frozen=True, tag=True):
    # Each with its note's id and time of change. None are left when it is empty.
    vectors: list[tuple[str, str, bytes]]


Request: TypeAlias = Query | CatchUp
Answer: TypeAlias = Progress | Failed | Ready | Nearest | Vectors

decode_request = msgspec.json.Decoder(Request).decode
decode_answer = msgspec.json.Decoder(Answer).decode
