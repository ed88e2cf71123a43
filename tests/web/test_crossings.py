"""Where delegation, teams, races and background runs meet."""

from eyas.unattended.runs import MOST_RESUMES
from tests.fakes.agent import calling, results_in, rows, run, write
from tests.fakes.crew import Crew, children, specialist
from tests.fakes.provider import Gate, chat_answer
from tests.fakes.racing import Field, contents, git, last_race, lay_out, ref
from tests.fakes.teams import phase, proposing, with_background_model
from tests.harness import eventually
from tests.web.run_kit import pending, reaches


def test_a_runs_specialists_go_on_after_a_restart_and_repeat_nothing(daemon, api, provider, project, working):
    crew = Crew(
        provider,
        lead=[calling(specialist("count"), specialist("ask")), calling(specialist("count"))],
        count=[calling(write("a")), chat_answer(gate := Gate()), calling(write("a")), chat_answer("Counted.")],
        ask=[calling(write(".envrc")), chat_answer("Asked.")],
    )
    api.ok("POST", f"/conversations/{working}/run", {"agentId": "engineer", "instruction": "lead"})
    first = eventually(lambda: [one for one in pending(api) if one["input"]["path"] == "a"])[0]
    api.ok("POST", f"/autonomy/approvals/{first['id']}/approve", {})
    gate.wait_until_reached()
    eventually(lambda: api.conversation(working)["status"] == "waiting_approval")
    daemon.kill()
    (project / "a").write_text("changed since")
    # To wait for a person through many restarts is no crash loop.
    daemon.query("UPDATE runs SET resumes = ?", MOST_RESUMES)
    api = daemon.start().api
    eventually(lambda: api.conversation(working)["status"] == "waiting_approval")
    [asked] = pending(api)
    api.ok("POST", f"/autonomy/approvals/{asked['id']}/approve", {})
    reaches(api, working, "completed")
    assert contents(project) == {"a": "changed since", ".envrc": "text"} and len(children(api, working)) == 2
    assert {"Counted.", "Asked."} < set(results_in(crew.requests["lead"][-1])) and len(crew.requests["lead"]) == 3
    assert results_in(crew.requests["lead"][-1])[-1].endswith("ran once.\nCounted.")
    last = api.conversation(working)["messages"][-1]["id"]
    api.ok("POST", f"/conversations/{working}/thread/{last}/undo", {"skipConflicts": True})
    assert list(contents(project)) == ["a"]


def test_the_request_of_a_members_specialist_resumes_the_team_whose_edits_can_be_undone(
    daemon, api, provider, project, working
):
    crew = Crew(
        provider,
        goal=[proposing(phase("Build", ("Engineer", "build")))],
        build=[calling(specialist("help"))],
        help=[calling(write(".envrc")), chat_answer("Helped.")],
    )
    with_background_model(api)
    card = api.turn(working, "/team ship").frames[-1]["message"]["id"]
    api.ok("POST", f"/conversations/{working}/cards/{card}", {"answer": "accept"})
    [asked] = pending(api)
    daemon.stop()
    api = daemon.start().api
    api.ok("POST", f"/autonomy/approvals/{asked['id']}/approve", {})
    last = eventually(lambda: (one := api.conversation(working)["messages"][-1])["content"] == "Done." and one)
    eventually(lambda: api.conversation(working)["status"] == "idle")
    assert "Helped." in results_in(crew.requests["build"][-1]) and (project / ".envrc").exists()
    api.ok("POST", f"/conversations/{working}/thread/{last['id']}/undo", {})
    assert contents(project) == {}


def test_nobody_is_offered_a_team_who_does_not_watch_and_a_run_waits_for_an_open_card(api, provider):
    plan = chat_answer('{"goal": "Ship", "steps": [{"title": "Look"}]}')
    Crew(provider, alone=[calling(("propose_team", {"goal": "ship"}))], plan=[plan])
    turn = api.turn(api.new_conversation(), "alone", attended=False)
    assert (turn.meta["outcome"], rows(turn)[0]["status"]) == ("completed", "failed")

    stages = [{"id": "new", "name": "New"}, {"id": "a", "name": "A", "agentId": "engineer"}]
    card = api.new_conversation(projectId=api.ok("POST", "/projects", {"name": "Shop", "stages": stages})["id"])
    reply = api.turn(card, "plan", planFirst=True).frames[-1]["message"]["id"]
    assert api.conversation(card)["status"] == "waiting_plan"
    assert api.post(f"/conversations/{card}/run", json={"agentId": "engineer"}).json().get("code") == "run_busy"
    api.ok("POST", f"/conversations/{card}/move", {"stageId": "a"})
    api.ok("POST", f"/conversations/{card}/cards/{reply}", {"answer": "approve"})
    reaches(api, card, "completed")


def test_a_winner_that_cleans_its_copy_deletes_no_ignored_file_of_the_users(daemon, provider, project):
    api, field = daemon.api, Field(daemon.api, provider, chair=ref("ash"))
    lay_out(project, {".gitignore": "*.db\ndata/\n", "notes.db": "mine", "data/rows": "mine", "sub/a": "one\n"})
    for folder in (project / "sub", project):
        git(folder, "init", "-q")
        git(folder, "add", ".")
        git(folder, "commit", "-qm", "First steps")
    git(project, "config", "-f", ".gitmodules", "submodule.sub.path", "sub")
    git(project, "add", ".gitmodules")
    git(project, "submodule", "absorbgitdirs")
    before = contents(project)
    field.work["ash"] = [calling(run("git clean -fdxq && cd sub && git log --format=%s >> a"))]
    api.turn(conversation := field.conversation(project))
    assert contents(project) == before | {"sub/a": "one\nFirst steps\n"}
    states = {one["path"]: one["state"] for one in last_race(api, conversation)["racers"][0]["changes"]}
    assert states == {"sub/a": "applied", "notes.db": "ignored", "data/rows": "ignored"}


def test_what_a_child_asked_before_a_crash_lapses_when_its_work_is_done_anew(daemon, provider, project):
    api, field = daemon.api, Field(daemon.api, provider)
    field.work["ash"] = [calling(specialist("help")), calling(write(".envrc"))]
    api.start_turn(race := field.conversation(project))
    [racers] = pending(api)
    field.work["ash"] = [calling(specialist("help")), calling(write(".envrc"))]
    api.start_turn(chat := api.new_conversation(providerId="vllm", modelId="ash"))
    eventually(lambda: len(pending(api)) == 2)
    daemon.kill()
    api = daemon.start().api
    last = api.conversation(chat)["messages"][-1]["id"]
    api.sse("POST", f"/conversations/{chat}/thread/{last}/regenerate", {}).finish()
    assert [one["id"] for one in pending(api)] == [racers["id"]]
    api.sse("POST", f"/conversations/{race}/resume").finish()
    assert api.ok("GET", "/autonomy/approvals?status=pending")["approvals"] == []
