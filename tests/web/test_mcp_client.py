"""MCP tools in a turn. One daemon serves them all, since each pays for importing the SDK."""

import json
import sys
from pathlib import Path

import psutil
import pytest

from tests.fakes import mcp_server, streams
from tests.fakes.agent import allow, calling, results_in, rows, statuses
from tests.fakes.mcp_admin import add, awaited, called, card, question_in, sign_in
from tests.fakes.mcp_server import PNG, Remote, stdio, tool
from tests.fakes.provider import json_response
from tests.fakes.strict import Strict
from tests.fakes.wire import PROVIDER_IDS
from tests.harness import Daemon, eventually

MB = 10**6


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("mcp"), "privacy.loopbackIsLocal: false", A_SECRET="the daemon's") as running:
        yield running
    running.assert_nothing_crashed()


@pytest.fixture(autouse=True)
def tidy(api):
    yield
    for server in api.ok("GET", "/mcp/servers")["servers"]:
        api.ok("DELETE", f"/mcp/servers/{server['id']}")
    for rule in api.ok("GET", "/autonomy/rules")["rules"]:
        api.ok("DELETE", f"/autonomy/rules/{rule['id']}")
    api.ok("PUT", "/autonomy/ladder", {})


@pytest.fixture
def chat(api):
    return api.new_conversation(title="MCP")


@pytest.fixture
def call(api, provider):
    return lambda *arguments, **fields: called(api, provider, *arguments, **fields)


@pytest.fixture
def fake(api):
    return add(api, stdio())


def defined(request):
    return {one["function"]["name"]: one["function"] for one in request["tools"]}


def comes_to_rest(daemon):
    return eventually(lambda: psutil.Process(daemon.process.pid).cpu_percent(0.05) == 0)


def notices(turn):
    return {notice["code"]: notice for notice in turn.meta["notices"]}


