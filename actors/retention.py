"""The janitor's sweep of what has expired, in batches so small that no turn waits behind one."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import trio

from actors import conversation_requests, conversations
from actors.context import Context
from actors.conversation import Conversation
from actors.runtime import ActorError
from eyas.config import Retention
from eyas.conversations.announcements import RoutinesChanged
from eyas.errors import Refusal
from eyas.home import Home
from eyas.record import timestamp
from eyas.store import retention, runs
from eyas.store.storage import Storage

BETWEEN_BATCHES = 0.02


async def sweep(store: Storage, home: Home, settings: Retention) -> None:
    """Raises StoreUnavailable."""
    if settings.database_copy_days:
        await trio.to_thread.run_sync(_delete_old_copies, home.database, settings.database_copy_days)
    for expiry in retention.EXPIRING:
        cutoff, after = expiry.cutoff(settings), 0
        while cutoff and (
            rows := await store.read(partial(retention.expired, expiry=expiry, cutoff=cutoff, after=after))
        ):
            await store.write(partial(retention.delete, expiry=expiry, cutoff=cutoff, rows=rows))
            after = rows[-1]
            await trio.sleep(BETWEEN_BATCHES)


async def sweep_routines(context: Context) -> None:
    """Each is deleted as a person would delete it, so that its files and children go too."""
    if not (days := context.config.retention.routine_days):
        return
    cutoff = timestamp(-days * 86_400)

    async def delete(actor: Conversation) -> None:
        # Someone may have come to it since it was found.
        if await context.store.read(lambda db: runs.expired_conversations(db, cutoff, actor.id)):
            await conversation_requests.delete(actor)

    for one, project_id, creator_id in await context.store.read(lambda db: runs.expired_conversations(db, cutoff)):
        project = context.projects.value.all.get(project_id or "")
        with suppress(Refusal, ActorError):  # It is gone, or the next sweep will do.
            await conversations.ask(context, project.user_id if project else creator_id, one, delete)
            context.hub.publish(creator_id, RoutinesChanged())
        await trio.sleep(BETWEEN_BATCHES)


def _delete_old_copies(database: Path, days: int) -> None:
    """Those made before migrations. The newest stays, as the way back from the last upgrade."""
    copies = sorted((copy.stat().st_mtime, copy) for copy in database.parent.glob(f"{database.stem}.version-*.db"))
    for made_at, copy in copies[:-1]:
        if made_at < time.time() - days * 86_400:
            copy.unlink(missing_ok=True)
