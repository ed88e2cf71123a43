"""An installation after a year of use. It is written once for each schema, and copied for each run."""

import hashlib
import shutil
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from eyas.conversations.activities import Activity
from eyas.conversations.blocks import Text, ToolCall, ToolResult
from eyas.conversations.chronicle import HistoryEntry
from eyas.conversations.records import TurnRequest
from eyas.gate.gate import GateEvent
from eyas.gate.permissions import APPROVAL_LIFETIME, Approval, Ladder, Permissions
from eyas.memory.notes import NewNote, created
from eyas.privacy.audit import AuditEntry
from eyas.record import timestamp
from eyas.store import activities, books, chronicle, compositions, message_index, notes, permissions, runs
from eyas.store import conversations as table
from eyas.store.migrations import MIGRATIONS
from eyas.unattended.runs import Run
from tests.bench import search
from tests.bench.board import STAGES
from tests.bench.recall import Writer
from tests.expiring import call_record
from tests.fakes.provider import FakeProvider
from tests.harness import ROOT, Daemon
from tests.histories import write_history

CACHE = ROOT / ".cache" / "wide"
# For each conversation.
MESSAGES, NOTES = 25, 2.5
PROJECTS, DAY = 20, 86_400


def copy_to(folder, conversations):
    """Its rows age, so a copy serves for a week."""
    made_of = f"{MIGRATIONS} {Path(__file__).read_text()} {datetime.now(UTC):%G %V}"
    cached = CACHE / f"{conversations}-{hashlib.sha256(made_of.encode()).hexdigest()[:12]}"
    if cached.exists():
        shutil.copytree(cached, folder / "home")
        return
    print(f"  writing an install of {conversations:,} conversations", flush=True)
    _write(folder, conversations)
    for old in CACHE.glob(f"{conversations}-*"):
        shutil.rmtree(old)
    shutil.copytree(folder / "home", cached.with_suffix(".unfinished")).rename(cached)


def _write(folder, count):
    with Daemon(folder) as daemon, FakeProvider() as provider:
        (api := daemon.api).use(provider)
        daemon.add_user("mia", "user").close()
        projects = [api.ok("POST", "/projects", {"name": f"Project {n}"})["id"] for n in range(PROJECTS)]
        api.ok("POST", "/memory/notes", {"text": Writer().text(150), "pinned": True})
        api.turn(sample := api.new_conversation())
        workspaces = Path(api.conversation(sample)["workingDirectories"][0]["path"]).parent
    with daemon.database() as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -1000000; BEGIN")
        year = Year(db, sample, projects)
        for number in range(count):
            (workspaces / year.add(number, age=360 * DAY * (1 - number / count))).mkdir()
        permissions.save(db, Permissions({}, {}, Ladder()), Permissions(year.approvals, {}, Ladder()))
        for number in range(int(count * NOTES)):
            year.add_note(number)
        while message_index.index_some(db):
            pass
        db.execute("COMMIT")
        db.execute("PRAGMA journal_mode = WAL")