class TestGate:
    def test_a_read_runs_and_anything_else_needs_a_person_or_a_rule(self, api, call, chat, fake):
        assert call("mcp_fake_echo", {"text": "hi", "left": None})["output"] == 'echo got {"text": "hi"}'
        row = call("mcp_fake_send", {"text": "hi"}, chat)
        assert (row["status"], row["code"]) == ("needs_approval", "mcp_tool")
        assert "send" not in call("mcp_fake_seen")["output"]
        api.ok("POST", f"/autonomy/approvals/{row['approvalId']}/approve", {"continue": True})
        assert statuses(api.sse("GET", f"/conversations/{chat}/stream").finish()) == ["succeeded"]
        assert api.post("/autonomy/rules", json={"tool": "mcp_fake_sned"}).status_code == 400
        allow(api, "mcp_fake_send")
        assert call("mcp_fake_send")["status"] == "succeeded"

    def test_only_an_admin_lets_a_local_server_act(self, api, daemon, provider, fake):
        user = daemon.add_user("plain", "user")
        allow(user, "mcp_fake_send")
        chat = user.new_conversation(title="MCP")
        for decision in ("reject", "approve"):
            path = f"/autonomy/approvals/{called(user, provider, 'mcp_fake_send', {}, chat)['approvalId']}"
            assert user.post(f"{path}/approve", json={}).status_code == 403
            api.ok("POST", f"{path}/{decision}", {})
        assert called(user, provider, "mcp_fake_send", {}, chat)["status"] == "succeeded"
        with Remote() as remote:
            add(api, {"name": "far", "url": remote.url})
            allow(user, "mcp_far_send")
            assert called(user, provider, "mcp_far_send")["status"] == "succeeded"

    def test_rules_and_approvals_end_with_their_server(self, api, call, chat, fake):
        def ruled():
            return {rule["tool"] for rule in api.ok("GET", "/autonomy/rules")["rules"]}

        other = add(api, stdio("fake_b") | {"enabled": False}, "disabled")
        api.ok("POST", f"/autonomy/approvals/{call('mcp_fake_send', {}, chat)['approvalId']}/approve", {})
        allow(api, "mcp_fake_send", "mcp_fake_b_send")
        api.ok("PUT", f"/mcp/servers/{other['id']}", {"env": {"KEY": "another"}})
        api.ok("DELETE", f"/mcp/servers/{fake['id']}")
        add(api, stdio())
        assert call("mcp_fake_send", {}, chat)["status"] == "needs_approval" and ruled() == {"mcp_fake_b_send"}
        api.ok("PUT", f"/mcp/servers/{other['id']}", {"args": "other.py"})
        assert ruled() == set()

    def test_unattended_reads_go_by_the_ladder_and_the_rest_always_waits(self, api, call, fake):
        allow(api, "mcp_fake_send")
        assert call("mcp_fake_echo", attended=False)["code"] == "autonomy"
        api.ok("PUT", "/autonomy/ladder", {"mcp": "auto"})
        assert call("mcp_fake_echo", attended=False)["status"] == "succeeded"
        assert call("mcp_fake_send", attended=False)["status"] == "needs_approval"
        assert json.loads(call("mcp_fake_ask", attended=False)["output"]) == {"action": "cancel"}

    def test_an_agent_gets_the_tools_on_its_list(self, api, provider, call, fake):
        def conversation(*tools):
            return api.new_conversation(
                title="MCP", agentId=api.ok("POST", "/agents", {"name": "A", "tools": tools})["id"]
            )

        assert call("mcp_fake_seen", {}, conversation("mcp_fake_echo"))["status"] == "denied"
        assert set(defined(provider.calls[-1])) == {"mcp_fake_echo", "memory_search", "memory_expand"}
        assert call("mcp_fake_seen", {}, conversation(fake["allTools"]))["status"] == "succeeded"
        assert api.post("/agents", json={"name": "A", "tools": ["mcp_fake_ehco"]}).status_code == 400

    def test_a_placeholder_stays_one_and_a_result_is_masked(self, provider, call, fake):
        row = call("mcp_fake_echo", {"text": "[EMAIL_1] bo@example.org"}, content="I am anna@example.org")
        assert row["output"] == 'echo got {"text": "[EMAIL_1] bo@example.org"}'
        assert "@example.org" not in json.dumps(provider.calls[-1])

    def test_stop_cancels_the_call_and_resume_repeats_nothing_unasked(self, api, daemon, provider, call, chat, fake):
        allow(api, "mcp_fake_send", "mcp_fake_hang_acting")
        step = [("mcp_fake_send", {"text": "once"}), ("mcp_fake_hang_acting", {})]
        provider.script(calling(*step))
        turn = api.start_turn(chat)
        while (progress := turn.until("notice"))["code"] != "tool_progress":
            pass
        api.ok("POST", f"/conversations/{chat}/stop")
        assert statuses(turn.finish()) == ["succeeded", "unknown"] and comes_to_rest(daemon)
        assert (progress["callId"], progress["progress"], progress["total"]) == (rows(turn)[1]["id"], 1, 4)
        provider.script(calling(*step))
        resumed = api.sse("POST", f"/conversations/{chat}/resume").finish()
        assert [row["code"] for row in rows(resumed)] == ["already_done", "repeats_unknown"]
        seen = json.loads(call("mcp_fake_seen")["output"])
        assert seen[-4:] == ["send", "hang_acting", "notifications/cancelled", "seen"]


