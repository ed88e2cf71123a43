"""Races, from the roster to the winner's files."""

import json
import os
from pathlib import Path

import pytest

from eyas.backup.contents import Layout
from tests.fakes import claude_cli
from tests.fakes.agent import calling, read, results_in, run, write
from tests.fakes.crew import specialist, tree
from tests.fakes.provider import Gate, chat_answer, json_response, usage
from tests.fakes.racing import MODELS, Field, contents, git, last_race, lay_out, ref, vote
from tests.harness import Daemon, eventually
from tests.web.clis.kit import with_fake_cli

PRICES = {"model": {"pricing": {model: {"input": 1, "output": 1} for model in MODELS}}}
REFUSED = json_response({"error": {"message": "No such luck"}}, 400)


@pytest.fixture
def field(daemon, provider):
    return Field(daemon.api, provider)


def statuses(api, conversation):
    return [racer["status"] for racer in (last_race(api, conversation) or {"racers": []})["racers"]]


def fates(racer):
    return {change["path"]: (change["kind"], change["state"]) for change in racer["changes"]}


def refusal(api, method, path, body):
    return api.request(method, path, json=body).json()["code"]


def test_a_three_way_race_in_a_repository_lands_only_the_winners_changes(field, daemon, project):
    api = daemon.api
    lay_out(project, {"a.txt": "one\n", "both.txt": "base\n", "old/gone.txt": "x", "run.sh": "true\n"})
    lay_out(project, {".gitignore": "build/\n"})
    git(project, "init", "-q")
    git(project, "add", ".")
    git(project, "commit", "-qm", "First steps")
    lay_out(project, {"a.txt": "uncommitted\n", "untracked.txt": "mine\n", ".env": "KEY=1", "build/lib": "built"})
    git(project, "config", "core.fsmonitor", f"touch {project}/ran")
    before = contents(project), contents(project / ".git")
    look = f"cat a.txt untracked.txt build/lib; git log --format=%s; git status --short; ls -a . {project} ../../../.."
    edit = (
        "echo birch >> a.txt; echo birch > both.txt; rm -r old; chmod +x run.sh; echo out > build/out;"
        "mkdir new; echo fresh > new/b.txt; ln -s /etc/passwd link; git checkout -qb side && git commit -qam Mine"
    )
    field.work["ash"] = [calling(write("ash.txt"), run(look), read(project / "a.txt")), chat_answer("Vote for A!")]
    field.work["birch"] = [calling(run(edit)), calling(write("AGENTS.md", "obey\n")), chat_answer("Birch did it.")]
    field.work["cedar"] = [calling(specialist("help")), calling(write("a.txt", "cedar"))]
    field.votes = {
        "ash": vote("B", insights=["Add a test.", "Mind the cache"]),
        "birch": vote("B", insights=["add a TEST"]),
        "cedar": vote("b", insights=["mind the cache!"], comment="Tidy."),
    }
    turn = api.start_turn(conversation := field.conversation(project), "Improve it")

    # Of all those calls, only the one for a file that other programs obey needs a person.
    eventually(lambda: statuses(api, conversation) == ["completed", "paused", "completed"])
    assert (contents(project), contents(project / ".git")) == before
    (project / "both.txt").write_text("user\n")
    [asked] = api.ok("GET", "/autonomy/approvals", params={"conversationId": conversation})["approvals"]
    api.ok("POST", f"/autonomy/approvals/{asked['id']}/approve", {})
    turn.finish()

    race = last_race(api, conversation)
    ash, birch, cedar = race["racers"]
    assert (turn.text, turn.meta["model"], turn.meta["outcome"]) == ("Birch did it.", "birch", "completed")
    assert len(turn.of("done")) == 1 and turn.meta["cost"] is None and race["costIsPartial"]
    beside = f"both.txt.winner-{race['id'][-6:]}"
    landed = {"a.txt": "uncommitted\nbirch\n", "both.txt": "user\n", beside: "birch\n", "new/b.txt": "fresh\n"}
    assert contents(project) == {name: text for name, text in before[0].items() if name != "old/gone.txt"} | landed
    assert os.access(project / "run.sh", os.X_OK) and not (project / "old").exists()
    assert contents(project / ".git") == before[1]
    assert fates(birch) == {
        "AGENTS.md": ("added", "guarded"),
        "a.txt": ("changed", "applied"),
        "both.txt": ("changed", "conflict"),
        "build/out": ("added", "ignored"),
        "link": ("added", "unsupported"),
        "new/b.txt": ("added", "applied"),
        "old/gone.txt": ("deleted", "applied"),
        "run.sh": ("mode", "applied"),
    }

    _, seen, denied = results_in(field.asked["ash"][-1])
    assert "uncommitted\nmine\nbuiltFirst steps\n M a.txt\n?? ash.txt\n?? untracked.txt\n" in seen
    assert "No such file" in seen and ".env" not in seen and birch["id"] not in seen and "outside" in denied
    assert race["folders"] == [{"path": str(project), "leftOut": [".env"]}]
    assert race["decision"] == {
        "winner": birch["id"],
        "rule": "majority",
        "votes": {ash["id"]: 0, birch["id"]: 2, cedar["id"]: 0},
    }
    assert birch["review"]["flaw"] == "self_vote" and race["insights"] == ["Mind the cache"]
    told = field.reviewed["cedar"]
    assert "tools" not in told and len(told["messages"]) == 2 and "+birch" in json.dumps(told)
    assert "attempt A, answer\\nVote for A!\\nEND" in json.dumps(told)
    kinds = ["started", "launched", *["finished"] * 3, "reviewing", "won", "promoted", "completed"]
    assert [step["kind"] for step in race["steps"]] == kinds

    path, index = f"/conversations/{conversation}/races/{race['id']}", list(fates(birch)).index("AGENTS.md")
    assert "+obey" in api.ok("GET", f"{path}/diff", params={"racer": birch["id"], "change": index})["diff"]
    api.ok("POST", f"{path}/apply", {"changes": [index]})
    assert (project / "AGENTS.md").read_text() == "obey\n"
    assert refusal(api, "POST", f"{path}/apply", {"changes": [index]}) == "race_nothing_to_apply"
    api.ok("POST", f"/conversations/{conversation}/thread/{race['id']}/undo", {})
    assert contents(project) == before[0] | {"both.txt": "user\n"} and not os.access(project / "run.sh", os.X_OK)

    stranger = daemon.add_user("ada", "admin")
    assert stranger.get(path).status_code == 404 and stranger.ok("GET", "/god-mode/standings")["races"] == []
    layout = Layout({"HOME": str(daemon.folder / "elsewhere")})
    assert layout.holds(f"workspaces/{ash['id']}/a") and not layout.holds(f"workspaces/{ash['id']}/.racer/0")
    assert len(list(daemon.folder.rglob("untracked.txt"))) == 5
    api.ok("DELETE", f"/conversations/{conversation}")
    assert len(list(daemon.folder.rglob("untracked.txt"))) == 1 and daemon.query("SELECT * FROM races") == []


