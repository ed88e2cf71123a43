import pytest

from eyas.record import timestamp
from eyas.unattended.runs import MOST_HOPS
from tests.fakes.agent import calling, read, rows, write
from tests.fakes.crew import Crew
from tests.fakes.provider import FakeProvider, Gate, chat_answer, json_response, usage
from tests.harness import Daemon, eventually
from tests.web.run_kit import pending, reaches

YEARLY = {"name": "Report", "agentId": "engineer", "prompt": "report", "schedule": "0 0 29 2 *"}
STAGES = [{"id": "new", "name": "New"}, {"id": "a", "name": "A", "agentId": "engineer"}]


def history(api, routine):
    return api.ok("GET", f"/routines/{routine}/runs")["runs"]


def calls_in(api, card):
    return [row for message in api.conversation(card)["messages"] for row in message["toolCalls"]]


def make_due(daemon, api, routine, at):
    daemon.query("UPDATE routines SET next_at = ? WHERE id = ?", at, routine)
    api.ok("PATCH", f"/routines/{routine}", {})


def passing(tool, agent, task):
    return calling((tool, {"agent": agent, "task": task}))


def target(row):
    return row["output"].rpartition(" ")[2]


def test_a_scheduled_run_parks_survives_kills_and_has_its_side_effect_once(daemon, api, provider, project):
    script = [calling(write("report.md")), chat_answer("So", Gate()), calling(write("report.md")), chat_answer("Sent.")]
    crew = Crew(provider, report=script)
    shop = api.ok("POST", "/projects", {"name": "Shop", "workingDirectories": [str(project)]})["id"]
    routine = api.ok("POST", "/routines", {**YEARLY, "projectId": shop, "effort": "low"})["id"]
    make_due(daemon, api, routine, timestamp(0.3))
    card = eventually(lambda: history(api, routine))[0]["conversationId"]
    reaches(api, card, "waiting_approval")
    assert (api.conversation(card)["mode"], api.conversation(card)["effort"]) == ("autonomous", "low")

    for ago in (-20, -10):
        make_due(daemon, api, routine, due := timestamp(ago))
        eventually(lambda due=due: daemon.query("SELECT 1 FROM routines WHERE next_at != ?", due))
    assert [run["code"] for run in history(api, routine)] == ["routine_busy", None]
    assert api.post(f"/routines/{routine}/runs").json()["code"] == "routine_busy"

    daemon.kill()
    api = daemon.start().api
    assert not (project / "report.md").exists()
    api.ok("POST", f"/autonomy/approvals/{pending(api)[0]['id']}/approve", {})
    eventually(lambda: len(crew.requests["report"]) == 2)
    (project / "report.md").write_text("changed since")
    daemon.kill()
    api = daemon.start().api
    reaches(api, card, "completed")
    assert [row["status"] for row in calls_in(api, card)] == ["needs_approval", "succeeded", "skipped"]
    assert (project / "report.md").read_text() == "changed since"
    assert api.conversation(card)["messages"][-1]["content"] == "Sent."


def test_a_routine_runs_once_after_downtime_or_a_set_clock_and_only_for_an_able_user(daemon, api):
    member = daemon.add_user("member", "user")
    own, theirs = (one.ok("POST", "/routines", YEARLY)["id"] for one in (api, member))
    assert api.post("/routines", json={**YEARLY, "schedule": "61 * * * *"}).json()["part"] == "minute"
    assert api.post("/routines", json={**YEARLY, "agentId": "tester"}).json()["code"] == "agent_is_specialist"
    for method, path in (("PATCH", ""), ("DELETE", ""), ("GET", "/runs"), ("POST", "/runs")):
        assert member.request(method, f"/routines/{own}{path}", json={}).status_code == 404
    daemon.stop()
    daemon.query("UPDATE routines SET next_at = ?", missed := timestamp(-10 * 365 * 86400))
    daemon.query("UPDATE users SET disabled = 1 WHERE username = 'member'")
    api = daemon.start().api
    reaches(api, eventually(lambda: history(api, own))[0]["conversationId"], "completed")
    skipped = eventually(lambda: daemon.query("SELECT code, conversation_id FROM runs WHERE routine_id = ?", theirs))
    assert skipped == [("run_user_disabled", None)]

    planned = api.ok("GET", "/routines")["routines"][0]["nextRuns"][0]
    # That time comes round again, and then a plan turns out to have been made by a clock that was years ahead.
    for next_at, planned_at in ((missed, missed), (timestamp(4e8), timestamp(3e8))):
        daemon.query("UPDATE routines SET next_at = ?, planned_at = ? WHERE id = ?", next_at, planned_at, own)
        api.ok("PATCH", f"/routines/{own}", {})
        eventually(lambda: api.ok("GET", "/routines")["routines"][0]["nextRuns"][0] == planned)
    assert len(history(api, own)) == 1


