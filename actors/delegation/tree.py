"""Reads the run tree and the tree of sub-conversations, with running turns as far as they have got."""

from typing import Literal

from msgspec.structs import replace

from actors.context import Context
from actors.live import LiveTurn
from eyas.agents.run_tree import RunNode, RunTree, TurnFacts, node_of, run_tree
from eyas.conversations.records import Conversation
from eyas.conversations.views import tool_rows
from eyas.store import children
from eyas.store import conversations as table
from eyas.store.storage import Db


async def of_turn(context: Context, root: Conversation, turn_id: str | None) -> RunTree:
    """Of that turn, or else of the running or the last one."""
    current = context.live.current(root.id)
    below, runs = await _read(context, root, turn_id or (current.id if current else root.head_id))
    usd = None if current else await context.store.read(lambda db: children.total_usd(db, root.id))
    return replace(run_tree(root, below, runs), conversation_usd=usd)


async def descendants(context: Context, root: Conversation) -> list[RunNode]:
    """Of all its turns, the oldest first."""
    below, runs = await _read(context, root, None)
    return [node_of(child, runs[child.id]) for child in below if runs[child.id]]


async def _read(
    context: Context, root: Conversation, turn_id: str | None
) -> tuple[list[Conversation], dict[str, list[TurnFacts]]]:
    def job(db: Db) -> tuple[list[Conversation], dict[str, list[TurnFacts]]]:
        own = children.runs_up_to(db, root.id, turn_id)
        below = table.descendants(db, root.id, [run.id for run in own] if turn_id else None)
        return below, {child.id: children.runs(db, child.id) for child in below} | {root.id: own}

    below, runs = await context.store.read(job)
    return below, {one: [_as_now(context, one, run) for run in stored] for one, stored in runs.items()}


def _as_now(context: Context, conversation_id: str, run: TurnFacts) -> TurnFacts:
    turn = next((turn for turn in context.live.of(conversation_id) if turn.id == run.id), None)
    if turn is None or turn.draft.settled:
        is_parked = run.meta.outcome == "waiting_approval" or conversation_id in context.live.children
        return replace(run, awaits_person=is_parked and context.permissions.value.awaits(run.id))
    state: Literal["queued", "running"] = "running" if turn.draft.started and not _stands_in_line(turn) else "queued"
    running = [row.name for row in tool_rows(turn.draft.closed_blocks, ended=False) if row.status == "running"]
    return TurnFacts(run.id, state, turn.draft.meta, running[-1] if running else None, turn.awaits_person)


def _stands_in_line(turn: LiveTurn) -> bool:
    return turn.draft.is_empty and (turn.draft.progress or {}).get("code") in ("provider_busy", "budget_waiting")
