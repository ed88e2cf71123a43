"""What the daemon knows of its search sources. It imports none of their code, so an idle daemon holds none."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import trio

from actors.shared import Shared
from eyas.sources.records import Source

if TYPE_CHECKING:
    from actors.sources.indexing import IndexPass

INDEXED_AT_ONCE = 4


@dataclass(slots=True)
class Sources:
    registered: Shared[Mapping[str, Source]] = field(default_factory=lambda: Shared("sources"))
    indexers: trio.Semaphore = field(default_factory=lambda: trio.Semaphore(INDEXED_AT_ONCE))
    # By source, the running or the last one.
    passes: "dict[str, IndexPass]" = field(default_factory=dict)