class TestContent:
    def test_an_image_reaches_the_row_and_the_model_until_it_is_refused(self, api, provider, call, chat, fake):
        (image,) = call("mcp_fake_picture", {}, chat)["images"]
        assert PNG in json.dumps(provider.calls[-1]) and image["mediaType"] == "image/png"
        api.turn(chat)
        assert PNG in json.dumps(provider.calls[-1])
        refusal = json_response({"error": {"message": "This model takes no image input"}}, 400)
        provider.script(calling(("mcp_fake_picture", {})), refusal)
        turn = api.turn(api.new_conversation(title="MCP"))
        assert turn.text == "Hello there." and PNG not in json.dumps(provider.calls[-1])

    @pytest.mark.parametrize("protocol", ["anthropic", "gemini", "responses", "ollama"])
    def test_every_protocol_takes_the_tools_and_an_image_result(self, api, provider, fake, protocol):
        strict = Strict(provider, protocol)
        api.use(provider, PROVIDER_IDS.get(protocol, protocol), strict.url)
        strict.answers.append({"calls": [streams.Call("call_1", "mcp_fake_picture", "{}")]})
        assert statuses(api.turn(api.new_conversation(title="MCP"))) == ["succeeded"]
        assert strict.refusals == [] and PNG in json.dumps(strict.accepted[-1])

    def test_a_question_is_a_form_that_only_its_user_answers(self, api, daemon, provider, chat, fake):
        provider.script(calling(("mcp_fake_ask", {})))
        question = question_in(turn := api.start_turn(chat))
        assert [(one["label"], one["kind"]) for one in question["fields"]] == [
            ("City", "text"),
            ("nights", "integer"),
            ("room", "choice"),
        ]
        assert [one["id"] for one in api.ok("GET", f"/conversations/{chat}/questions")["questions"]] == [question["id"]]
        path, answer = (
            f"/conversations/{chat}/questions/{question['id']}",
            {"action": "accept", "content": {"city": "Graz"}},
        )
        assert daemon.add_user("other", "admin").post(path, json=answer).status_code == 404
        assert api.post(path, json={"action": "accept"}).json()["field"] == "content.city"
        api.ok("POST", path, answer)
        assert json.loads(rows(turn.finish())[0]["output"])["content"] == {"city": "Graz", "nights": 2}
        assert notices(turn)["mcp_question_closed"]["action"] == "accept"
        assert api.post(path, json=answer).status_code == 404

    def test_a_specialists_question_is_answered_where_its_parent_waits(self, api, provider, chat, fake):
        provider.script(calling(("run_specialist", {"task": "book"})), calling(("mcp_fake_ask", {})))
        question = question_in(turn := api.start_turn(chat))
        api.ok("POST", f"/conversations/{chat}/questions/{question['id']}", {"action": "decline"})
        assert notices(turn.finish())["mcp_question_closed"]["action"] == "decline"

    def test_a_question_that_could_be_either_conversations_reaches_neither(self, api, provider, call, chat, fake):
        provider.script(calling(("mcp_fake_hang", {})))
        turn = api.start_turn(chat)
        while turn.until("notice")["code"] != "tool_progress":
            pass
        assert json.loads(call("mcp_fake_ask")["output"]) == {"action": "cancel"}
        api.ok("POST", f"/conversations/{chat}/stop")
        assert "mcp_question" not in notices(turn.finish())

    def test_resources_prompts_and_a_changed_list(self, api, call, fake):
        assert (fake["toolCount"], fake["resourceCount"], fake["promptCount"]) == (len(mcp_server.USUAL), 1, 1)
        assert "fake://guide" in call("read_resource")["output"]
        assert call("read_resource", {"server": "fake", "uri": "fake://guide"})["output"] == "Turn left."
        asked = {"name": "explain", "arguments": {"topic": "tides"}}
        assert api.ok("POST", f"/mcp/servers/{fake['id']}/prompts/get", asked) == {"text": "Explain tides."}
        call("mcp_fake_grow")
        eventually(lambda: card(api, fake)["toolCount"] == fake["toolCount"] + 1)
        assert call("mcp_fake_grown")["status"] == "succeeded"

    def test_a_secret_is_hidden_in_results_and_prompts(self, api, call):
        server = add(api, stdio() | {"env": {"API_KEY": "made-up-secret", "ROOT": "/srv/documents"}})
        assert call("mcp_fake_echo", {"text": "made-up-secret /srv/documents"})["output"].endswith(
            '"[hidden] /srv/documents"}'
        )
        asked = {"name": "explain", "arguments": {"topic": "made-up-secret"}}
        assert api.ok("POST", f"/mcp/servers/{server['id']}/prompts/get", asked) == {"text": "Explain [hidden]."}

    def test_split_characters_stay_whole_and_no_arguments_are_an_empty_object(self, api, provider, chat):
        add(api, stdio(drips=True, tools=[tool("now", description="é猫🙂")]))
        provider.script(calling(("mcp_fake_now", "")))
        assert [row["output"] for row in rows(api.turn(chat))] == ["now got {}"]
        assert provider.calls[-1]["messages"][-2]["tool_calls"][0]["function"]["arguments"] == "{}"
        assert "é猫🙂" in defined(provider.calls[-1])["mcp_fake_now"]["description"]

    def test_half_a_surrogate_pair_is_replaced(self, api, call):
        tools = [tool("cut", description="Cut \ud83d")]
        add(api, stdio(tools=tools))
        with Remote(tools=tools) as remote:
            add(api, {"name": "far", "url": remote.url})
            outputs = [call("mcp_fake_cut")["output"], call("mcp_far_cut")["output"]]
            remote.streams = False
            assert [*outputs, call("mcp_far_cut")["output"]] == ["cut \ufffd, whole \U0001f600"] * 3

    def test_the_current_revision_tells_of_changes_and_asks(self, api, provider, call, chat):
        script = str(Path(mcp_server.__file__).with_name("mcp_current.py"))
        server = add(api, {"name": "new", "command": sys.executable, "args": ["-P", script]})
        assert server["protocolVersion"] == "2026-07-28"
        provider.script(calling(("mcp_new_ask", {})))
        question = question_in(turn := api.start_turn(chat))
        api.ok(
            "POST",
            f"/conversations/{chat}/questions/{question['id']}",
            {"action": "accept", "content": {"city": "Pécs"}},
        )
        assert rows(turn.finish())[0]["output"] == "Off to Pécs."
        call("mcp_new_grow")
        eventually(lambda: card(api, server)["toolCount"] == 3)


