"""The daemon's real tree, in this process, with two users and their projects."""

import os
import sqlite3
from contextlib import asynccontextmanager, closing
from unittest import mock

import trio

from actors.runtime import running
from actors.store import open_store_client
from eyas.config import Config
from eyas.home import Home
from eyas.memory.notes import NewNote, created
from eyas.providers.registry import known_providers
from eyas.security.vault import Vault
from eyas.store import notes
from eyas.store.migrations import migrate
from supervisors.tree import new_context, root_spec
from tests.harness import PATIENCE, clean_environment

ADA, BOB = "ada", "bob"


def new_home(folder):
    home = Home({"EYAS_HOME": str(folder / "home" / ".eyas")})
    home.database.parent.mkdir(parents=True)
    migrate(home.database)
    Vault(home.master_key).create_key()
    with closing(sqlite3.connect(home.database)) as db, db:
        db.executemany("INSERT INTO users VALUES (?1, ?1, ?1, '', 'user', 0, '[]', '')", [(ADA,), (BOB,)])
        project = "INSERT INTO projects (id, user_id, name, folders, created_at) VALUES (?1, ?2, ?1, '[]', '')"
        db.executemany(project, [("shop", ADA), ("blog", ADA)])
    return home


@asynccontextmanager
async def running_tree(home, memory, **config):
    # Child processes inherit from this one.
    with mock.patch.dict(os.environ, clean_environment(home.root.parent.parent), clear=True):
        async with open_store_client(home.database) as store:
            context = new_context(Config(memory=memory, **config), home, store)
            async with running(root_spec(context, known_providers({}))):
                yield context


async def write(context, text, user=ADA, **fields):
    note = created(user, NewNote(text, **fields))
    await context.store.write(lambda db: notes.insert(db, note))
    context.embeddings.note_written(user)
    return note


async def until(check, patience=PATIENCE):
    with trio.fail_after(patience):
        while not check():
            await trio.sleep(0.005)
