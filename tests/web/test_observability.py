import csv
import io

import httpx2
from prometheus_client.parser import text_string_to_metric_families

from tests.fakes.agent import calling, read
from tests.fakes.provider import DONE, Gate, Response, delta, json_response, usage
from tests.harness import Api, eventually
from tests.web.clis.kit import play, with_fake_cli

ODD_NAME = '=SUM(1,"Größe");@x'


def traces(api, **query):
    return api.ok("GET", "/observability/traces", params={"purpose": "chat", **query})["traces"]


def scrape(daemon, token):
    headers = {"authorization": f"Bearer {token}"} if token else {}
    return httpx2.get(f"{daemon.url}/metrics", headers=headers, trust_env=False, verify=False)


def successor(api, path):
    def running_again():
        node = api.actors().get(path)
        return node and (node["status"], node["restarts"]) == ("running", 1) and node

    return eventually(running_again)


def test_a_call_is_traced_summed_exported_and_counted(daemon, provider):
    api, provider.models = daemon.api, ["kimi-k3", ODD_NAME]
    api.use(provider, "kimi")
    details = {"prompt_tokens_details": {"cached_tokens": 30}, "completion_tokens_details": {"reasoning_tokens": 4}}
    provider.script(
        calling(read("a secret"), read("b")),
        Response([delta("stop", content="a secret"), usage(100, 10, cost=0.5, **details), DONE]),
        Response([delta("stop", content="a"), DONE]),
        json_response({"error": {"message": "a secret"}}, 400),
    )
    conversation = api.new_conversation(title="t", providerId="kimi", modelId="kimi-k3", effort="high")
    turn = api.turn(conversation, "a secret").frames[-1]["message"]["id"]
    with daemon.add_user("mia", "user") as mia:
        for _ in range(2):
            mia.turn(mia.new_conversation(title="t", providerId="kimi", modelId=ODD_NAME))
        failed, unpriced, answered, called = found = traces(api)
        assert (called["tools"], called["stopReason"], called["turnId"]) == ({"read_file": 2}, "tool_use", turn)
        tokens = {"inputTokens": 70, "cacheReadTokens": 30, "outputTokens": 10, "reasoningTokens": 4}
        rest = {"usd": 0.5, "costSource": "reported", "effortRequested": "high", "effortEffective": "high"}
        assert answered.items() >= (tokens | rest).items()
        assert (unpriced["usd"], unpriced["inputTokens"], failed["errorKind"]) == (None, None, "rejected")
        assert "secret" not in str(found)
        assert traces(api, failed=True) == [failed] and traces(api, conversationId=conversation) == [answered, called]
        first = api.ok("GET", "/observability/traces", params={"purpose": "chat", "limit": 3})
        assert first["traces"] + traces(api, before=first["before"]) == found

        assert traces(mia) == traces(api, userId=failed["userId"]) == [failed, unpriced]
        assert traces(mia, conversationId=conversation) == []
        for path in ("usage", "traces", "traces.csv"):
            assert mia.get(f"/observability/{path}", params={"userId": called["userId"]}).status_code == 403
        own = mia.ok("GET", "/observability/usage")
        assert own["total"].items() >= {"calls": 2, "failures": 1, "usd": None, "unpricedCalls": 1}.items()
        assert (own["users"], [one["model"] for one in own["models"]]) == ([], [ODD_NAME])
        exported = mia.get("/observability/traces.csv").content
    assert exported.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(exported.decode("utf-8-sig"))))
    assert [(row["user"], row["model"], row["usd"]) for row in rows] == [("mia", "'=SUM(1,\"Größe\");'@x", "")] * 2

    report = api.ok("GET", "/observability/usage")
    assert report["total"].items() >= {"calls": 4, "toolCalls": 2, "usd": called["usd"] + 0.5}.items()
    for facet in ("days", "providers", "models", "purposes", "users"):
        assert sum(one["calls"] for one in report[facet]) == 4, facet

    keys = {
        scope: api.ok("POST", "/api-keys", {"name": scope, "scopes": [scope]})["key"] for scope in ("chat", "metrics")
    }
    assert [scrape(daemon, key).status_code for key in (None, keys["chat"])] == [401, 403]
    with Api(daemon.url, keys["metrics"]) as scraper:
        assert scraper.get("/observability/usage").status_code == 403
    samples = [
        s for family in text_string_to_metric_families(scrape(daemon, keys["metrics"]).text) for s in family.samples
    ]

    def total(name, **labels):
        return sum(one.value for one in samples if one.name == name and one.labels.items() >= labels.items())

    assert total("eyas_model_calls_total", model=ODD_NAME, outcome="rejected") == 1
    assert total("eyas_model_tokens_total", kind="cache_read") == 30
    assert total("eyas_model_call_duration_seconds_count") == 4 and total("eyas_actors", status="running") > 10


def test_a_clis_tool_calls_are_traced(tmp_path):
    with with_fake_cli(tmp_path) as daemon:
        play(daemon.api, daemon.api.new_conversation(), ["bridged", "glob", {"pattern": "*"}])
        assert [trace["tools"] for trace in traces(daemon.api)] == [{"glob": 1}]


def test_an_admin_restarts_and_kills_and_a_kill_stays_on_record(api, daemon, provider):
    provider.say("begun", Gate())
    turn = api.start_turn(conversation := api.new_conversation())
    turn.until_text("begun")
    nodes, path = api.actors(), f"root/conversations/conversation/{conversation}"
    once = next(node for node in nodes.values() if node["kind"] == "turn")
    refusals = [api.post("/admin/actors/restart", json={"path": one}) for one in (once["path"], "root", "nobody")]
    assert [one.status_code for one in refusals] == [409, 400, 404] and not once["restartable"]

    api.ok("POST", "/admin/actors/restart", {"path": path})
    assert turn.finish().meta["outcome"] == "interrupted"
    assert successor(api, path)["lastExit"] == "restarted"
    for other in ("root/services", "root/store"):
        api.ok("POST", "/admin/actors/restart", {"path": other})
        assert successor(api, other)["lastExit"] == "restarted"
    assert api.turn(conversation).meta["outcome"] == "completed"

    api.ok("POST", "/admin/actors/kill", {"path": "hub"})
    (report,) = eventually(lambda: api.ok("GET", "/admin/crashes")["reports"])
    assert (report["path"], report["reason"]) == ("root/hub", "killed")
    assert daemon.query("SELECT id FROM users") == [(report["killedBy"],)]
    assert api.ok("GET", "/admin/crashes", params={"path": "root/store"})["reports"] == []
    assert api.ok("GET", "/admin/actors")["daemon"]["pid"] == daemon.process.pid
    with daemon.add_user("mia", "user") as mia:
        assert mia.get("/admin/crashes").status_code == 403
        assert mia.post("/admin/actors/restart", json={"path": "hub"}).status_code == 403
