"""What a conversation and a turn carry of a background run."""

from typing import Literal, TypeAlias

from eyas.agents.projects import Folder
from eyas.record import Record

RunKind: TypeAlias = Literal["card", "stage", "routine", "assigned", "handoff"]
RunState: TypeAlias = Literal[
    "queued", "running", "waiting_approval", "retrying", "completed", "failed", "stopped", "skipped"
]

OPEN: tuple[RunState, ...] = ("queued", "running", "waiting_approval", "retrying")
# In place of a user's id, on a task that no person typed.
AUTHOR = "run"


class RunStatus(Record, frozen=True):
    id: str
    kind: RunKind
    agent_id: str
    state: RunState
    # Why it is tried again, or ended unfinished.
    code: str | None = None
    retry_at: str | None = None

    @property
    def is_open(self) -> bool:
        return self.state in OPEN


class Terms(Record, frozen=True, kw_only=True, omit_defaults=True):
    """They hold for the run's own turns, and leave the conversation as it is for everyone else."""

    run_id: str
    agent_id: str
    # The turn or the run with which the work began. All that follows from it shares one set of limits.
    origin_id: str
    # What a person typed to bring it about, for the gate.
    asked: tuple[str, ...] = ()
    max_steps: int | None = None
    # The rest is set where a model started it. How many runs came before it in a row:
    hops: int = 0
    ancestors: tuple[str, ...] = ()
    agents_above: tuple[str, ...] = ()
    tools: tuple[str, ...] | None = None
    folders: tuple[Folder, ...] | None = None
    solo: bool = False
    outward: bool = False
