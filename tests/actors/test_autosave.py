"""Several drafts at once, on a mock clock, with a store that notes whose rows it is asked to write."""

from types import SimpleNamespace

import pytest
import trio
from msgspec.structs import replace

from actors.autosave import SAVE_EVERY, Autosave
from actors.live import LiveTurns
from eyas.conversations.blocks import Text
from eyas.store.storage import StoreUnavailable
from tests.fakes.wire import REPLY


class Store:
    def __init__(self):
        self.writes, self.is_locked = [], False

    async def write(self, job, patience):
        if self.is_locked:
            raise StoreUnavailable("locked")
        self.writes.append(saved := [])
        job(SimpleNamespace(execute=lambda sql, values: saved.append(values[-1])))


@pytest.fixture
def saving(autojump_clock, nursery):
    live, store = LiveTurns(), Store()
    nursery.start_soon(Autosave(SimpleNamespace(live=live, store=store)).run)
    return [live.add(replace(REPLY, id=name, conversation_id=name)).draft for name in "abc"], store


async def test_changed_drafts_share_one_write_which_outlasts_a_lock(saving):
    (a, b, _), store = saving
    store.is_locked = True
    a.add([Text("one")])
    b.add([Text("two")])
    await trio.sleep(SAVE_EVERY * 1.5)
    store.is_locked = False
    await trio.sleep(SAVE_EVERY * 3)
    assert store.writes == [["a", "b"]]


async def test_a_draft_that_cannot_be_stored_leaves_the_others_saved(saving):
    (a, b, _), store = saving
    a.add([Text("half a character: \ud83d")])
    b.add([Text("whole")])
    await trio.sleep(SAVE_EVERY * 1.5)
    assert store.writes == [["b"]]
