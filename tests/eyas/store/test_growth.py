"""What is read on every visit must not cost more as the years go by. The cost is counted in SQLite's own steps."""

from contextlib import closing

from eyas.conversations.activities import Activity
from eyas.conversations.records import Conversation
from eyas.gate.permissions import Approval, Ladder, Permissions
from eyas.memory.notes import NewNote, created
from eyas.record import timestamp
from eyas.store import activities, conversations, designs, migrations, notes, permissions, workspaces
from eyas.store.connection import connect

READS = {
    "the list": lambda db: conversations.page(db, "ada", archived=False, search="", before=None, limit=5),
    "a search": lambda db: conversations.page(db, "ada", archived=None, search="TITLE", before=None, limit=5),
    "a newcomer's list": lambda db: conversations.page(db, "new", archived=False, search="", before=None, limit=5),
    "a workspace's users": lambda db: workspaces.is_in_use(db, "c0001", "ada"),
    "designs": lambda db: designs.visible(db, "ada"),
    "activities": lambda db: activities.open_of(db, "ada", "2999-01-01"),
    "everyone's approvals": lambda db: permissions.approvals(db, None, None, None, 5),
    "a newcomer's approvals": lambda db: permissions.approvals(db, "new", None, None, 5),
    "a conversation's approvals": lambda db: permissions.approvals(db, "ada", "c0001", None, 5),
    "pinned notes": lambda db: notes.page(db, "ada", scope=None, is_pinned=True, search="", before=None, limit=5),
    "a project's notes": lambda db: notes.page(db, "ada", scope="p", is_pinned=None, search="", before=None, limit=5),
}


def add(db, numbers):
    """Only the first approval still waits."""
    approvals, now = {}, timestamp()
    for number in numbers:
        one, project = f"c{number:04}", "shop" if number % 2 else None
        times = {"created_at": now, "updated_at": now}
        conversations.insert(db, Conversation(id=one, user_id="ada", project_id=project, title="Title", **times))
        activities.put(db, Activity(one, one, "ada", "task", "", now[:10], now))
        notes.insert(db, created("ada", NewNote("Note")))
        call = dict.fromkeys(("turn_id", "tool", "fingerprint", "place", "reason"), "") | {"input": {}}
        times = {"created_at": now, "expires_at": timestamp(-1 if number else 600)}
        approvals[one] = Approval(id=one, conversation_id=one, user_id="ada", needs_admin=False, **call, **times)
    permissions.save(db, Permissions({}, {}, Ladder()), Permissions(approvals, {}, Ladder()))


def steps(db, read):
    taken = []
    db.set_progress_handler(lambda: taken.append(1), 1)
    read(db)
    db.set_progress_handler(None, 1)
    return len(taken)


def test_ten_times_the_rows_take_no_more_steps(tmp_path):
    migrations.migrate(tmp_path / "eyas.db")
    with closing(connect(tmp_path / "eyas.db", read_only=False)) as db:
        db.executescript("PRAGMA foreign_keys = OFF; BEGIN")
        db.execute("INSERT INTO projects (id, user_id, name, folders, created_at) VALUES ('shop', 'ada', '', '[]', '')")
        add(db, range(30))
        few = {name: steps(db, read) for name, read in READS.items()}
        add(db, range(30, 300))
        assert [name for name, read in READS.items() if steps(db, read) > few[name] * 1.2] == []
        assert [one.id for one in READS["the list"](db)] == ["c0299", "c0298", "c0297", "c0296", "c0295"]
        assert [one.id for one in READS["everyone's approvals"](db)] == ["c0000", "c0299", "c0298", "c0297", "c0296"]
