"""Child runs, through the delegation tools."""

import json

import pytest

from tests.fakes import claude_cli
from tests.fakes.agent import allow, calling, read, results_in, rows, statuses, write
from tests.fakes.crew import Crew, children, specialist, states, tree
from tests.fakes.provider import Gate, chat_answer, usage
from tests.harness import FAKE_IS_REMOTE, Daemon, eventually
from tests.web.clis.kit import CLI, NO_SPARES, play, processes, with_fake_cli

DELEGATION = {"run_specialist", "delegate_to_agent", "create_sub_conversation"}


def codes(turn):
    return [row["code"] for row in rows(turn)]


def node_of(api, child):
    return next(path for path in api.actors() if path.endswith(f"/{child['conversationId']}"))


def pending(api, conversation):
    return api.ok("GET", "/autonomy/approvals", params={"conversationId": conversation, "status": "pending"})[
        "approvals"
    ]


def test_children_inherit_model_effort_and_folders_and_gain_no_tool(api, provider, daemon, project):
    (project / "a.txt").write_text("inside")
    (project.parent / "b.txt").write_text("outside")
    lead = api.ok("POST", "/agents", {"name": "Lead", "tools": ["read_file", *DELEGATION]})["id"]
    api.ok("PATCH", "/agents/reviewer", {"modelId": "fake-small", "effort": "low"})
    fields = {"providerId": "vllm", "modelId": "fake-large", "workingDirectories": [str(project)]}
    conversation = api.new_conversation(agentId=lead, orchestration="deep", **fields)
    crew = Crew(
        provider,
        lead=[
            calling(
                specialist("dig", "an archivist"),
                specialist("check", "reviewer"),
                ("delegate_to_agent", {"agent": "Writer", "task": "draft"}),
                ("create_sub_conversation", {"title": "Aside", "task": "branch"}),
                ("delegate_to_agent", {"agent": "Nobody", "task": "lost"}),
            )
        ],
        dig=[calling(read("a.txt"), read("../b.txt"), write("c.txt"), says=["Looking."]), chat_answer("Dug.")],
        branch=[],
    )
    turn = api.turn(conversation, "the walnut lead")

    assert statuses(turn) == ["succeeded"] * 4 + ["failed"]
    assert rows(turn)[0]["output"] == "Dug." and "Engineer" in rows(turn)[4]["output"]
    assert "run_specialist for all" in crew.system("lead") and "run_specialist for all" not in crew.system("dig")
    assert "an archivist" in crew.system("dig") and crew.tools("dig") == crew.tools("lead")
    assert [name for name in ("dig", "branch") if "walnut" in json.dumps(crew.requests[name])] == ["branch"]
    by_call = {child["callId"]: child for child in children(api, conversation)}
    dug, checked = (api.conversation(by_call[row["id"]]["conversationId"]) for row in rows(turn)[:2])
    assert [row["status"] for row in dug["messages"][1]["toolCalls"]] == ["succeeded", "denied", "denied"]
    metas = [turn.meta, dug["messages"][1]["turnMeta"], checked["messages"][1]["turnMeta"]]
    assert [(meta["model"], meta["effort"]["requested"], meta["effort"]["source"]) for meta in metas] == [
        ("fake-large", "max", "deep"),
        ("fake-large", "max", "parent"),
        ("fake-small", "low", "agent"),
    ]

    assert (metas[0]["toolCalls"], metas[1]["toolCalls"]) == (5, 3) and "write_file" not in crew.tools("draft")
    shown, digger = tree(api, conversation), by_call[rows(turn)[0]["id"]]
    assert [(node["status"], node["role"], node["steps"]) for node in (shown["nodes"][0], digger)] == [
        ("completed", None, 2),
        ("completed", "specialist", 2),
    ]
    assert digger in shown["nodes"] and digger["tokens"] > 0
    assert (shown["cost"], shown["costIsPartial"]) == (None, True)
    assert [one["id"] for one in api.ok("GET", "/conversations")["conversations"]] == [conversation]
    assert daemon.add_user("ada", "admin").get(f"/conversations/{conversation}/run-tree").status_code == 404

    assert api.turn(dug["id"], "more").meta["outcome"] == "completed"
    api.ok("PATCH", f"/conversations/{conversation}", {"orchestration": "solo"})
    crew.scripts["alone"] = [calling(specialist("never"))]
    assert codes(api.turn(conversation, "alone")) == ["not_offered"] and not crew.tools("alone") & DELEGATION
    assert len(states(api, conversation)) == 1
    assert len(tree(api, conversation, turnId=turn.frames[-1]["message"]["id"])["nodes"]) == 5

    api.ok("DELETE", f"/conversations/{conversation}")
    assert daemon.query("SELECT id FROM conversations UNION SELECT id FROM messages") == []
    assert not [path for path in api.actors() if dug["id"] in path]


