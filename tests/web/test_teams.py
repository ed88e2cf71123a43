"""Teams: the proposal, the run and its memory."""

import json

import pytest

from tests.fakes import claude_cli
from tests.fakes.agent import calling, results_in, rows, statuses, write
from tests.fakes.crew import Crew, children
from tests.fakes.provider import Gate, chat_answer, json_response
from tests.fakes.teams import noting, phase, proposing, with_background_model
from tests.harness import Daemon, eventually
from tests.web.clis.kit import NO_SPARES, play, with_fake_cli
from tests.web.test_delegation import codes, pending
from tests.web.test_plan_first import answer, following


def team(api, conversation, **query):
    return api.ok("GET", f"/conversations/{conversation}/team", params=query)["team"]


def members(api, conversation):
    shown = team(api, conversation)
    return shown and [member["status"] for one in shown["phases"] for member in one["members"]]


def accepted(api, conversation, turn, choice="accept"):
    assert answer(api, conversation, turn, choice).is_success
    return following(api, conversation)


def last_reply(api, conversation):
    return api.conversation(conversation)["messages"][-1]


def test_a_team_works_in_phases_shares_its_memory_and_outlives_a_failed_member(api, provider, daemon):
    with_background_model(api)
    lead = api.ok("POST", "/agents", {"name": "Lead", "tools": ["read_file"]})["id"]
    crew = Crew(
        provider,
        goal=[
            proposing(
                phase("Look", ("Researcher", "search"), ("Archivist", "dig"), ("Tester", "crash")),
                phase("Make", ("Writer", "draft"), ("Reviewer", "check"), parallel=False),
            )
        ],
        search=[calling(*[noting("fact", "Walnuts float.")] * 2, noting("fact", "x" * 2001)), chat_answer("Found.")],
        dig=[chat_answer(digging := Gate(), "Dug.")],
        crash=[json_response({"error": {"message": "No."}}, status=400)],
        draft=[calling(("team_memory", {})), chat_answer("Drafted.")],
        check=[],
        lead=[chat_answer("All in all.")],
    )
    turn = api.turn(conversation := api.new_conversation(title="T", agentId=lead), "/team the walnut lead")
    card = turn.meta["card"]
    assert (card["goal"], card["fallback"], card["estimate"]["usd"]) == ("the walnut lead", None, None)
    assert api.conversation(conversation)["status"] == "waiting" and team(api, conversation) is None
    assert not crew.tools("goal") and "lead" not in crew.requests

    assert answer(api, conversation, turn, "accept").is_success
    eventually(lambda: members(api, conversation) == ["completed", "running", "failed", "pending", "pending"])
    assert team(api, conversation)["phase"] == 0
    digging.open()
    run = following(api, conversation)
    assert (run.text, statuses(run)) == ("All in all.", ["succeeded"] * 2 + ["failed"] + ["succeeded"] * 3)
    assert results_in(crew.requests["search"][-1])[2].startswith("An entry holds")
    told = {name: json.dumps(crew.requests[name][0]) for name in ("dig", "draft", "check")}
    assert [[word in text for word in ("walnut lead", "Found.", "Drafted.")] for text in told.values()] == [
        [True, False, False],
        [True, True, False],
        [True, True, True],
    ]
    assert "fact, from Researcher: Walnuts float." in results_in(crew.requests["draft"][-1])[0]
    reports = "".join(results_in(crew.requests["lead"][0]))
    assert all(part in reports for part in ("Dug.", "did not finish", "Walnuts float."))
    assert crew.tools("dig") ^ crew.tools("lead") == {"team_memory"} and "team_memory" in crew.tools("dig")

    shown = team(api, conversation)
    assert (shown["status"], shown["phase"], shown["steps"], len(shown["memory"])) == ("completed", None, 7, 1)
    assert shown["tokens"] > 0 and shown["cost"] is None
    assert daemon.add_user("ada", "admin").get(f"/conversations/{conversation}/team").status_code == 404

    # The script is spent, so the next proposal is malformed. That team has a memory of its own.
    turn = api.turn(conversation, "/team again")
    assert turn.meta["card"]["fallback"] == "unreadable"
    assert statuses(accepted(api, conversation, turn)) == ["succeeded"]
    assert "All in all." in json.dumps(crew.requests["lead"][1]) and team(api, conversation)["memory"] == []
    assert team(api, conversation, teamId=shown["id"]) == shown
    api.ok("DELETE", f"/conversations/{conversation}")
    assert daemon.query("SELECT id FROM team_entries") == []


