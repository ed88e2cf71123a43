"""A turn and all that it delegated, as a tree. It is worked out from the stored turns, and so is never out of step."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from eyas.agents.lineage import ChildRole
from eyas.conversations.outcome import Cost, Outcome, TurnError, TurnMeta
from eyas.conversations.records import Conversation
from eyas.record import Record

NodeStatus: TypeAlias = Literal["pending", "running", "completed", "failed", "cancelled", "paused"]

_STATUS: Mapping[Outcome, NodeStatus] = {"completed": "completed", "stopped": "cancelled", "waiting_approval": "paused"}


class PlanStep(Record, frozen=True):
    text: str
    status: str


class RunNode(Record, frozen=True, kw_only=True):
    conversation_id: str
    # Null at the root. A node comes after its parent.
    parent_id: str | None
    role: ChildRole | None
    call_id: str | None
    title: str
    agent_id: str | None
    provider: str | None
    model: str | None
    status: NodeStatus
    outcome: Outcome | None
    error: TurnError | None
    # The one that is running now.
    tool: str | None
    steps: int
    # Null where the provider reported none.
    tokens: int | None
    cost: Cost | None
    plan: list[PlanStep]


class RunTree(Record, frozen=True):
    nodes: list[RunNode]
    # Of the nodes whose cost is known.
    cost: Cost | None
    # A node has worked, and its cost is not known.
    cost_is_partial: bool
    # What is known to have been spent in all its turns, and below them. Null while one runs.
    conversation_usd: float | None = None


class TurnFacts(Struct, frozen=True):
    """One turn, without its text."""

    id: str
    state: Literal["queued", "running", "done"]
    meta: TurnMeta
    tool: str | None = None
    awaits_person: bool = False


def run_tree(root: Conversation, below: Sequence[Conversation], runs: Mapping[str, list[TurnFacts]]) -> RunTree:
    """`runs` are by conversation. Of the root's they are those that answer one message."""
    by_turn: dict[str, list[Conversation]] = {}
    for child in sorted(below, key=lambda one: one.lineage.place if one.lineage else 0):
        if child.lineage:
            by_turn.setdefault(child.lineage.turn_id, []).append(child)
    nodes: list[RunNode] = []

    def add(conversation: Conversation) -> None:
        if own := runs.get(conversation.id):
            nodes.append(node_of(conversation, own, is_root=conversation is root))
            for child in (child for run in own for child in by_turn.get(run.id, ())):
                add(child)

    add(root)
    # A race's own cost holds its racers' already.
    is_race = any(run.meta.binding == "race" for run in runs.get(root.id, ()))
    return RunTree(nodes, total_cost([node.cost for node in (nodes[:1] if is_race else nodes)]), lacks_a_cost(nodes))


def lacks_a_cost(nodes: Sequence[RunNode]) -> bool:
    return any(node.cost is None and node.steps > 0 for node in nodes)


def total_cost(costs: Sequence[Cost | None]) -> Cost | None:
    total = None
    for cost in filter(None, costs):
        total = cost.plus(total)
    return total


def node_of(conversation: Conversation, runs: Sequence[TurnFacts], *, is_root: bool = False) -> RunNode:
    last = next((run for run in runs if run.state != "done"), runs[-1])
    meta, lineage = last.meta, None if is_root else conversation.lineage
    used = [run.meta.usage for run in runs if run.meta.usage]
    plans = [notice["entries"] for run in runs for notice in run.meta.notices if notice["code"] == "cli_plan"]
    return RunNode(
        conversation_id=conversation.id,
        parent_id=None if is_root else conversation.parent_id,
        role=lineage.role if lineage else None,
        call_id=lineage.call_id if lineage else None,
        title=conversation.title,
        agent_id=conversation.agent_id,
        provider=meta.provider,
        model=meta.real_model or meta.model,
        status=_status(last),
        outcome=meta.outcome if last.state == "done" else None,
        error=meta.error,
        tool=last.tool,
        steps=sum(run.meta.steps for run in runs),
        tokens=sum(usage.prompt_tokens + usage.output_tokens for usage in used) if used else None,
        cost=total_cost([run.meta.cost for run in runs]),
        plan=[PlanStep(entry["text"], entry["status"]) for entry in (plans[-1] if plans else ())],
    )


def _status(run: TurnFacts) -> NodeStatus:
    if run.awaits_person:
        return "paused"
    if run.state != "done":
        return "pending" if run.state == "queued" else "running"
    if run.meta.card and run.meta.card.answer is None:
        return "paused"
    status = _STATUS.get(run.meta.outcome, "failed")
    # Its request was turned down or has lapsed, and nothing followed.
    return "cancelled" if status == "paused" else status
