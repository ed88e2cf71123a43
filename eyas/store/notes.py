"""Notes, their full-text index and their vectors."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec.structs import astuple

from eyas.memory import ranking
from eyas.memory.notes import Note, Scope
from eyas.memory.ranking import Match
from eyas.memory.terms import index_terms, query_terms
from eyas.store import compositions, settings
from eyas.store.rows import Table, to_json
from eyas.store.storage import Db

CANDIDATES = 40

_notes = Table("notes", Note)
_IN_SCOPE = "user_id = ? AND (project_id IS NULL OR project_id = ?) AND local_only <= ?"
_MATCHING = "SELECT rowid FROM note_terms WHERE note_terms MATCH"


def is_in_project(db: Db, user_id: str, project_id: str) -> bool:
    sql = "SELECT 1 FROM project_people WHERE project_id = ? AND user_id = ?"
    return db.execute(sql, (project_id, user_id)).fetchone() is not None


def insert(db: Db, note: Note) -> None:
    _notes.insert(db, note)
    _index(db, note)


def update(db: Db, old: Note, new: Note) -> None:
    changeable = ("project_id", "title", "text", "pinned", "local_only", "author", "conversation_id", "updated_at")
    _notes.update(db, new, changeable)
    if (old.project_id, old.title, old.text) != (new.project_id, new.title, new.text):
        _index(db, new)
        db.execute("UPDATE notes SET embedded = 0 WHERE id = ?", (new.id,))
        db.execute("DELETE FROM note_vectors WHERE note = (SELECT number FROM notes WHERE id = ?)", (new.id,))


def delete(db: Db, user_id: str, note_id: str) -> bool:
    return _delete(db, "id = ? AND user_id = ?", note_id, user_id)


def delete_project(db: Db, project_id: str) -> None:
    _delete(db, "project_id = ?", project_id)


def get(db: Db, user_id: str, note_id: str) -> Note | None:
    return _notes.first(db, "WHERE id = ? AND user_id = ?", (note_id, user_id))


def visible(db: Db, scope: Scope, ids: Sequence[str]) -> list[Note]:
    """In the order of `ids`."""
    clause = f"WHERE id = ? AND {_IN_SCOPE}"
    return [note for one in ids if (note := _notes.first(db, clause, (one, *astuple(scope))))]


def pinned(db: Db, scope: Scope, limit: int) -> list[Note]:
    clause = f"INDEXED BY pinned_notes WHERE pinned AND {_IN_SCOPE} ORDER BY updated_at DESC LIMIT ?"
    return _notes.select(db, clause, (*astuple(scope), limit))


def page(
    db: Db,
    user_id: str,
    *,
    scope: str | None,
    is_pinned: bool | None,
    search: str,
    before: tuple[str, str] | None,
    limit: int,
) -> list[Note]:
    """The last changed first. `scope` is `global` or a project's id; `before` is the last row's time and id."""
    clause = "WHERE user_id = ?"
    parameters: list[object] = [user_id]
    if scope:
        clause += " AND project_id IS ?"
        parameters.append(None if scope == "global" else scope)
    if is_pinned is not None:
        clause += " AND pinned" if is_pinned else " AND NOT pinned"
    if before:
        clause += " AND (updated_at, id) < (?, ?)"
        parameters += before
    if search:
        # The first finds half-typed words and punctuation, the second words in any order, case and form.
        # SQLite's own `lower` is quicker, but knows only ASCII.
        fold = "lower" if search.isascii() else "casefold"
        clause += f" AND (instr({fold}(title || ' ' || text), {fold}(?)) OR number IN ({_MATCHING} ?))"
        parameters += [search, _all_of(user_id, query_terms(search))]
    return _notes.select(db, f"{clause} ORDER BY updated_at DESC, id DESC LIMIT ?", [*parameters, limit])


def search(db: Db, scope: Scope, terms: Sequence[str], *, strict: bool) -> list[Note]:
    """The best first. FTS5's own ranking would visit every note that has a common word."""
    tag = _tag(scope.user_id)
    sql = f"SELECT value, (SELECT count(*) FROM ({_MATCHING} ?1 || value LIMIT ?2)) FROM json_each(?3)"
    counts = {term: count for term, count in db.execute(sql, (tag, ranking.COMMON, to_json(terms))) if count}
    if not counts:
        return []
    weights = {tag + term: weight for term, weight in ranking.rarest(counts).items()}
    numbers = _with_any(db, scope, weights)
    if len(weights) < len(counts):
        numbers |= _with_all(db, scope, sorted(counts, key=counts.__getitem__))
    tagged = {tag + term: term for term in counts}
    sql = f"""
        SELECT terms, {_notes.columns} FROM notes CROSS JOIN note_terms ON note_terms.rowid = number
        WHERE number IN (SELECT value FROM json_each(?))"""
    matches = []
    for indexed, *row in db.execute(sql, (to_json(numbers),)).fetchall():
        own = indexed.split()
        matches.append(Match(_notes.from_row(row), frozenset(tagged[t] for t in tagged.keys() & own), len(own)))
    return ranking.by_words(matches, counts, len(terms), strict=strict)


