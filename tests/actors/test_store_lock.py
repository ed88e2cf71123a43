import sqlite3
from contextlib import closing

import trio

from actors.runtime import ChildSpec, running
from actors.store import Store, open_store_client
from eyas.store import connection, migrations, settings


async def test_a_write_outlasts_ten_seconds_of_another_programs_lock(tmp_path, mock_clock, monkeypatch):
    class Locked(Store):
        """Each try takes a second."""

        async def handle(self, message):
            await super().handle(message)
            mock_clock.jump(1)
            if trio.current_time() == 10:
                other.execute("ROLLBACK")

    monkeypatch.setattr(connection, "BUSY_TIMEOUT", 0)
    migrations.migrate(path := tmp_path / "eyas.db")
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        async with open_store_client(path) as client, running(ChildSpec(client.address, lambda: Locked(path))):
            other.execute("BEGIN IMMEDIATE")
            await client.write(lambda db: settings.put(db, "kept", 1))
        assert trio.current_time() > 10 and ("kept",) in other.execute("SELECT key FROM settings")