def test_a_cards_run_ends_visibly_and_its_back_off_outlasts_a_restart(daemon, api, provider, working):
    busy = json_response({"error": "busy"}, 503, **{"retry-after": "600"})
    Crew(provider, write=[calling(write(f"{name}.md")) for name in "abc"], busy=[busy], key=[json_response({}, 401)])

    def run(instruction):
        return api.post(f"/conversations/{working}/run", json={"agentId": "writer", "instruction": instruction})

    assert api.post(f"/conversations/{working}/run", json={}).json()["code"] == "run_needs_colleague"
    assert run(" ").json()["code"] == "run_needs_task"
    assert run("write").json()["run"]["state"] == "running"
    approval = pending(api)[0]["id"]
    assert run("again").json()["code"] == "run_busy"
    api.ok("POST", f"/autonomy/approvals/{approval}/reject")
    assert reaches(api, working, "stopped")["code"] == "run_rejected"

    run("write")
    reaches(api, working, "waiting_approval")
    assert api.ok("DELETE", f"/conversations/{working}/run")["status"] == "idle"

    run("write")
    reaches(api, working, "waiting_approval")
    other = api.new_conversation(agentId="writer", title="busy")
    api.ok("POST", f"/conversations/{other}/run", {})
    assert reaches(api, other, "retrying")["retryAt"] > timestamp(10)
    daemon.stop()
    daemon.query("UPDATE approvals SET expires_at = ?1 WHERE expires_at > ?1", timestamp(0.5))
    daemon.query("UPDATE runs SET retry_at = ? WHERE retry_at IS NOT NULL", timestamp(0.5))
    api = daemon.start().api
    assert reaches(api, working, "stopped")["code"] == "run_lapsed"
    reaches(api, other, "completed")
    run("key")
    assert reaches(api, working, "failed")["code"] == "run_failed"


def test_a_stage_starts_its_colleague_however_a_card_enters_and_cannot_bounce_it_forever(api, provider):
    stages = [*STAGES, {"id": "b", "name": "B", "agentId": "engineer"}]
    shop = api.ok("POST", "/projects", {"name": "Shop", "stages": stages})["id"]
    crew = Crew(provider)
    created = api.new_conversation(projectId=shop, title="made", stageId="a")
    moved, patched = (api.new_conversation(projectId=shop, title=title) for title in ("moved", "patched"))
    api.ok("POST", f"/conversations/{moved}/move", {"stageId": "a"})
    api.ok("PATCH", f"/conversations/{patched}", {"stageId": "a"})
    for card in (created, moved, patched):
        first = reaches(api, card, "completed")
    assert "software engineer" in crew.system("yours")
    assert api.ok("POST", f"/conversations/{patched}/move", {"stageId": "a"})["run"] == first

    for stage in "BA" * MOST_HOPS:
        crew.scripts["yours"] += [calling(("board_move", {"stage": stage})), chat_answer("Yours.")]
    card = api.new_conversation(projectId=shop, title="ball", stageId="a")
    assert reaches(api, card, "failed")["code"] == "run_chain_too_long"
    assert len(calls_in(api, card)) == MOST_HOPS + 1


def test_board_tools_stay_on_their_board_and_repeat_nothing(api, provider, project):
    shop = api.ok("POST", "/projects", {"name": "Shop", "stages": STAGES, "workingDirectories": [str(project)]})["id"]
    private, other = api.new_conversation(title="Secret"), api.new_conversation(projectId=shop, title="Other")
    twice = [("board_create", {"title": "Fix", "stage": "a"}), ("board_note", {"card": other, "text": "Seen"})]
    looks = [("board_list", {}), ("board_read", {"card": other}), ("board_read", {"card": private})]
    crew = Crew(provider, plan=[calling(*twice), calling(*twice), calling(*looks)])
    (sub := project / "sub").mkdir()
    caller = api.new_conversation(projectId=shop, workingDirectories=[str(sub)])
    made, _, again, _, listed, read, refused = rows(api.turn(caller, "plan"))
    assert target(made) == target(again) and reaches(api, target(made), "completed")
    assert str(project) not in crew.system("yours") and str(sub) in crew.system("plan")
    assert listed["output"].count("Fix") == 1 and "Secret" not in listed["output"]
    assert (read["output"], refused["status"]) == ("Other (in New)", "failed")
    assert api.get(f"/conversations/{other}/history").text.count("EYAS: Seen") == 1
    api.turn(private, "plain")
    assert not [name for name in crew.tools("plain") if name.startswith("board_")]


def test_an_assigned_card_outlives_the_turn_and_gains_nothing(api, provider, project):
    lead = api.ok("POST", "/agents", {"name": "Lead", "tools": ["assign_task", "read_file", "run_specialist"]})["id"]
    api.ok("PATCH", "/agents/engineer", {"effort": "low"})
    again = [passing("assign_task", "Engineer", "build") for _ in range(2)]
    crew = Crew(provider, lead=again, build=[chat_answer("On it", working := Gate())])
    caller = api.new_conversation(agentId=lead, orchestration="solo", workingDirectories=[str(project)])
    first, second = rows(api.turn(caller, "lead", provider="vllm", model="fake-large"))
    card = target(first)
    assert target(second) == card and reaches(api, card, "running")
    working.open()
    reaches(api, card, "completed")
    (request,) = crew.requests["build"]
    assert request["model"] == "fake-large" and str(project) in crew.system("build")
    assert crew.tools("build") == crew.tools("lead") >= {"assign_task", "read_file"}
    assert api.conversation(card)["messages"][0]["authorId"] == "run"