class TestManyAndOddTools:
    def test_long_and_illegal_names_are_mapped_back(self, api, call):
        own = ["s" * 69 + "a", "s" * 69 + "b"]
        server = add(api, stdio("Web Search (EU)", tools=list(map(tool, own))))
        names = [one["name"] for one in api.ok("GET", f"/mcp/servers/{server['id']}")["tools"]]
        assert [call(name)["output"].split()[0] for name in names] == own
        # Stored rules and histories hold such names, so they must not change.
        assert names[0] == f"mcp_Web-Search-EU_{'s' * 37}-d462879d"

    def test_a_schema_is_mended_and_a_hopeless_tool_is_left_out(self, api, provider, chat):
        odd = {"properties": {"tags": {"type": "array"}, "any": True}, "required": ["tags", "ghost"]}
        tools = [tool("odd", odd), tool("lost", {"$ref": "#/nowhere"}), tool("text", "a string"), 7]
        assert [one["tool"] for one in add(api, stdio(tools=tools))["leftOut"]] == ["lost", "text", ""]
        assert notices(api.turn(chat))["mcp_tools_left_out"]["tools"][:2] == ["lost", "text"]
        assert defined(provider.calls[-1])["mcp_fake_odd"]["parameters"] == {
            "type": "object",
            "properties": {"tags": {"type": "array", "items": {}}, "any": {}},
            "required": ["tags"],
        }

    def test_three_hundred_tools_are_found_on_demand(self, api, provider, chat):
        api.turn(api.new_conversation(title="MCP"))
        without = len(json.dumps(provider.calls[-1]))
        assert add(api, stdio(many_tools=300))["toolCount"] == 300
        provider.script(calling(("tool_search", {"query": "topic271"})), calling(("mcp_fake_record_271", {})))
        turn = api.turn(chat)
        first, second, _ = provider.calls[-3:]
        assert statuses(turn) == ["succeeded"] * 2 and "tools_on_demand" in notices(turn)
        assert len(json.dumps(first)) - without < 2000
        assert defined(second).keys() - defined(first).keys() == {"mcp_fake_record_271"}
        api.turn(chat)
        assert "mcp_fake_record_271" in defined(provider.calls[-1])

    def test_however_many_were_found_no_request_holds_over_128(self, api, provider, chat):
        small = [{"name": f"t{n}", "description": f"group{n // 6}", "inputSchema": {}} for n in range(150)]
        add(api, stdio(tools=small))
        provider.script(calling(*[("tool_search", {"query": f"group{n}"}) for n in range(25)]))
        assert notices(api.turn(chat))["tools_on_demand"]["count"] >= 150
        assert len(provider.calls[-1]["tools"]) == 128 and "mcp_fake_t149" in defined(provider.calls[-1])