def test_fifty_run_at_once_a_kill_costs_one_result_and_stop_ends_the_subtree(api, provider):
    gates = [Gate() for _ in range(50)]
    scripts = {f"t{number}": [chat_answer("So far.", gate, " Over.")] for number, gate in enumerate(gates)}
    crew = Crew(provider, lead=[calling(*map(specialist, scripts))], **scripts)
    turn = api.start_turn(conversation := api.new_conversation(), "lead")
    for gate in gates:
        gate.wait_until_reached()
    first = next(child for child in children(api, conversation) if child["title"] == "t0")
    watched = api.sse("GET", f"/conversations/{first['conversationId']}/stream")
    watched.until_text("So far.")
    assert f"/conversation/{conversation}/turn/" in node_of(api, first)
    api.ok("POST", "/admin/actors/kill", {"path": node_of(api, first)})
    assert watched.finish().meta["outcome"] == "interrupted"
    for gate in gates[1:]:
        gate.open()
    assert statuses(turn.finish()) == ["failed"] + ["succeeded"] * 49
    told = results_in(crew.requests["lead"][-1])
    assert sum("did not finish (interrupted)" in text and "So far." in text for text in told) == 1

    crew.scripts |= {"top": [calling(specialist("middle"))], "middle": [calling(specialist("leaf"))]}
    crew.scripts["leaf"] = [chat_answer(leaf := Gate())]
    turn = api.start_turn(conversation, "top")
    leaf.wait_until_reached()
    assert [node["tool"] for node in tree(api, conversation)["nodes"]] == ["run_specialist", "run_specialist", None]
    api.ok("POST", f"/conversations/{conversation}/stop")
    assert states(api, conversation) == ["cancelled"] * 3
    assert not [path for path in api.actors() if "/turn/" in path]
    leaf.wait_for_hang_up()


def test_a_childs_request_shows_at_the_top_and_either_answer_lets_the_work_go_on(api, provider, project, working):
    crew = Crew(
        provider,
        lead=[calling(specialist("yes"), specialist("no"))],
        yes=[calling(write("yes.txt")), chat_answer("Written.")],
        no=[calling(write("no.txt")), chat_answer("I may not.")],
    )
    turn = api.start_turn(working, "lead")
    eventually(lambda: states(api, working) == ["paused"] * 3)
    eventually(lambda: api.conversation(working)["status"] == "waiting_approval")
    asked = {one["input"]["path"]: one["id"] for one in pending(api, working)}
    api.ok("POST", f"/autonomy/approvals/{asked['yes.txt']}/approve", {})
    api.ok("POST", f"/autonomy/approvals/{asked['no.txt']}/reject")
    assert [row["output"] for row in rows(turn.finish())] == ["Written.", "I may not."]
    assert [file.name for file in project.iterdir()] == ["yes.txt"]

    # The parent's standing rule holds below it. A host that only the parent's model named is not the user's word.
    allow(api, "write_file", conversationId=working)
    crew.scripts["again"] = [calling(specialist("https://model-named.invalid ruled"))]
    crew.scripts["ruled"] = [calling(write("ruled.txt"), ("web_fetch", {"url": "https://model-named.invalid/"}))]
    turn = api.start_turn(working, "again")
    eventually(lambda: states(api, working) == ["paused"] * 2)
    assert [one["reason"] for one in pending(api, working)] == ["unnamed_host"]
    assert (project / "ruled.txt").exists()
    api.ok("POST", f"/conversations/{working}/stop")
    assert turn.finish().meta["outcome"] == "stopped" and pending(api, working) == []
    assert states(api, working) == ["cancelled"] * 2

    crew.scripts |= {"last": [calling(specialist("guarded"))], "guarded": [calling(write(".envrc"))]}
    turn = api.start_turn(working, "last")
    eventually(lambda: pending(api, working))
    api.ok("DELETE", f"/conversations/{working}")
    assert turn.finish().meta["outcome"] == "stopped"
    assert api.ok("GET", "/autonomy/approvals")["approvals"] == []


