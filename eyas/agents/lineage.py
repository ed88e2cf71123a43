"""Where a delegated conversation comes from, and what was settled for it when it began."""

from typing import Literal, TypeAlias

from eyas.providers.reasoning import Level
from eyas.record import Record
from eyas.teams.roster import Membership

ChildRole: TypeAlias = Literal["specialist", "sub", "member", "racer", "background"]
# They work in their parent's folders, so to undo its turn is to undo their edits too.
UNDONE_WITH_PARENT: tuple[ChildRole, ...] = ("specialist", "sub", "member")


class Lineage(Record, frozen=True, kw_only=True):
    role: ChildRole
    # The conversations above it, the topmost first, and the agents that they speak as.
    ancestors: tuple[str, ...]
    agents_above: tuple[str, ...]
    # The parent's turn, and the tool call in it, that started it.
    turn_id: str
    call_id: str | None
    # That call's among the turn's. Calls that run together start in any order.
    place: int = 0
    membership: Membership | None = None
    # Its first message, which a model wrote and no person.
    task_id: str = ""
    # A message of the parent's: the model is sent the thread up to there ahead of the child's own.
    history_id: str | None = None
    # Each stands in for the agent's own.
    prompt: str | None = None
    tools: tuple[str, ...] | None = None
    max_steps: int | None = None
    # The parent's level, which counts where neither the child nor its agent has one.
    effort: Level | None = None
