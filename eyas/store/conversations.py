"""Conversations, their messages and their attachments."""

from eyas.conversations.compaction import Compaction
from eyas.conversations.records import Attachment, Conversation, Message
from eyas.errors import not_found
from eyas.store.rows import Table, casefolded, to_json
from eyas.store.storage import Db

_conversations = Table(
    "conversations",
    Conversation,
    json=("folders", "source_ids", "design_ids", "lineage", "assignees", "tags", "skills", "open_card", "fill", "run"),
)
_messages = Table("messages", Message, json=("blocks", "request", "meta"))
_attachments = Table("attachments", Attachment)
_compactions = Table("compactions", Compaction)

_CHANGEABLE = [name for name in Conversation.__struct_fields__ if name not in ("id", "user_id", "created_at")]

insert = _conversations.insert
select = _conversations.select
insert_attachment = _attachments.insert


def update(db: Db, conversation: Conversation, *new_messages: Message, stored: Conversation | None = None) -> None:
    """Given what is `stored`, only the changes are written: each column that is set costs a page of its indexes."""
    if names := [name for name in _CHANGEABLE if not stored or getattr(stored, name) != getattr(conversation, name)]:
        _conversations.update(db, conversation, names)
    for message in new_messages:
        _messages.insert(db, message)


def descendants(db: Db, conversation_id: str, of_turns: list[str] | None = None) -> list[Conversation]:
    """The oldest first."""
    clause = """
        WHERE id IN (WITH RECURSIVE below (id) AS (
            SELECT id FROM conversations WHERE parent_id = ?1
            AND (?2 IS NULL OR json_extract(lineage, '$.turnId') IN (SELECT value FROM json_each(?2)))
            UNION ALL SELECT conversations.id FROM conversations JOIN below ON parent_id = below.id
        ) SELECT id FROM below) ORDER BY created_at, id"""
    return _conversations.select(db, clause, (conversation_id, None if of_turns is None else to_json(of_turns)))


def delete(db: Db, conversation_id: str) -> list[str]:
    """Returns the ids of those below it, which go too."""
    below = [child.id for child in descendants(db, conversation_id)]
    db.execute("DELETE FROM conversations WHERE id = ?", (conversation_id,))
    db.executemany("DELETE FROM approvals WHERE conversation_id = ?", [(one,) for one in (conversation_id, *below)])
    return below


def get(db: Db, conversation_id: str) -> Conversation | None:
    return _conversations.first(db, "WHERE id = ?", (conversation_id,))


def visible_to(user_id: str, table: str = "conversations") -> tuple[str, list[object]]:
    """The condition, with its parameters, under which a user may see a row: `Projects.people` in SQL."""
    # As the index `conversations_by_audience` has it. The plus drops the column's affinity, which the index lacks.
    theirs = "SELECT ? UNION ALL SELECT +project_id FROM project_people WHERE project_people.user_id = ?"
    return f"coalesce({table}.project_id, {table}.user_id) IN ({theirs})", [user_id] * 2


def seen_by(db: Db, user_id: str, conversation_id: str) -> Conversation | None:
    visible, parameters = visible_to(user_id)
    return _conversations.first(db, f"WHERE {visible} AND id = ?", [*parameters, conversation_id])


def require_seen(db: Db, user_id: str, conversation_id: str) -> Conversation:
    """One that the user may not see is, to them, no conversation at all."""
    if (conversation := seen_by(db, user_id, conversation_id)) is None:
        raise not_found("conversation")
    return conversation


def in_project(db: Db, project_id: str) -> list[str]:
    return [one for (one,) in db.execute("SELECT id FROM conversations WHERE project_id = ?", (project_id,))]


def with_memory_calls(db: Db, conversation_id: str) -> list[Message]:
    return _messages.select(
        db, """WHERE conversation_id = ? AND blocks GLOB '*"name":"memory_*' """, (conversation_id,)
    )


def rewrite(db: Db, message: Message) -> None:
    _messages.update(db, message, ("blocks",))


def page(
    db: Db,
    user_id: str,
    *,
    archived: bool | None,
    search: str,
    among: str | None = None,
    before: tuple[str, str] | None,
    limit: int,
) -> list[Conversation]:
    """The most recent first. `before` is the last row's time and id.

    `archived=None` lists all there is, sub-conversations too. `search` is a part of the title, and `among` a JSON array
    of ids: given both, either will do.
    """
    visible, parameters = visible_to(user_id)
    clause = f"INDEXED BY conversations_by_audience WHERE {visible}"
    if archived is None:
        clause += " AND archived IN (0, 1)"  # So that the index gives the order.
    else:
        clause += " AND archived = ? AND parent_id IS NULL"
        parameters.append(archived)
    if before:
        clause += " AND (updated_at, id) < (?, ?)"
        parameters += before
    if search or among:
        clause += f" AND (+id IN (SELECT value FROM json_each(?)) OR ? != '' AND instr({casefolded('title')}, ?))"
        parameters += [among, search, search.casefold()]
    return _conversations.select(db, f"{clause} ORDER BY updated_at DESC, id DESC LIMIT ?", [*parameters, limit])