class Year:
    """Most of it is the owner's. Two fifths are in projects, and half of those in the first."""

    def __init__(self, db, sample_id, projects):
        self.db, self.projects, self.writer, self.approvals = db, projects, Writer(), {}
        self.sample = table.get(db, sample_id)
        self.meta = table.message(db, sample_id, self.sample.head_id).meta
        self.composition = compositions.find(db, sample_id, None, or_latest=True)
        self.owner = self.sample.user_id
        (self.mia,) = db.execute("SELECT id FROM users WHERE username = 'mia'").fetchone()
        self.threads = [list(search.texts(self.writer, in_chinese=n % 10 == 0)) for n in range(1000)]

    def add(self, number, age):
        chance, at = self.writer.random, timestamp(-age)
        project = chance.choice([self.projects[0], chance.choice(self.projects), None, None, None])
        conversation = replace(
            self.sample,
            id=f"c{number:05}",
            user_id=self.mia if project is None and chance.random() < 0.1 else self.owner,
            project_id=project,
            title=self.writer.text(5),
            archived=chance.random() < 0.15,
            stage_id=chance.choice(STAGES) if age < 60 * DAY else "done",
            position=f"e{number:013x}",
            tags=tuple(chance.sample(self.writer.words[20:60], chance.randrange(3))),
            due_date=timestamp(10 * DAY - age)[:10] if number % 10 == 0 else None,
            head_id=None,
            last_seq=0,
            created_at=at,
            updated_at=at,
        )
        table.insert(self.db, conversation)
        texts = chance.choice(self.threads)[: MESSAGES + (1 if number % 2 else -1)]
        texts[3::8] = [self._with_tool(text) for text in texts[3::8]]
        replies = write_history(self.db, conversation, texts, self.meta)[1::2]
        self._traces(conversation, replies, age)
        self._work(conversation, replies[-1], number, age)
        return conversation.id

    def add_note(self, number):
        new = NewNote(self.writer.text(self.writer.random.randint(8, 70)), self.writer.text(4))
        project = (None, None, *self.projects[:2])[number % 4]
        notes.insert(self.db, created(self.owner, replace(new, project_id=project)))

    def _with_tool(self, text):
        call = ToolCall("call_1", "read_file", {"path": "notes.md"})
        return call, ToolResult(call.id, call.name, "succeeded", text * 2, 3), Text(text)

    def _traces(self, conversation, replies, age):
        """Each for a day longer than it is kept, so that a sweep has a day's work."""
        at, whose = conversation.created_at, (conversation.user_id, conversation.id)
        ids = [f"{int(datetime.fromisoformat(at).timestamp() * 1000):011x}{n:014x}" for n in range(3)]
        entries = [GateEvent(one, at, *whose, "run_command", "allow", "standing_rule") for one in ids]
        entries.append(AuditEntry(ids[0], at, "privacy.masked", *whose, "vllm", "fake-small", {"email": 1}))
        if age < 91 * DAY:
            sizes = {"input_tokens": 4000, "output_tokens": 300, "first_token_ms": 400, "usd": 0.01}
            call = call_record(at=at, day=at[:10], user_id=whose[0], conversation_id=whose[1], **sizes)
            entries += [replace(call, turn_id=turn) for turn in replies for _ in range(3)]
        books.insert(self.db, entries)
        for turn in replies if age < 8 * DAY else ():
            made = replace(self.composition, conversation_id=whose[1], user_id=whose[0], turn_id=turn, at=at)
            compositions.save(self.db, made)

    def _work(self, conversation, turn_id, number, age):
        at, user, one = conversation.created_at, conversation.user_id, conversation.id
        chronicle.add(self.db, [HistoryEntry(f"h{number}", one, user, at, "change", "", "priority", "low", "normal")])
        if number % 5 == 0:
            done_at = at if age > 20 * DAY else None
            activities.put(self.db, Activity(f"a{number}", one, user, "task", conversation.title, at[:10], done_at))
            known = {"conversation_id": one, "user_id": user, "turn_id": turn_id, "created_at": at, "ended_at": at}
            run = Run(
                id=one, kind="card", origin_id=one, task="Go on.", request=TurnRequest(), state="completed", **known
            )
            runs.add(self.db, run)
        for step in range(2 if age < 94 * DAY else 0):
            status = self.writer.random.choice(["approved", "approved", "rejected", "pending"])
            self.approvals[f"{one}-{step}"] = Approval(
                id=f"{one}-{step}",
                conversation_id=one,
                user_id=user,
                turn_id=turn_id,
                tool="run_command",
                input={"command": "make deploy"},
                fingerprint=str(step),
                place="",
                reason="network",
                needs_admin=False,
                status=status,
                used_at=at if status == "approved" else None,
                created_at=at,
                expires_at=timestamp(APPROVAL_LIFETIME - age),
            )
