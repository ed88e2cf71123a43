import threading

from actors.store import open_store_client
from eyas.store import glance, migrations, settings
from eyas.store.connection import connect

LONG = "WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up LIMIT 5000) SELECT max(n) FROM up"


async def test_a_glance_that_takes_too_long_goes_to_a_thread_and_the_next_sees_what_is_new(tmp_path, monkeypatch):
    migrations.migrate(path := tmp_path / "eyas.db")

    def job(db):
        rows = db.execute("SELECT count(*) FROM settings").fetchone()[0]
        return rows, db.execute(LONG).fetchone()[0], threading.current_thread() is threading.main_thread()

    async with open_store_client(path) as store:
        monkeypatch.setattr(glance, "PATIENCE", -1)
        before, counted, on_the_loop = await store.glance(job)
        assert (counted, on_the_loop) == (5000, False)
        settings.put(writer := connect(path, read_only=False), "new", 1)
        settings.put(writer, "long", "x" * glance.LONGEST_VALUE)
        writer.close()
        monkeypatch.setattr(glance, "PATIENCE", 60)
        assert await store.glance(job) == (before + 2, 5000, True)

        def long_value(db):
            return len(db.execute("SELECT * FROM settings WHERE key = 'long'").fetchone()[1]), job(db)[2]

        assert await store.glance(long_value) == (glance.LONGEST_VALUE + 2, False)
