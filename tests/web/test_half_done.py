"""A change of several steps is made whole or not at all."""

from tests.fakes.agent import allow, calling, one_call, write
from tests.fakes.crew import children
from tests.fakes.provider import Gate
from tests.harness import Daemon, eventually
from tests.web.conftest import id_of


def test_a_change_goes_on_to_its_end_when_its_client_leaves(api, daemon, provider, shop):
    provider.say("one ", Gate())
    hers = shop.ada.start_turn(shop.card)
    hers.until("text")
    path = f"{shop.path}/members/{id_of(shop.ada)}"
    with daemon.database() as db:
        db.execute("BEGIN IMMEDIATE")
        with daemon.unread_request("DELETE", path):
            eventually(lambda: api.actors()["root/services/projects"]["handling"])
        # By the time of its answer, the daemon has seen the client go.
        api.actors()
        db.execute("ROLLBACK")
    assert eventually(lambda: api.conversation(shop.card)["messages"][-1]["turnMeta"])["outcome"] == "stopped"


def test_a_move_that_cannot_be_stored_leaves_the_sub_conversations_where_they_were(tmp_path, provider):
    with Daemon(tmp_path) as daemon:
        api, ada = daemon.api, daemon.add_user("ada", "user")
        api.use(provider)
        shop = api.ok("POST", "/projects", {"name": "Shop", "members": [id_of(ada)]})["id"]
        provider.script(calling(("run_specialist", {"task": "Count."})))
        api.turn(parent := api.new_conversation(title="Plan"))
        daemon.query(
            "CREATE TRIGGER fault BEFORE UPDATE ON conversations WHEN NEW.title = 'Plan' "
            "BEGIN SELECT RAISE(ABORT, 'fault'); END"
        )
        assert api.patch(f"/conversations/{parent}", json={"projectId": shop}).is_server_error
        assert ada.get(f"/conversations/{children(api, parent)[0]['conversationId']}").status_code == 404


def test_an_answer_stands_when_the_files_that_it_made_cannot_be_copied(api, daemon, provider):
    allow(api, "write_file")
    conversation = api.new_conversation(title="Report")
    (attachments := daemon.home / "data" / "attachments").mkdir(exist_ok=True)
    (attachments / conversation).write_text("in the folder's place")
    assert one_call(api, provider, conversation, write("a"))["status"] == "succeeded"
    assert api.conversation(conversation)["messages"][-1]["turnMeta"]["outcome"] == "completed"