def test_after_a_crash_a_child_reads_interrupted_and_does_not_run_again(api, provider, daemon):
    crew = Crew(provider, lead=[calling(specialist("slow"))], slow=[chat_answer(gate := Gate())])
    api.start_turn(conversation := api.new_conversation(), "lead")
    gate.wait_until_reached()
    daemon.kill()
    api = daemon.start().api
    eventually(lambda: [node["outcome"] for node in tree(api, conversation)["nodes"]] == ["interrupted"] * 2)
    assert len(crew.requests["slow"]) == 1


def test_circles_depth_fan_out_and_spend_each_have_an_ending(tmp_path, provider):
    config = "delegation: {maxDepth: 2, maxChildren: 3, maxCostUsd: 1}\nmodel.pricing.fake-small: {input: 1, output: 1}"
    with Daemon(tmp_path, config) as daemon:
        (api := daemon.api).use(provider)
        api.ok("PATCH", "/agents/writer", {"tools": []})
        dear = calling(read("nothing"))
        dear.steps.insert(-1, usage(prompt=2_000_000))
        crew = Crew(
            provider,
            lead=[calling(specialist("me", "Engineer"), specialist("onward", "Writer"))],
            onward=[calling(specialist("back", "Engineer"), specialist("deepest"))],
            deepest=[calling(specialist("beyond"))],
            wide=[
                calling(("run_specialist", {"task": "a", "more": ["b", " "]})),
                calling(specialist("c")),
                calling(specialist("d")),
            ],
            b=[chat_answer("Bee.")],
            spend=[calling(specialist("dear")), calling(specialist("late"))],
            dear=[dear],
        )
        conversation = api.new_conversation(agentId="engineer")
        assert codes(api.turn(conversation, "lead")) == ["delegation_to_self", None]
        below = [api.conversation(one["conversationId"])["messages"][1] for one in children(api, conversation)]
        assert [reply["toolCalls"][0]["code"] for reply in below] == ["delegation_circle", "not_offered"]
        assert codes(wide := api.turn(conversation, "wide")) == ["child_unfinished", None, "delegation_too_many"]
        assert rows(wide)[0]["output"].startswith("Task 1:\nDone.\n\nTask 2:\nBee.\n\nTask 3:\nIt was not started.")
        assert codes(api.turn(conversation, "spend")) == ["child_unfinished", "delegation_budget"]
        shown = tree(api, conversation)
        assert shown["nodes"][1]["error"]["code"] == "delegation_budget" and 2 <= shown["cost"]["usd"] < 2.1
        assert shown["cost"]["usd"] < shown["conversationUsd"] < 2.1
        assert len(crew.requests["dear"]) == 1 and not {"me", "back", "beyond", "late"} & crew.requests.keys()