def has_any(db: Db, user_id: str) -> bool:
    return db.execute("SELECT 1 FROM notes WHERE user_id = ? LIMIT 1", (user_id,)).fetchone() is not None


def users_with_notes(db: Db) -> list[str]:
    sql = "SELECT id FROM users WHERE EXISTS (SELECT 1 FROM notes WHERE user_id = users.id)"
    return [user_id for (user_id,) in db.execute(sql)]


def counts(db: Db, user_id: str) -> tuple[int, int]:
    """How many notes a user has, and how many of them have no vector yet."""
    count = "SELECT count(*) FROM notes {} WHERE user_id = ?1"
    sql = f"SELECT ({count.format('')}), ({count.format('INDEXED BY unembedded_notes')} AND NOT embedded)"
    notes, unembedded = db.execute(sql, (user_id,)).fetchone()
    return notes, unembedded


def use_embedding_model(db: Db, source: str) -> None:
    """Another model's vectors mean nothing to this one."""
    if settings.get(db, "embedding_model", str) != source:
        db.execute("DELETE FROM note_vectors")
        db.execute("UPDATE notes SET embedded = 0 WHERE embedded")
        settings.put(db, "embedding_model", source)


def unembedded(db: Db, limit: int) -> list[Note]:
    return _notes.select(db, "INDEXED BY unembedded_notes WHERE NOT embedded ORDER BY number DESC LIMIT ?", (limit,))


def save_vectors(db: Db, vectors: Iterable[tuple[str, str, bytes]]) -> None:
    """Each with its note's id and time of change. That of a note which has changed since is dropped."""
    for note_id, updated_at, vector in vectors:
        current = "WHERE id = ? AND updated_at = ? AND NOT embedded"
        insert = f"INSERT INTO note_vectors (note, vector) SELECT number, ? FROM notes {current}"
        db.execute(insert, (vector, note_id, updated_at))
        db.execute(f"UPDATE notes SET embedded = 1 {current}", (note_id, updated_at))


def vectors_after(db: Db, seq: int) -> Iterator[list[tuple[int, str, str | None, bytes]]]:
    """In batches, each vector with its seq, user and project. A vector never changes: an edit brings a later one."""
    sql = """
        SELECT seq, user_id, project_id, vector FROM note_vectors CROSS JOIN notes ON number = note
        WHERE seq > ? ORDER BY seq"""
    rows = db.execute(sql, (seq,))
    while batch := list(islice(rows, 4096)):
        yield batch


def note_of_vector(db: Db, seq: int) -> str | None:
    row = db.execute("SELECT id FROM note_vectors JOIN notes ON number = note WHERE seq = ?", (seq,)).fetchone()
    return row[0] if row else None


def _delete(db: Db, condition: str, *parameters: str) -> bool:
    """Any recall of its user's may hold a copy, of this or of an earlier wording."""
    users = {user_id for (user_id,) in db.execute(f"SELECT user_id FROM notes WHERE {condition}", parameters)}
    db.execute(f"DELETE FROM notes WHERE {condition}", parameters)
    for user_id in users:
        compositions.withhold(db, "memory-recall", user_id=user_id)
    return bool(users)


def _with_any(db: Db, scope: Scope, weights: dict[str, float]) -> set[int]:
    sql = f"""
        SELECT number FROM (
            SELECT note_terms.rowid AS found, sum(value) AS score
            FROM json_each(?) CROSS JOIN note_terms ON note_terms MATCH key GROUP BY found
        ) CROSS JOIN notes ON number = found WHERE {_IN_SCOPE} ORDER BY score DESC, number DESC LIMIT ?"""
    return {number for (number,) in db.execute(sql, (to_json(weights), *astuple(scope), CANDIDATES))}


def _with_all(db: Db, scope: Scope, terms: list[str]) -> set[int]:
    """The newest notes with all of the first four terms, or failing that with fewer."""
    sql = f"""
        SELECT number FROM note_terms CROSS JOIN notes ON number = note_terms.rowid
        WHERE note_terms MATCH ? AND {_IN_SCOPE} ORDER BY note_terms.rowid DESC LIMIT ?"""
    for length in range(min(4, len(terms)), 0, -1):
        parameters = (_all_of(scope.user_id, terms[:length]), *astuple(scope), CANDIDATES // 2)
        if numbers := {number for (number,) in db.execute(sql, parameters)}:
            return numbers
    return set()


def _index(db: Db, note: Note) -> None:
    tag = _tag(note.user_id)
    terms = " ".join(tag + term for term in index_terms(f"{note.title}\n{note.text}"))
    (number,) = db.execute("SELECT number FROM notes WHERE id = ?", (note.id,)).fetchone()
    db.execute("INSERT OR REPLACE INTO note_terms (rowid, terms) VALUES (?, ?)", (number, terms))


def _all_of(user_id: str, terms: Sequence[str]) -> str:
    tag = _tag(user_id)
    return " AND ".join(tag + term for term in terms) or tag


def _tag(user_id: str) -> str:
    """It leads every indexed term, so that others' notes neither slow a search nor sway its weights."""
    return f"{zlib.crc32(user_id.encode()) & 0xFFFFF:05x}"