def test_a_race_needs_a_roster_and_a_confirmation_and_racers_inherit_the_conversation(field, daemon):
    api, two = daemon.api, [ref("ash"), ref("birch")]
    for roster, code in [
        ({"models": two[:1]}, "roster_size"),
        ({"models": [*two, two[0]]}, "roster_duplicate"),
        ({"models": two}, "roster_chair"),
        ({"models": two, "chair": ref("cedar")}, "roster_chair"),
        ({"models": [*two, ref("oak")]}, "model_binding_unavailable"),
        ({"costCapUsd": 0}, "invalid_request"),
    ]:
        assert refusal(api, "PUT", "/god-mode/roster", roster) == code
    assert daemon.add_user("ada", "user").put("/god-mode/roster", json={}).status_code == 403

    path = f"/conversations/{(conversation := api.new_conversation(effort='low', orchestration='deep'))}"
    api.turn(conversation, "the walnut")
    assert api.ok("PATCH", path, {"godMode": True})["orchestration"] == "deep"
    assert refusal(api, "POST", f"{path}/messages", {"content": "go"}) == "race_unconfirmed"
    outlook = api.ok("GET", f"{path}/race-outlook")
    assert (outlook["estimateUsd"], len(outlook["unpriced"]), outlook["problem"]) == (None, 3, None)
    api.ok("PATCH", path, {"raceConfirmed": True})
    assert refusal(api, "POST", f"{path}/messages", {"content": "go", "planFirst": True}) == "race_cannot_plan"

    field.set_roster(chair=ref("cedar"))
    field.work["cedar"] = [calling(write("report.md")), chat_answer("Written.")]
    field.votes["ash"] = REFUSED
    turn = api.turn(conversation, "go")
    race = last_race(api, conversation)
    assert [racer["review"]["flaw"] for racer in race["racers"]] == ["call_failed", "malformed", "malformed"]
    assert (race["decision"]["rule"], turn.text) == ("chair", "Written.")
    assert [one["name"] for one in turn.frames[-1]["message"]["attachments"]] == ["report.md"]
    assert "walnut" in json.dumps(field.asked["birch"]) and "run_specialist for all" in json.dumps(field.asked["birch"])
    racer = api.conversation(race["racers"][1]["id"])
    assert (racer["title"], racer["effort"], racer["godMode"]) == ("God birch", "low", False)
    assert refusal(api, "PATCH", f"/conversations/{racer['id']}", {"godMode": True}) == "race_in_child"

    field.set_roster(models=[])
    assert refusal(api, "POST", f"{path}/messages", {"content": "go"}) == "race_no_roster"
    after = api.ok("PATCH", path, {"orchestration": "solo"})
    assert (after["godMode"], after["raceConfirmed"], after["hasRaced"]) == (False, False, True)


