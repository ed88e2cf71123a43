"""Recall and drill-downs, in the real tree. The embedding model is the real one too."""

import os
import re
import signal
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from actors import embedder, embedder_process
from actors.memory import TurnMemory, recall
from eyas.config import Memory
from eyas.memory.notes import NotePatch, edited
from eyas.store import notes
from eyas.tools.memory import memory_expand, memory_search
from eyas.tools.tool import ToolError
from tests.actors.memory_kit import ADA, BOB, new_home, running_tree, until, write

CAT, NUTS, DEPLOYS = "My cat is called Miso.", "I am allergic to peanuts.", "Deploys go out on Tuesdays."
PET = "What's the name of our pet?"


@pytest.fixture
def home(tmp_path):
    return new_home(tmp_path)


async def recalled(context, message, user=ADA, project=None):
    found = await recall(context, user, project, message, None, can_search=False)
    return re.findall("<note>(.*?)</note>", found.text) if found else []


def query(home, sql):
    with closing(sqlite3.connect(home.database)) as db:
        return db.execute(sql).fetchall()


async def caught_up(context):
    waiting = "SELECT 1 FROM notes WHERE NOT embedded"
    await until(lambda: context.embeddings.status.state == "ready" and not query(context.home, waiting), patience=100)


def model_pid(context):
    cell = context.embeddings.address.child("model").cell
    return cell and cell.pid


async def test_each_sees_their_own_global_notes_and_those_of_the_project_at_hand(home):
    async with running_tree(home, Memory("none")) as context:
        await write(context, "The database is Postgres.")
        await write(context, "The shop's database is MySQL.", project_id="shop")
        await write(context, "Blog posts are in French.", project_id="blog", pinned=True)
        await write(context, "Bob's database is Oracle.", BOB, pinned=True)
        assert await recalled(context, "Which database?") == ["The database is Postgres."]
        assert await recalled(context, "The shop database?", project="shop") == [
            "The shop's database is MySQL.",
            "The database is Postgres.",
        ]
        assert await recalled(context, "Hi!", project="blog") == ["Blog posts are in French."]
        assert await recalled(context, "Which database?", BOB, "shop") == ["Bob's database is Oracle."]

        await context.store.write(lambda db: notes.delete_project(db, "blog"))
        assert await recalled(context, "Blog posts", project="blog") == []


async def test_a_user_with_no_notes_costs_no_read(home, monkeypatch):
    async with running_tree(home, Memory("none")) as context:
        await write(context, CAT)
        note = await write(context, CAT, BOB)
        await context.store.write(lambda db: notes.delete(db, BOB, note.id))
        assert await recalled(context, "My cat?", BOB) == []
        monkeypatch.setattr(context.store, "read", None)
        assert await recalled(context, "My cat?", BOB) == []
    async with running_tree(home, Memory("none")) as context:
        assert list(context.embeddings.holders) == [ADA] and await recalled(context, "My cat?") == [CAT]


async def test_the_tools_drill_down_three_times_and_within_the_scope(home):
    async with running_tree(home, Memory("none")) as context:
        long = await write(context, "Step. " * 500 + "Last, tag it.", title="Release checklist")
        hidden = [await write(context, "Release secrets", BOB), await write(context, "Release x", project_id="blog")]
        tools = SimpleNamespace(memory=TurnMemory(context, ADA, "shop"))
        found = (await memory_search.run(tools, memory_search.input("how to release, on a rainy day in May"))).text
        assert re.findall('id="(.+?)"', found) == [long.id] and "tag it" not in found
        assert long.text in (await memory_expand.run(tools, memory_expand.input(long.id))).text
        assert await tools.memory.search('zebra" OR *') == "No note matches."
        with pytest.raises(ToolError, match="3 times"):
            await tools.memory.expand(long.id)
        for note in hidden:
            with pytest.raises(ToolError, match="no note"):
                await TurnMemory(context, ADA, "shop").expand(note.id)


async def test_paraphrases_are_found_once_the_model_is_there_and_follow_edits(home):
    async with running_tree(home, Memory()) as context:
        cat = await write(context, CAT)
        assert (await recalled(context, PET), await recalled(context, "my cat")) == ([], [CAT])
        assert context.embeddings.status.state != "ready"
        for text in (NUTS, "Meine Tochter geht in München zur Schule.", "Je travaille à Lyon.", "我的猫叫小白"):
            await write(context, text)
        await write(context, DEPLOYS, project_id="shop")
        await write(context, "My dog is called Rex.", BOB)
        await caught_up(context)

        assert await recalled(context, PET) == [CAT]
        assert await recalled(context, "Which foods should I avoid?") == [NUTS]
        assert await recalled(context, "When do we ship releases?", project="shop") == [DEPLOYS]
        for unrelated in (
            "When do we ship releases?",
            "Write a haiku about autumn rain.",
            "Wie wird das Wetter morgen in Hamburg?",
            "Kann man in Berlin gut essen?",
            "Quelle est la capitale du Japon ?",
            "今天天气怎么样",
            "tax \ud800 forms " * 50_000,
        ):
            assert await recalled(context, unrelated) == [], unrelated[:50]

        boiler = edited(cat, NotePatch("The boiler is broken.", ""))
        await context.store.write(lambda db: notes.update(db, cat, boiler))
        context.embeddings.note_written(ADA)
        await caught_up(context)
        assert (await recalled(context, PET), await recalled(context, "Our heating has stopped working")) == (
            [],
            [boiler.text],
        )


async def test_recall_goes_on_by_words_while_the_model_hangs_and_the_model_is_replaced(home, monkeypatch):
    async with running_tree(home, Memory()) as context:
        await write(context, CAT)
        await caught_up(context)
        os.kill(pid := model_pid(context), signal.SIGSTOP)
        with monkeypatch.context() as impatient:
            impatient.setattr(embedder, "QUERY_TIMEOUT", 0.01)
            impatient.setattr(embedder_process, "HUNG_AFTER", 0.05)
            assert await recalled(context, "my cat") == [CAT]
        await until(lambda: model_pid(context) not in (None, pid))
        await caught_up(context)
        assert await recalled(context, PET) == [CAT]


async def test_notes_written_without_a_model_are_embedded_at_the_next_start_and_an_idle_model_is_unloaded(home):
    async with running_tree(home, Memory("none")) as context:
        for number in range(40):
            await write(context, f"Locker {number} is free.")
    async with running_tree(home, Memory()) as context:
        await caught_up(context)
        assert query(home, "SELECT count(*) FROM note_vectors") == [(40,)]
    async with running_tree(home, Memory(unload_after_ms=200)) as context:
        assert model_pid(context) is None
        assert await recalled(context, "Is locker 7 free?")
        await until(lambda: model_pid(context))
        await until(lambda: context.embeddings.status.state == "idle" and model_pid(context) is None)


async def test_a_model_that_cannot_be_had_is_tried_again_ever_later(home, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(embedder, "FIRST_RETRY", 0.01)
    async with running_tree(home, Memory(str(tmp_path / "missing"))) as context:
        await write(context, CAT)
        await until(lambda: len(caplog.records) >= 2)
        assert [record.retry_in for record in caplog.records[:2]] == [0.01, 0.02]
        assert await recalled(context, "my cat") == [CAT]
