"""Search by words, against SQLite."""

import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eyas.memory.notes import NewNote, NotePatch, Scope, created, edited
from eyas.memory.ranking import COMMON
from eyas.memory.terms import query_terms
from eyas.store import notes
from eyas.store.migrations import MIGRATIONS

QUESTIONS = {
    "The team deploys on Tuesdays, after the stand-up meeting.": "When are we deploying?",
    "Meine Töchter gehen in München zur Schule.": "Welche Schulen gibt es in MUNCHEN?",
    "L'équipe préfère les réunions du matin.": "Quand a lieu la reunion d'equipe ?",
    "我的猫叫小白": "我的猫叫什么名字？",
    "来週は東京に出張します": "東京の天気はどうですか",
    "저는 서울에서 일합니다": "서울 날씨",
    "मेरी बिल्ली सफ़ेद है": "बिल्ली",
    "Old printers need a restart, and then patience, when they show E4711.": (
        "This morning the office machine beeped twice, flashed a red light and displayed E4711"
    ),
}


def new_database():
    db = sqlite3.connect(":memory:")
    db.executescript(";".join(MIGRATIONS))
    return closing(db)


def add(db, text, user="ada", **fields):
    notes.insert(db, note := created(user, NewNote(text, **fields)))
    return note


def found(db, message, strict=True):
    return [note.text for note in notes.search(db, Scope("ada", None), query_terms(message), strict=strict)]


@pytest.fixture(scope="module")
def db():
    with new_database() as db:
        for text in QUESTIONS:
            add(db, text)
        yield db


@pytest.mark.parametrize(("text", "question"), QUESTIONS.items())
def test_a_question_finds_its_note_and_no_other(db, text, question):
    assert found(db, question) == [text]


def test_small_words_or_one_word_in_a_long_message_recall_nothing(db):
    for message in ("What is the one that they are on?", "Wie geht es dir und deiner lieben Familie heute?", "你是谁"):
        assert found(db, message) == []
    chance = "Compose a poem about patience, rivers, mountains and autumn rain"
    assert found(db, chance) == [] and len(found(db, chance, strict=False)) == 1


@given(
    st.text() | st.lists(st.sampled_from([*"\"'*^:(){}+-,_\0 ", " NEAR", " AND ", " NOT ", "terms", "é"])).map("".join)
)
def test_any_text_is_safe_as_a_note_and_as_a_query(text):
    with new_database() as db:
        note = add(db, f"¶ {text}")
        assert found(db, text, strict=False) == ([note.text] if query_terms(text) else [])


def test_among_very_many_notes_with_common_words_the_one_with_all_or_a_rare_one_is_found():
    with new_database() as db:
        add(db, both := "The server's backup runs at night.")
        add(db, rare := "The server is called Zebra.")
        for number in range(COMMON):
            add(db, f"Server number{number} is up.")
            add(db, f"Backup number{number} is done.")
            add(db, "Zebra crossing", "bob")
        assert found(db, "server backup")[0] == both
        assert found(db, "zebra server")[0] == rare


def test_a_vector_is_dropped_when_its_note_or_the_model_has_changed():
    with new_database() as db:
        notes.use_embedding_model(db, "one")
        old, other = add(db, "Old"), add(db, "Other")
        notes.update(db, old, new := edited(old, NotePatch("New")))
        notes.save_vectors(db, [(note.id, note.updated_at, b"vector") for note in (old, other)])
        notes.use_embedding_model(db, "one")
        assert notes.unembedded(db, 9) == [new]
        notes.use_embedding_model(db, "another")
        assert notes.counts(db, "ada") == (2, 2) and list(notes.vectors_after(db, 0)) == []


@pytest.mark.parametrize("typed", ["overv", "übers", "ПРИВ"])
def test_the_list_finds_a_half_typed_word_in_any_case(typed):
    with new_database() as db:
        db.create_function("casefold", 1, str.casefold)
        note = add(db, "Overview, Übersicht, привет")
        assert notes.page(db, "ada", scope=None, is_pinned=None, search=typed, before=None, limit=9) == [note]