def test_the_card_is_edited_staffed_or_skipped(api, provider, daemon):
    both = proposing(phase("Look", ("Researcher", "search"), ("Archivist", "dig")))
    offer = calling(("propose_team", {"goal": "Sort it"}))
    crew = Crew(provider, goal=[both] * 3, lead=[offer], search=[], dig=[], solo=[offer])
    lead = api.ok("POST", "/agents", {"name": "Lead", "tools": ["read_file", "propose_team"]})["id"]
    conversation = api.new_conversation(title="T", agentId=lead)
    assert api.turn(conversation, "/team ").meta["error"]["code"] == "team_goal"
    turn = api.turn(conversation, "lead")
    assert (turn.meta["outcome"], turn.meta["card"]["fallback"]) == ("waiting_approval", "no_model")
    assert accepted(api, conversation, turn, "skip").text == "Done." and children(api, conversation) == []
    assert "No team." in json.dumps(crew.requests["lead"][-1])

    with_background_model(api)
    accepted(api, conversation, api.turn(conversation, "/team it"), "skip_missing")
    assert members(api, conversation) == ["completed", "cancelled"]
    assert "Nobody does this task: dig" in json.dumps(crew.requests["lead"][-1])

    ada = daemon.add_user("ada", "user")
    hers = ada.new_conversation(title="T")
    reply_id = ada.turn(hers, "/team it").frames[-1]["message"]["id"]
    assert ada.post(f"/conversations/{hers}/team/{reply_id}/specialists").status_code == 403

    turn = api.turn(conversation, "/team it")
    path = f"/conversations/{conversation}/team/{turn.frames[-1]['message']['id']}"
    (staffed,) = api.ok("POST", f"{path}/specialists")["turnMeta"]["card"]["phases"]
    made = api.ok("GET", f"/agents/{staffed['members'][1]['agentId']}")
    assert (made["name"], made["kind"], made["tools"]) == ("Archivist", "specialist", ["read_file", "propose_team"])
    for wrong in ({"task": " "}, {"agentId": "nobody"}):
        phases = [staffed | {"members": [staffed["members"][0] | wrong]}]
        assert api.put(path, json={"phases": phases}).status_code == 400
    edit = {"phases": [staffed | {"members": staffed["members"][1:]}]}
    assert api.ok("PUT", path, edit)["turnMeta"]["card"]["estimate"]["tokens"] < turn.meta["card"]["estimate"]["tokens"]
    assert api.conversation(conversation)["status"] == "waiting"
    assert [row["input"]["member"] for row in rows(accepted(api, conversation, turn))] == ["Archivist"]
    assert "propose_team" not in crew.tools("dig") and api.put(path, json=edit).status_code == 409

    api.ok("PATCH", f"/conversations/{conversation}", {"orchestration": "solo"})
    assert codes(api.turn(conversation, "solo")) == ["not_offered"]
    assert api.turn(conversation, "/team it").meta["error"]["code"] == "team_in_solo"


