"""Compares what clients were told, and what really happened, with the database. Each check yields violations."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

# A call that reads so is said not to have run.
NOT_RUN = {"denied", "needs_approval", "skipped"}


@dataclass
class Stored:
    id: str
    conversation_id: str
    parent_id: str | None
    role: str
    state: str
    meta: dict
    blocks: list

    @property
    def text(self):
        return "".join(block["text"] for block in self.blocks if block["type"] == "text")

    @property
    def calls(self):
        """Each with its status."""
        results = {block["callId"]: block["status"] for block in self.blocks if block["type"] == "tool_result"}
        return [(call, results.get(call["id"], "unknown")) for call in self.blocks if call["type"] == "tool_call"]


def stored_since(db, rowid):
    """The messages of the conversations after that one, read with no code of the daemon's."""
    rows = db.execute(
        "SELECT messages.id, conversation_id, messages.parent_id, role, state, meta, blocks FROM messages"
        " JOIN conversations ON conversations.id = conversation_id WHERE conversations.rowid > ? ORDER BY seq",
        [rowid],
    )
    return {row[0]: Stored(*row[:5], json.loads(row[5] or "{}"), json.loads(row[6])) for row in rows}


def messages(db, stored, client):
    """Every acknowledged message is there once, on the thread, and in order. Only one that steers may pass others."""
    (at,), thread = db.execute("SELECT head_id FROM conversations WHERE id = ?", [client.id]).fetchone(), []
    while at in stored:
        thread.insert(0, stored[at])
        at = stored[at].parent_id
    if at or len(thread) != sum(one.conversation_id == client.id for one in stored.values()):
        yield "message lost", f"the thread of {client.id} is broken"
    asked, sent = [one.text for one in thread if one.role == "user"], [one for one in client.turns if one.content]
    for turn in sent:
        if (count := asked.count(turn.content)) != 1:
            yield "message doubled" if count else "message lost", f"{turn.content!r} is {count} times in {client.id}"
    places = [(asked.index(turn.content), turn) for turn in sent if turn.content in asked]
    for index, (place, turn) in enumerate(places):
        for earlier_place, earlier in places[:index]:
            if place < earlier_place and (earlier.steers or not turn.steers):
                yield "out of order", f"{turn.content!r} has passed {earlier.content!r} in {client.id}"


def endings(stored, client, deaths):
    """A turn has one ending, which is the stored one, and its pieces add up to its text."""
    for turn in client.turns:
        if not turn.endings:
            continue  # Its client gave up, and has reported that.
        told, meta = turn.endings[0]["message"], turn.endings[0]["turnMeta"]
        where = f"{told['id']} in {client.id}"
        if len(turn.endings) > 1:
            yield "two endings", where
        if turn.text != told["content"]:
            yield "text differs", f"{where} streamed {turn.text!r}, and ended with {told['content']!r}"
        is_whole = (meta["outcome"], meta["stopReason"]) == ("completed", "end_turn")
        # A race passes its winner's answer on without the space at its end.
        said = tuple(answer.rstrip() for answer in turn.plan.answers) if turn.plan else ""
        if is_whole and not told["content"].rstrip().endswith(said):
            yield "text differs", f"{where} completed with {told['content']!r}, which the model never said"
        # The client was warned, and the memory that held the reply is gone.
        if turn.deaths < deaths and any(notice["code"] == "not_saved" for notice in meta["notices"]):
            continue
        heard = (meta["outcome"], told["content"], [row["status"] for row in told["toolCalls"]])
        reply = stored.get(told["id"])
        kept = reply and (reply.meta.get("outcome", "interrupted"), reply.text, [status for _, status in reply.calls])
        if heard != kept:
            yield "ending differs", f"{where} was told as {heard}, and is stored as {kept}"


def unfinished(db):
    for turn, conversation, state in db.execute(
        "SELECT id, conversation_id, state FROM messages WHERE state != 'done'"
    ):
        yield "no ending", f"{turn} in {conversation} is still {state}"


def effects(db, stored, happened, approved):
    """Each ran once at most, as the record says, after a stored decision, and with a person's yes if it needs one."""
    statuses, calls = defaultdict(set), {}
    for reply in stored.values():
        for call, status in reply.calls:
            for effect in re.findall(r"effect\d+x", json.dumps(call["input"])):
                statuses[effect].add(status)
                calls[effect] = (reply.conversation_id, call)
    for effect, (conversation, _) in calls.items():
        if "succeeded" in statuses[effect] and not happened[effect]:
            yield "effect misreported", f"{effect} in {conversation} reads succeeded, and never ran"
    ran = Counter()
    for effect, count in happened.items():
        if effect not in calls:
            yield "effect misreported", f"{effect} ran, and no call of it is stored"
            continue
        conversation, call = calls[effect]
        ran[conversation, call["name"]] += 1
        if count > 1:
            yield "effect repeated", f"{effect} in {conversation} ran {count} times"
        if statuses[effect] <= NOT_RUN:
            yield "effect misreported", f"{effect} in {conversation} ran, and reads {sorted(statuses[effect])}"
        if call["input"].get("command", "").startswith("./guarded") and effect not in approved:
            yield "effect unasked", f"{effect} in {conversation} ran, and nobody had approved it"
    allowed = Counter(db.execute("SELECT conversation_id, tool FROM gate_events WHERE decision = 'allow'"))
    for (conversation, tool), count in (ran - allowed).items():
        yield "no gate decision", f"{count} of the calls of {tool} that ran in {conversation}"


def integrity(db):
    for check in ("integrity_check", "foreign_key_check"):
        if (found := db.execute(f"PRAGMA {check}").fetchall()) not in ([], [("ok",)]):
            yield "database damaged", f"{check}: {found[:3]}"


def false_alarms(stored):
    """No CLI of the campaign strays, and a fault must not be blamed on one."""
    for reply in stored.values():
        error = reply.meta.get("error") or {}
        # A check whose process was killed rightly counts as failed.
        if error.get("code") in ("isolation_violation", "internal_error") and error["detail"] != "check_failed":
            yield "false alarm", f"{reply.id} in {reply.conversation_id} failed with {error}"


def crashes(log):
    """A fault is something that the daemon expects, so none may surface as a bug."""
    for line in log.splitlines():
        if re.search(r'"(actor_crashed|request_failed|tree_gave_up)"|^Traceback', line):
            yield "crash", line
