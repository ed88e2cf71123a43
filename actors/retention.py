"""The janitor's sweep of what has expired, in batches so small that no turn waits behind one."""

import time
from functools import partial
from pathlib import Path

import trio

from eyas.config import Retention
from eyas.home import Home
from eyas.store import retention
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


def _delete_old_copies(database: Path, days: int) -> None:
    """Those made before migrations. The newest stays, as the way back from the last upgrade."""
    copies = sorted((copy.stat().st_mtime, copy) for copy in database.parent.glob(f"{database.stem}.version-*.db"))
    for made_at, copy in copies[:-1]:
        if made_at < time.time() - days * 86_400:
            copy.unlink(missing_ok=True)