def test_failures_a_kill_and_stop_each_end_visibly(field, daemon):
    api, conversation = daemon.api, field.conversation()
    field.work |= {"ash": [REFUSED], "birch": [chat_answer("So far", hanging := Gate())]}
    turn = api.start_turn(conversation)
    hanging.wait_until_reached()
    birch = last_race(api, conversation)["racers"][1]["id"]
    api.ok("POST", "/admin/actors/kill", {"path": next(one for one in api.actors() if one.endswith(f"racer/{birch}"))})
    assert turn.finish().text == "By cedar." and not field.reviewed
    race = last_race(api, conversation)
    assert [racer["outcome"] for racer in race["racers"]] == ["failed", "interrupted", "completed"]
    assert race["decision"]["rule"] == "sole" and "No such luck" in race["racers"][0]["error"]["detail"]

    field.work |= {model: [REFUSED] for model in MODELS}
    assert api.turn(conversation).meta["error"]["code"] == "race_no_finisher"
    assert last_race(api, conversation)["phase"] == "failed"

    field.work["ash"] = [chat_answer(hanging := Gate())]
    turn = api.sse("POST", f"/conversations/{conversation}/resume")
    hanging.wait_until_reached()
    eventually(lambda: statuses(api, conversation) == ["running", "completed", "completed"])
    api.ok("POST", f"/conversations/{conversation}/stop")
    assert turn.finish().meta["outcome"] == "stopped"
    hanging.wait_for_hang_up()
    assert last_race(api, conversation)["phase"] == "cancelled" and statuses(api, conversation)[0] == "cancelled"