class TestBadServers:
    def test_one_that_is_missing_dying_or_mute_costs_only_its_card(self, api, chat):
        dying = {"name": "dying", "command": sys.executable, "env": {"KEY": "made-up-secret"}}
        dying["args"] = "-c \"import os; exit('bad key ' + os.environ['KEY'])\""
        assert add(api, dying, "error")["error"] == {
            "code": "mcp_exited",
            "detail": "The server's process ended with status 1.",
            "output": "bad key [hidden]",
        }
        missing = add(api, {"name": "missing", "command": "no-such-program"}, "error")
        assert "no-such-program" in missing["error"]["detail"]
        assert api.ok("POST", f"/mcp/servers/{missing['id']}/test")["code"] == "mcp_not_started"
        no_uv = add(api, {"name": "time", "command": "uvx", "env": {"PATH": "/nowhere"}}, "error")
        assert no_uv["error"]["code"] == "mcp_needs_uv"
        api.ok("DELETE", f"/mcp/servers/{no_uv['id']}")
        add(api, stdio(mute=True), "connecting")
        turn = api.turn(chat)
        assert turn.text == "Hello there." and [one["code"] for one in turn.meta["notices"]] == ["mcp_unavailable"] * 3

    def test_logs_on_stdout_and_long_lines_leave_it_connected(self, api, provider, call):
        add(api, stdio(noisy=True, hates_probes=True))
        long = call("mcp_fake_big", {"text": str(2 * MB)})
        assert long["status"] == "succeeded" and long["output"].endswith("cut at 64 KiB.]")
        assert call("mcp_fake_big", {"text": str(50 * MB)})["code"] == "mcp_too_large"
        assert (call("mcp_fake_fail")["status"], results_in(provider.calls[-1])) == ("failed", ["No such record."])
        assert json.loads(call("mcp_fake_seen")["output"]).count("big") == 2

    def test_a_listing_that_fails_beside_a_call_leaves_the_call_alone(self, api, provider, call, chat, fake):
        provider.script(calling(("mcp_fake_hang", {})))
        turn = api.start_turn(chat)
        while turn.until("notice")["code"] != "tool_progress":
            pass
        assert api.ok("POST", f"/mcp/servers/{fake['id']}/test")["toolCount"] == fake["toolCount"]
        assert "hang" in json.loads(call("mcp_fake_seen")["output"])
        api.ok("POST", f"/conversations/{chat}/stop")
        assert "failed" not in statuses(turn.finish())

    def test_a_process_starts_in_an_empty_folder_or_the_one_given(self, api, daemon, call, tmp_path):
        def folder():
            return Path(json.loads(call("mcp_fake_environment")["output"])["cwd"])

        server = add(api, stdio("fake", "."))
        path = f"/mcp/servers/{server['id']}"
        assert folder().name == server["id"] and not any(folder().iterdir())
        for change in ({"args": "../.."}, {"cwd": "../.."}, {"cwd": str(daemon.home / "data")}):
            assert api.put(path, json=change).json()["code"] == "memory_store_blocked"
        api.ok("PUT", path, {"cwd": str(tmp_path), "disabledTools": ["echo"]})
        api.ok("PUT", path, {"enabled": True})
        assert awaited(api, server)["toolCount"] == server["toolCount"] - 1
        assert folder() == tmp_path and call("mcp_fake_echo")["status"] != "succeeded"
        api.ok("PUT", path, {"cwd": str(tmp_path / "missing")})
        assert "missing" in awaited(api, server, "error")["error"]["detail"]

    def test_a_crash_fails_its_call_and_the_next_finds_it_back(self, api, provider, chat, fake):
        allow(api, "mcp_fake_crash")
        provider.script(*(calling((f"mcp_fake_{name}", {})) for name in ("crash", "echo", "crash")))
        crash, echo, again = rows(api.turn(chat))
        assert crash["status"] == "failed" and "status 3" in crash["output"]
        assert (echo["status"], again["code"]) == ("succeeded", "repeats_unknown")

    def test_no_process_outlives_a_restart_a_change_or_a_removal(self, api):
        server, path = add(api, stdio(forks=True)), "root/backends/mcp/server/fake"
        endings = [lambda: api.ok("POST", "/admin/actors/kill", {"path": path})] * 2
        endings += [lambda: api.ok("PUT", f"/mcp/servers/{server['id']}", {"env": {"A": "b"}})]
        for end in [*endings, lambda: api.ok("DELETE", f"/mcp/servers/{server['id']}")]:
            pid = eventually(lambda: api.actors().get(path, {}).get("process"))["pid"]
            awaited(api, server)
            process = psutil.Process(pid)
            family = [process, *process.children(recursive=True)]
            assert len(family) == 2
            end()
            eventually(lambda family=family: not any(one.is_running() for one in family))

    def test_a_process_gets_its_own_variables_and_none_of_the_daemons(self, api, call):
        server = add(api, stdio("fake", "two words") | {"env": {"TOKEN": "made-up-token", "OLD": "x"}})
        api.ok("PUT", f"/mcp/servers/{server['id']}", {"args": server["argsLine"] + ' "it\'s"', "env": {"TOKEN": None}})
        awaited(api, server)
        seen = json.loads(call("mcp_fake_environment")["output"])
        assert seen["argv"][-2:] == ["two words", "it's"] and seen["env"]["TOKEN"] == "[hidden]"
        assert not {"OLD", "A_SECRET", "EYAS_SETUP_PASSWORD"} & seen["env"].keys()