def test_a_handoff_starts_once_and_is_refused_where_it_makes_no_sense(api, provider):
    api.ok("PATCH", "/agents/writer", {"tools": []})
    hand = "handoff_to_colleague"
    crew = Crew(
        provider,
        first=[passing(hand, name, "draft") for name in ("Engineer", "Tester", "Writer", "writer")],
        second=[passing(hand, "Writer", "more")],
        draft=[chat_answer("Hm", Gate())],
        third=[passing(hand, "Writer", "back")],
        back=[passing(hand, "Engineer", "again")],
    )
    caller = api.new_conversation(agentId="engineer")
    home = api.ok("POST", "/agents/writer/home-thread")["conversationId"]
    itself, specialist, handed, repeated = rows(api.turn(caller, "first"))
    assert (itself["code"], specialist["code"]) == ("delegation_to_self", "not_a_colleague")
    assert target(handed) == target(repeated) == home
    assert rows(api.turn(caller, "second"))[0]["code"] == "colleague_busy"
    eventually(lambda: crew.requests["draft"])
    assert api.ok("DELETE", f"/conversations/{home}/run")["run"]["state"] == "stopped"
    api.turn(caller, "third")
    reaches(api, home, "completed")
    assert [row["code"] for row in calls_in(api, home)] == ["handoff_circle"] and len(crew.requests["draft"]) == 1
    api.turn(api.new_conversation(orchestration="solo"), "solo")
    assert {hand, "assign_task"} & crew.tools("solo") == {"assign_task"}


@pytest.mark.parametrize("limit", ["maxChildren: 1", "maxDepth: 1"])
def test_passed_on_work_counts_against_the_limits(tmp_path, provider, limit):
    Crew(provider, lead=[passing("assign_task", "Engineer", "build")], build=[passing("assign_task", "Writer", "doc")])
    with Daemon(tmp_path, f"delegation: {{{limit}}}") as daemon:
        (api := daemon.api).use(provider)
        reaches(api, card := target(rows(api.turn(api.new_conversation(), "lead"))[0]), "completed")
        assert calls_in(api, card)[0]["code"] == ("not_offered" if "Depth" in limit else "delegation_too_many")


def test_passed_on_work_stays_local_and_within_its_budget(tmp_path, provider):
    dear = calling(read("nothing"))
    dear.steps.insert(-1, usage(prompt=2_000_000))
    lead = [passing("assign_task", "Engineer", "dear"), passing("handoff_to_colleague", "Engineer", "late")]
    crew = Crew(provider, lead=[lead[0], chat_answer(spent := Gate())], dear=[dear], onward=[lead[1]])
    config = "delegation.maxCostUsd: 1\nmodel.pricing.fake-small: {input: 1, output: 1}"
    with Daemon(tmp_path, config) as daemon, FakeProvider() as cloud:
        cloud.listing = lambda _: json_response({"models": [{"name": "big:cloud"}]})
        cloud.answer = lambda _: json_response({})
        (api := daemon.api).use(cloud, "ollama", cloud.origin)
        api.ok("PATCH", "/agents/engineer", {"providerId": "ollama", "modelId": "big:cloud"})
        api.use(provider)
        turn = api.start_turn(caller := api.new_conversation(), "lead")
        spent.wait_until_reached()
        reaches(api, card := target(calls_in(api, caller)[0]), "failed")
        assert api.conversation(card)["messages"][-1]["turnMeta"]["error"]["code"] == "delegation_budget"
        spent.open()
        turn.finish()
        reaches(api, target(rows(api.turn(caller, "onward"))[0]), "completed")
        assert crew.requests["late"] and not any("messages" in call for call in cloud.calls)


def test_a_restored_backup_starts_nothing(daemon, api, provider, tmp_path):
    Crew(provider, report=[chat_answer("So", working := Gate())])
    routine = api.ok("POST", "/routines", YEARLY)["id"]
    card = api.ok("POST", f"/routines/{routine}/runs")["conversationId"]
    working.wait_until_reached()
    copy, file, secret = (
        Daemon(tmp_path / "copy"),
        str(tmp_path / "eyas.backup"),
        {"EYAS_BACKUP_PASSPHRASE": "a long passphrase"},
    )
    for done in (daemon.run("backup", file, **secret), copy.run("restore", file, **secret)):
        assert done.returncode == 0, done.stderr
    with copy:
        (restored,) = copy.api.ok("GET", "/routines")["routines"]
        assert (restored["paused"], restored["lastRun"]["code"]) == (True, "run_restored")
        assert copy.api.conversation(card)["run"]["state"] == "stopped"
        copy.api.sse("POST", f"/conversations/{card}/resume").finish()
        reaches(copy.api, card, "completed")