def test_a_cli_that_waits_for_children_holds_no_slot_and_trips_no_timeout(tmp_path, provider):
    config = NO_SPARES + "model.cli.toolTimeoutMs: 1500"
    with with_fake_cli(tmp_path, config) as daemon:
        (api := daemon.api).use(provider)
        api.ok("PATCH", CLI, {"maxConcurrent": 1})
        api.ok("PATCH", "/model/providers/vllm", {"maxConcurrent": 1})
        api.ok("PUT", "/routing/tiers/heartbeat", {"model": {"providerId": "vllm", "modelId": "fake-small"}})
        api.ok("PATCH", "/agents/tester", {"modelId": "fake-small"})
        cli = {"providerId": "claude-code", "modelId": "claude-code-default"}
        conversation = api.new_conversation(title="Lead", **cli)

        def delegate(*steps):
            return ["bridged", "run_specialist", {"task": claude_cli.script(*steps)}]

        turn = play(api, conversation, delegate(delegate(["say", "From below."])))
        assert (turn.meta["outcome"], turn.text) == ("completed", "From below.")

        # The child and its judge share one slot, and the child outlasts the parent's limit for a silent tool.
        def answer(request):
            if "tools" not in request.body:
                return chat_answer("ALLOW")
            return chat_answer(gate, "Tested.") if results_in(request.body) else calling(write("t.txt"))

        provider.answer, gate = answer, Gate()
        task = ["bridged", "run_specialist", {"task": "test", "specialist": "Tester"}]
        turn = api.start_turn(conversation, claude_cli.script(task))
        gate.wait_until_reached()
        # Meanwhile another turn has the CLI's one slot, and does run into that limit.
        hanging = play(api, api.new_conversation(title="Other", **cli), ["line", ASKS_TO_READ], "hang")
        assert hanging.meta["error"]["code"] == "tool_timeout"
        gate.open()
        assert (turn.finish().text, turn.frames[-1]["message"]["attachments"][0]["name"]) == ("Tested.", "t.txt")

        turn = api.start_turn(conversation, claude_cli.script(delegate(["say", "Here."], "fork", "hang")))
        eventually(lambda: any("sleep" in process.name() for process in processes(daemon)))
        api.ok("POST", f"/conversations/{conversation}/stop")
        assert turn.finish().meta["outcome"] == "stopped" and not processes(daemon)

        # What is said to a local model goes to no CLI, whichever an agent names.
        api.ok("PATCH", "/agents/tester", cli)
        Crew(provider, lead=[calling(specialist("private", "Tester"))])
        api.turn(local := api.new_conversation(title="Local"), "lead")
        meta = api.conversation(children(api, local)[0]["conversationId"])["messages"][1]["turnMeta"]
        assert (meta["provider"], meta["notices"]) == ("vllm", [{"code": "kept_local"}])


ASKS_TO_READ = {
    "type": "control_request",
    "request_id": "asked",
    "request": {"subtype": "can_use_tool", "tool_name": "Read", "input": {"file_path": "a"}, "tool_use_id": "use:1"},
}


@pytest.mark.config(FAKE_IS_REMOTE)
def test_private_values_keep_their_meaning_between_parent_and_child(api, provider):
    crew = Crew(provider, lead=[calling(specialist("[EMAIL_2] greet"))], greet=[chat_answer("To [EMAIL_1].")])
    turn = api.turn(api.new_conversation(), "ada@firma.de and bob@firma.de lead")
    assert rows(turn)[0]["output"] == "To bob@firma.de."
    assert results_in(crew.requests["lead"][-1]) == ["To [EMAIL_2]."]
    assert "firma" not in json.dumps(provider.calls)


def test_a_small_window_does_without_delegation_before_it_does_without_tools(api, provider):
    crew, offered = Crew(provider), []
    for window in range(2048, 6145, 256):
        api.ok("PATCH", "/model/providers/vllm/models/fake-small", {"contextWindow": window})
        api.turn(api.new_conversation(), name := f"w{window}")
        offered.append(("read_file" in crew.tools(name), "run_specialist" in crew.tools(name)))
    assert offered == sorted(offered) and {(True, False), (True, True)} <= set(offered)
