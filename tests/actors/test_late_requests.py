"""Requests that reach a turn a moment before or after its time."""

from types import SimpleNamespace

import trio

from actors import conversation_requests, conversations
from actors.scene import Scene
from actors.unattended import starting
from eyas.agents.agents import Agent
from eyas.config import Embedded, Memory, Models
from eyas.conversations.changes import NewConversation, NewMessage
from eyas.conversations.records import Message
from eyas.store import accounts
from eyas.unattended.runs import new_run
from tests.actors.memory_kit import ADA, new_home, running_tree, until


async def test_another_actor_can_admit_a_run_after_the_turn_that_asked_for_it_has_ended(tmp_path):
    reply = Message(id="turn", conversation_id="card", parent_id=None, seq=1, role="assistant", created_at="")
    async with running_tree(new_home(tmp_path), Memory(embedding_model="none")) as context:
        ended = context.live.unstored(reply)
        run = new_run("handoff", ADA, "home", "Draft it.", starting.terms_for(Agent("writer")))
        await starting.admit(Scene(context, ended, SimpleNamespace(id="card"), None, [], None), run)
    assert not ended.family.has_herald


async def test_stop_reaches_a_turn_that_its_conversation_has_yet_to_start(tmp_path):
    no_model = Models(embedded=Embedded(source=str(tmp_path / "absent.gguf")))
    async with running_tree(new_home(tmp_path), Memory(embedding_model="none"), model=no_model) as context:
        user = await context.store.read(lambda db: accounts.user(db, ADA))
        chat = (await conversations.create(context, user, NewConversation())).id

        async def send_slowly(actor):
            turn = await conversation_requests.send(actor, NewMessage("hi"))
            tasks.start_soon(conversations.stop, context, ADA, chat)
            await until(lambda: actor.cell.mailbox.items)
            return turn

        async with trio.open_nursery() as tasks:
            turn = await conversations.ask(context, ADA, chat, send_slowly)
        await turn.settled.wait()
    assert turn.draft.meta.outcome == "stopped"