@pytest.mark.parametrize("go_on", [True, False])
def test_a_team_goes_on_after_stop_and_a_crash_and_redoes_nothing(api, provider, daemon, working, project, go_on):
    with_background_model(api)
    crew = Crew(
        provider,
        goal=[
            proposing(
                phase("", ("Researcher", "quick"), ("Researcher", "slow")),
                phase("", ("Writer", "yes"), ("Writer", "no"), ("Writer", "later")),
                phase("", ("Reviewer", "check")),
            )
        ],
        quick=[],
        slow=[chat_answer("So far.", slow := Gate())],
        yes=[calling(write("yes.txt")), chat_answer(writing := Gate(), "Written.")],
        no=[calling(write("no.txt")), chat_answer("I may not.")],
        later=[calling(write("later.txt"))],
        check=[],
        lead=[chat_answer("All in all.")],
    )
    answer(api, working, api.turn(working, "/team lead"), "accept")
    slow.wait_until_reached()
    eventually(lambda: members(api, working)[0] == "completed")
    api.ok("POST", f"/conversations/{working}/stop")
    slow.wait_for_hang_up()
    eventually(lambda: members(api, working) == ["completed"] + ["cancelled"] * 5)

    api.sse("POST", f"/conversations/{working}/resume")
    eventually(lambda: members(api, working) == ["completed"] * 2 + ["paused"] * 3 + ["pending"])
    eventually(lambda: api.conversation(working)["status"] == "waiting_approval")
    daemon.kill()
    api = daemon.start().api
    asked = {one["input"]["path"]: one["id"] for one in pending(api, working)}
    api.ok("POST", f"/autonomy/approvals/{asked['yes.txt']}/approve", {"continue": go_on})
    api.ok("POST", f"/autonomy/approvals/{asked['no.txt']}/reject")
    eventually(lambda: members(api, working)[2:] == ["running", "completed", "paused", "pending"])
    writing.open()
    api.ok("POST", f"/autonomy/approvals/{asked['later.txt']}/approve", {})
    eventually(lambda: last_reply(api, working)["content"] == "All in all.")
    assert members(api, working) == ["completed"] * 6 and len(children(api, working)) == 6
    assert [len(crew.requests[name]) for name in ("quick", "slow", "yes", "no", "check")] == [1, 2, 2, 2, 1]
    assert sorted(file.name for file in project.iterdir()) == ["later.txt", "yes.txt"]
    assert all(word in json.dumps(crew.requests["check"]) for word in ("Written.", "I may not."))


def test_limits_prices_and_masking_hold_for_a_team(tmp_path, provider):
    config = (
        "delegation.maxChildren: 2\nprivacy.loopbackIsLocal: false\nmodel.pricing.fake-small: {input: 1, output: 1}"
    )
    with Daemon(tmp_path, config) as daemon:
        (api := daemon.api).use(provider)
        with_background_model(api)
        tasks = [("Writer", "[EMAIL_2] greet"), ("Writer", "second"), ("Writer", "third")]
        Crew(
            provider,
            goal=[proposing(phase("", *tasks, parallel=False))],
            greet=[calling(noting("fact", "[EMAIL_2] is in")), chat_answer("To [EMAIL_2].")],
        )
        turn = api.turn(conversation := api.new_conversation(title="T"), "/team ada@firma.de and bob@firma.de")
        assert turn.meta["card"]["phases"][0]["members"][0]["task"] == "bob@firma.de greet"
        assert turn.meta["card"]["estimate"]["usd"] > 0
        run = accepted(api, conversation, turn)
        assert codes(run) == [None, None, "delegation_too_many", None] and rows(run)[0]["output"] == "To bob@firma.de."
        shown = team(api, conversation)
        assert shown["memory"][0]["text"] == "bob@firma.de is in" and shown["cost"]["usd"] > 0
        assert "firma" not in json.dumps(provider.calls)


def test_a_cli_proposes_and_is_a_member_and_a_local_goal_stays_local(tmp_path, provider):
    with with_fake_cli(tmp_path, NO_SPARES) as daemon:
        (api := daemon.api).use(provider)
        with_background_model(api)
        cli = {"providerId": "claude-code", "modelId": "claude-code-default"}
        task = claude_cli.script(["bridged", *noting("decision", "Use oak.")])
        Crew(provider, goal=[proposing(phase("", ("Joiner", task)))])
        conversation = api.new_conversation(title="T", **cli)
        turn = play(api, conversation, ["bridged", "propose_team", {"goal": "Build it"}])
        assert (turn.meta["outcome"], turn.meta["card"]["fallback"]) == ("waiting_approval", None)
        assert statuses(accepted(api, conversation, turn))[:2] == ["succeeded"] * 2
        assert [entry["text"] for entry in team(api, conversation)["memory"]] == ["Use oak."]

        api.ok("PUT", "/routing/tiers/heartbeat", {"model": cli})
        assert api.turn(api.new_conversation(title="T"), "/team it").meta["card"]["fallback"] == "no_model"
