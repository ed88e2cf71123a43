"""Each released step of the schema, on a database that has rows in it."""

import hashlib
from contextlib import closing

import pytest

from eyas.memory.notes import Scope
from eyas.store import conversations, migrations, notes
from eyas.store.connection import connect

RELEASED = ("cdc6b9064a0f",)
ROWS = """
    INSERT INTO users VALUES ('ada', 'Ada', 'ada', '', 'owner', 0, '[]', '2027'),
        ('bob', 'Bob', 'bob', '', 'user', 0, '[]', '2027');
    INSERT INTO projects (id, user_id, name, folders, created_at) VALUES ('shop', 'ada', 'Shop', '[]', '2027');
    INSERT INTO conversations
        (id, user_id, project_id, folders, title, archived, binding, picked, head_id, last_seq, created_at, updated_at)
    VALUES ('own', 'ada', NULL, '[]', 'Größe', 0, 'pinned', 0, 'question', 1, '2027', '2027-03'),
        ('card', 'ada', 'shop', '[{"path": "/code"}]', 'Card', 0, 'pinned', 0, NULL, 0, '2027', '2027-02'),
        ('his', 'bob', NULL, '[]', 'His', 0, 'pinned', 0, NULL, 0, '2027', '2027-01');
    INSERT INTO messages (id, conversation_id, seq, role, state, blocks, created_at)
    VALUES ('question', 'own', 1, 'user', 'done', '[{"type": "text", "text": "Hi"}]', '2027');
    INSERT INTO notes (id, user_id, pinned, author, created_at, updated_at, title, text)
    VALUES ('note', 'ada', 1, 'capture', '2027', '2027', 'Size', 'Size 42');
"""


def test_a_released_step_never_changes():
    """A database that has taken it would not take it again."""
    digests = tuple(hashlib.sha256(step.encode()).hexdigest()[:12] for step in migrations.MIGRATIONS)
    assert digests[: len(RELEASED)] == RELEASED


@pytest.mark.parametrize("version", range(1, len(migrations.MIGRATIONS)))
def test_an_earlier_database_keeps_its_rows_and_reads_as_a_new_one(tmp_path, monkeypatch, version):
    path = tmp_path / "eyas.db"
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "MIGRATIONS", migrations.MIGRATIONS[:version])
        migrations.migrate(path)
    with closing(connect(path, read_only=False)) as db:
        db.executescript(ROWS)
        before = {}
        for table in ("users", "projects", "conversations", "messages", "notes"):
            columns = ", ".join(column[1] for column in db.execute(f"PRAGMA table_info({table})"))
            sql = f"SELECT {columns} FROM {table} ORDER BY id"
            before[sql] = db.execute(sql).fetchall()

    migrations.migrate(path)

    assert path.with_name(f"eyas.version-{version}.db").exists()
    with closing(connect(path, read_only=True)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (len(migrations.MIGRATIONS),)
        assert {sql: db.execute(sql).fetchall() for sql in before} == before
        for user, seen in (("ada", ["own", "card"]), ("bob", ["his"])):
            listed = conversations.page(db, user, archived=False, search="", before=None, limit=9)
            assert [one.id for one in listed] == seen
        assert conversations.thread(db, "question")[0].blocks[0].text == "Hi"
        assert [note.text for note in notes.pinned(db, Scope("ada", None), 9)] == ["Size 42"]