def save_reply(db: Db, reply: Message) -> None:
    """An ended reply is final, so a save that was overtaken changes nothing."""
    _messages.update(db, reply, ("state", "blocks", "meta"), "state != 'done'")
    if card := reply.open_card:
        db.execute("UPDATE conversations SET open_card = ? WHERE id = ?", (to_json(card), reply.conversation_id))


def save_answer(db: Db, answered: Message) -> None:
    """The answer to its card is the one thing that an ended reply still takes."""
    _messages.update(db, answered, ("meta",))
    db.execute("UPDATE conversations SET open_card = NULL WHERE id = ?", (answered.conversation_id,))


def message(db: Db, conversation_id: str, message_id: str | None) -> Message | None:
    return _messages.first(db, "WHERE id = ? AND conversation_id = ?", (message_id, conversation_id))


def replies_to(db: Db, question: Message) -> list[Message]:
    clause = "WHERE conversation_id = ? AND parent_id = ? AND role = 'assistant'"
    return _messages.select(db, clause, (question.conversation_id, question.id))


def thread(db: Db, last_id: str | None, limit: int = -1) -> list[Message]:
    """A message with its ancestors, the oldest first."""
    ancestors = """
        WITH RECURSIVE line (row, parent) AS (
            SELECT rowid, parent_id FROM messages WHERE id = ?
            UNION ALL SELECT messages.rowid, parent_id FROM messages JOIN line ON id = parent LIMIT ?
        ) SELECT row FROM line"""
    messages = _messages.select(db, f"WHERE rowid IN ({ancestors})", (last_id, limit))
    return sorted(messages, key=lambda message: message.seq)


def all_messages(db: Db, conversation_id: str) -> list[Message]:
    return _messages.select(db, "WHERE conversation_id = ? ORDER BY seq", (conversation_id,))


def move(db: Db, waiting: list[Message]) -> None:
    for one in waiting:
        _messages.update(db, one, ("parent_id", "seq", "request"))


def unfinished(db: Db, conversation_id: str) -> list[Message]:
    clause = "INDEXED BY unfinished_messages WHERE conversation_id = ? AND state != 'done' ORDER BY seq"
    return _messages.select(db, clause, (conversation_id,))


def is_passed(db: Db, reply: Message) -> bool:
    """A later turn has begun. So this one has had its turn, even if a full disk has left it reading `queued`."""
    sql = "SELECT 1 FROM messages WHERE conversation_id = ? AND seq > ? AND role = 'assistant' AND state != 'queued'"
    return db.execute(sql, (reply.conversation_id, reply.seq)).fetchone() is not None


def with_unfinished_turns(db: Db) -> list[str]:
    sql = "SELECT DISTINCT conversation_id FROM messages INDEXED BY unfinished_messages WHERE state != 'done'"
    return [conversation_id for (conversation_id,) in db.execute(sql)]


def compaction(db: Db, conversation_id: str) -> Compaction | None:
    return _compactions.first(db, "WHERE conversation_id = ?", (conversation_id,))


def compaction_of(db: Db, conversation_id: str, messages: list[Message]) -> Compaction | None:
    """A digest stands for the ancestors of one question, so it holds only on a branch that has that question."""
    found = compaction(db, conversation_id)
    return found if found and any(one.seq == found.from_seq for one in messages) else None


def delete_compaction(db: Db, conversation_id: str) -> None:
    db.execute("DELETE FROM compactions WHERE conversation_id = ?", (conversation_id,))


def save_compaction(db: Db, latest: Compaction) -> None:
    delete_compaction(db, latest.conversation_id)
    if get(db, latest.conversation_id):
        _compactions.insert(db, latest)


def attachment(db: Db, conversation_id: str, attachment_id: str) -> Attachment | None:
    return _attachments.first(db, "WHERE id = ? AND conversation_id = ?", (attachment_id, conversation_id))


def attachments_of(db: Db, conversation_id: str) -> list[Attachment]:
    return _attachments.select(db, "WHERE conversation_id = ? ORDER BY created_at DESC, id DESC", (conversation_id,))