class TestRemote:
    @pytest.mark.parametrize("transport", ["http", "sse"])
    def test_a_502_a_huge_answer_or_a_forgotten_session_costs_one_call_at_most(self, api, daemon, call, transport):
        with Remote(key="made-up-key") as remote:
            server = add(api, {"name": "far", "transport": transport, "url": remote.url}, "needs_sign_in")
            api.ok("PUT", f"/mcp/servers/{server['id']}", {"apiKey": "wrong"})
            assert awaited(api, server, "error")["error"]["code"] == "mcp_key_refused"
            api.ok("PUT", f"/mcp/servers/{server['id']}", {"apiKey": "made-up-key"})
            assert awaited(api, server)["auth"] == "api_key"
            remote.status = 502
            assert "HTTP 502" in call("mcp_far_echo")["output"] and comes_to_rest(daemon)
            remote.status, remote.streams = None, transport == "sse"
            assert call("mcp_far_big", {"text": str(20 * MB)})["code"] == "mcp_too_large"
            remote.streams, remote.session = True, "2"
            assert call("mcp_far_echo")["status"] == "succeeded"
        assert call("mcp_far_echo")["code"] == "mcp_unreachable"

    def test_oauth_signs_in_refreshes_and_signs_out(self, api, daemon, call):
        with Remote(oauth=True) as remote:
            server = add(api, {"name": "far", "url": remote.url}, "needs_sign_in")
            forged = api.get("/mcp/oauth/x/callback?code=c&state=guess")
            assert forged.headers["location"] == "/mcp-settings?signInError=mcp_sign_in_unknown"
            assert sign_in(api, server) == f"/mcp-settings?signedIn={server['id']}"
            assert (card(api, server)["status"], card(api, server)["auth"]) == ("connected", "oauth")
            remote.valid = set()
            assert call("mcp_far_echo")["status"] == "succeeded"
            assert remote.grants == ["authorization_code", "refresh_token"]
            assert "made-up" not in str(daemon.query("SELECT * FROM mcp_oauth")) + daemon.log
            assert api.ok("DELETE", f"/mcp/servers/{server['id']}/oauth")["server"]["status"] == "needs_sign_in"
