"""Carries the winner's changes over one by one, each noted so that the turn's undo covers it."""

from collections.abc import Callable, Collection

import trio
from msgspec.structs import replace

from actors.context import Context
from actors.edit_log import EditLog
from actors.racing.trees import copies_of
from eyas.folders.reach import Reach
from eyas.racing import promotion
from eyas.racing.comparing import Copies
from eyas.racing.records import Race, RaceChange
from eyas.tools.tool import ToolError


async def promote(
    context: Context,
    reach: Reach,
    race: Race,
    asked: Collection[RaceChange],
    then: Callable[[tuple[RaceChange, ...]], None],
) -> None:
    """Those that a person `asked` for, or with none, all that need no person. `then` hears of each step."""
    assert race.winner is not None
    changes, copies = list(race.winner.changes), copies_of(context, race, race.winner.id)
    log = EditLog(context.store, race.conversation_id, race.id, reach)
    due = [index for index, one in enumerate(changes) if (one in asked if asked else one.state == "pending")]
    # Deletions first, since a file may take a folder's place.
    for index in sorted(due, key=lambda index: changes[index].kind != "deleted"):
        await trio.lowlevel.checkpoint()
        change = changes[index]
        with trio.CancelScope(shield=True):
            may_be_guarded = change.state == "guarded"
            changes[index] = await _apply(reach, log, copies[change.folder], change, race.id, may_be_guarded)
            then(tuple(changes))


async def _apply(
    reach: Reach, log: EditLog, copies: Copies, change: RaceChange, race_id: str, may_be_guarded: bool
) -> RaceChange:
    suffix = f".winner-{race_id[-6:]}"
    try:
        real = f"{copies.original}/{change.path}"
        if not may_be_guarded and await trio.to_thread.run_sync(reach.is_guarded, real):
            return replace(change, state="guarded")
        move = await trio.to_thread.run_sync(promotion.plan, reach, copies, change, suffix)
        if move.target:
            async with log.editing([move.target]):
                try:
                    await trio.to_thread.run_sync(promotion.carry_out, copies, change, move)
                except OSError as error:
                    raise ToolError(error.strerror) from None
    except (OSError, ToolError) as error:
        return replace(change, state="failed", cause=error.strerror if isinstance(error, OSError) else str(error))
    kept_as = change.path + suffix if move.is_conflict and change.kind != "deleted" else None
    return replace(change, state="conflict" if move.is_conflict else "applied", kept_as=kept_as, cause=None)
