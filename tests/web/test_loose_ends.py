"""What must have a bound, leave nothing behind, or go on without a part that has failed."""

from pathlib import Path

import pytest

from tests.fakes.agent import calling, one_call, read, rows
from tests.fakes.crew import Crew, specialist
from tests.fakes.provider import Gate, chat_answer, usage
from tests.fakes.racing import MODELS, Field, last_race
from tests.harness import FAKE_IS_REMOTE, Daemon
from tests.web.conftest import id_of


def dear():
    answer = calling(read("nothing"))
    answer.steps.insert(-1, usage(prompt=2_000_000))
    return answer


def test_limits_outlast_a_resume_and_count_a_hosted_model_without_a_price(tmp_path, provider):
    with Daemon(tmp_path, "delegation: {maxChildren: 2, maxCostUsd: 1}") as daemon:
        api = daemon.api

        def after_a_stop(first):
            lead = [calling(*first), chat_answer("So", gate := Gate()), calling(specialist("more"))]
            Crew(provider, lead=lead, dear=[dear()])
            turn = api.start_turn(conversation := api.new_conversation(), "lead")
            gate.wait_until_reached()
            api.ok("POST", f"/conversations/{conversation}/stop")
            turn.finish()
            return rows(api.sse("POST", f"/conversations/{conversation}/resume").finish())[0]["code"]

        api.use(provider)
        assert after_a_stop([specialist("one"), specialist("two")]) == "delegation_too_many"
        assert after_a_stop([specialist("dear")]) is None
        api.use(provider, "groq")
        assert after_a_stop([specialist("dear")]) == "delegation_budget"

        field = Field(api, provider)
        api.use(provider, "groq")
        pair = [{"providerId": "groq", "modelId": one} for one in MODELS[:2]]
        field.set_roster(models=pair, chair=pair[0], costCapUsd=1)
        field.work["ash"] = [dear(), chat_answer("Never", Gate())]
        api.turn(race := field.conversation())
        assert "capped" in [step["kind"] for step in last_race(api, race)["steps"]]


@pytest.mark.config(FAKE_IS_REMOTE)
def test_sharing_forgets_the_placeholder_of_a_note_that_has_been_deleted(api, provider, daemon):
    note = api.ok("POST", "/memory/notes", {"text": "My doctor is house@example.org", "pinned": True})["id"]
    api.turn(conversation := api.new_conversation(), "Write to ada@example.org")
    api.ok("DELETE", f"/memory/notes/{note}")
    shop = api.ok("POST", "/projects", {"name": "Shop", "members": [id_of(ada := daemon.add_user("ada", "user"))]})
    api.ok("PATCH", f"/conversations/{conversation}", {"projectId": shop["id"]})
    row = one_call(ada, provider, conversation, read("[EMAIL_1] [EMAIL_2]"))
    assert row["input"]["path"] == "[EMAIL_1] ada@example.org"


def test_a_turn_goes_on_without_recall_or_a_workspace_and_says_so(daemon, api):
    api.ok("POST", "/memory/notes", {"text": "The walnut tree is old."})
    api.ok("PATCH", "/model/providers/vllm/models/fake-large", {"contextWindow": 600})
    api.turn(small := api.new_conversation(providerId="vllm", modelId="fake-large"), "How old is the walnut tree?")
    assert api.ok("GET", f"/conversations/{small}/context")["composition"]["memory"]["recall"] == "no_room"
    daemon.query("DROP TABLE note_terms")
    workspace = Path(api.conversation(conversation := api.new_conversation())["workingDirectories"][0]["path"])
    workspace.rmdir()
    workspace.touch()
    meta = api.turn(conversation, "How old is the walnut tree?").meta
    assert (meta["outcome"], meta["notices"]) == ("completed", [{"code": "no_workspace"}])
    assert api.ok("GET", f"/conversations/{conversation}/context")["composition"]["memory"]["recall"] == "failed"
