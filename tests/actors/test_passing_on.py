from types import SimpleNamespace

from actors.scene import Scene
from actors.unattended import starting
from eyas.agents.agents import Agent
from eyas.config import Memory
from eyas.conversations.records import Message
from eyas.unattended.runs import new_run
from tests.actors.memory_kit import ADA, new_home, running_tree


async def test_another_actor_can_admit_a_run_after_the_turn_that_asked_for_it_has_ended(tmp_path):
    reply = Message(id="turn", conversation_id="card", parent_id=None, seq=1, role="assistant", created_at="")
    async with running_tree(new_home(tmp_path), Memory(embedding_model="none")) as context:
        ended = context.live.unstored(reply)
        run = new_run("handoff", ADA, "home", "Draft it.", starting.terms_for(Agent("writer")))
        await starting.admit(Scene(context, ended, SimpleNamespace(id="card"), None, [], None), run)
    assert not ended.family.has_herald