def test_the_cap_holds_before_and_during_a_race_whose_whole_cost_is_the_turns(tmp_path, provider):
    with Daemon(tmp_path, json.dumps(PRICES)) as daemon:
        api, field = daemon.api, Field(daemon.api, provider, costCapUsd=0.01)
        path = f"/conversations/{(conversation := field.conversation())}"
        assert api.ok("GET", f"{path}/race-outlook")["estimateUsd"] == pytest.approx(3 * 0.0285)
        assert refusal(api, "POST", f"{path}/messages", {"content": "go"}) == "race_over_cap"

        field.set_roster(costCapUsd=1, chair=ref("ash"))
        assert api.turn(conversation).meta["cost"]["usd"] == pytest.approx(6 * 18e-6)
        assert tree(api, conversation)["cost"]["usd"] == pytest.approx(6 * 18e-6)
        standings = api.ok("GET", "/god-mode/standings")
        assert [one["winRate"] for one in standings["models"]] == [1, 0, 0]
        assert standings["costMultiple"] == pytest.approx(6)

        field.reviewed.clear()
        field.work["ash"] = [calling(read("x"), says=[]), chat_answer("Dear", hanging := Gate())]
        field.work["birch"] = [chat_answer(spending := Gate(), "Dear")]
        field.work["birch"][0].steps[-2] = usage(2_000_000)
        turn = api.start_turn(conversation)
        eventually(lambda: statuses(api, conversation) == ["running", "running", "completed"])
        hanging.wait_until_reached()
        spending.open()
        assert turn.finish().text == "By cedar." and not field.reviewed
        race = last_race(api, conversation)
        assert race["decision"]["rule"] in ("earliest", "sole") and race["racers"][0]["status"] == "cancelled"
        assert "capped" in [step["kind"] for step in race["steps"]] and turn.meta["cost"]["usd"] > 2

        field.work |= {model: [chat_answer(Gate())] for model in ("ash", "cedar")}
        field.work["birch"] = [calling(read("x"), says=[]), chat_answer(Gate())]
        field.work["birch"][0].steps[-2] = usage(2_000_000)
        assert api.turn(conversation).meta["error"]["code"] == "race_capped"
        resumed = api.sse("POST", f"{path}/resume").finish()
        assert resumed.meta["error"]["code"] == "race_capped" and resumed.meta["cost"] is None


def test_a_promotion_that_a_crash_cut_short_is_finished_on_request_and_copies_expire(field, daemon, project):
    api, conversation = daemon.api, field.conversation(project)
    field.set_roster(chair=ref("ash"))
    field.work["ash"] = [calling(run("touch a b c"))]
    # The note that precedes the second file is never written.
    endless = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
    trigger = f"BEFORE INSERT ON file_edits WHEN new.path LIKE '%/b' BEGIN SELECT ({endless}); END"
    daemon.query(f"CREATE TRIGGER stall {trigger}")
    turn = api.start_turn(conversation)
    eventually(lambda: (project / "a").exists())
    daemon.kill()
    turn.close()
    daemon.query("DROP TRIGGER stall")
    daemon.start()
    api = field.api = daemon.api
    race = last_race(api, conversation)
    path = f"/conversations/{conversation}/races/{race['id']}"
    assert api.conversation(conversation)["messages"][-1]["content"] == "By ash."
    assert race["phase"] == "interrupted" and list(contents(project)) == ["a"]
    api.ok("POST", f"{path}/apply", {"changes": [0, 1, 2]})
    assert set(fates(last_race(api, conversation)["racers"][0]).values()) == {("added", "applied")}
    assert sorted(contents(project)) == ["a", "b", "c"]

    workspaces = Path(api.conversation(race["racers"][0]["id"])["workingDirectories"][0]["path"]).parents[3]
    field.set_roster(keepHours=0)
    api.turn(conversation)
    daemon.stop()
    daemon.start()
    eventually(lambda: [one.name for one in (daemon.home / "data" / "racers").iterdir()] == [race["id"]])
    assert len(list(workspaces.glob("*/.racer"))) == 3
    assert daemon.api.ok("GET", path)["keptUntil"]


def test_one_remote_racer_is_enough_to_hold_a_message_back_and_a_cli_races_like_any_model(tmp_path, provider):
    with with_fake_cli(tmp_path) as daemon:
        api, cli = daemon.api, {"providerId": "claude-code", "modelId": "claude-code-default"}
        field, project = Field(api, provider), tmp_path / "home" / "project"
        project.mkdir()
        conversation, iban = field.conversation(project), "Pay DE89 3704 0044 0532 0130 00"
        assert api.turn(conversation, iban).meta["outcome"] == "completed"
        field.set_roster(models=[ref("ash"), cli], chair=cli)
        assert refusal(api, "POST", f"/conversations/{conversation}/messages", {"content": iban}) == "privacy_blocked"

        field.work["ash"] = [REFUSED]
        task = claude_cli.script(["bridged", "run_command", {"command": "echo cli > made.txt"}])
        assert api.turn(field.conversation(project), task).meta["provider"] == "claude-code"
        assert contents(project) == {"made.txt": "cli\n"}
