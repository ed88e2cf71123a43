from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

from tests.fakes import streams
from tests.fakes.provider import FakeProvider, Gate, Response, json_response
from tests.harness import FAKE_KEY, OWNER, Daemon, eventually

VLLM = "/model/providers/vllm"


def switches(api):
    return {model["id"]: (model["enabled"], model["missing"]) for model in api.ok("GET", VLLM)["models"]}


def test_a_provider_is_not_contacted_before_it_is_enabled(daemon, provider):
    daemon.api.ok("PATCH", VLLM, {"baseUrl": provider.url})
    assert daemon.api.post(f"{VLLM}/models/refresh").json()["code"] == "provider_disabled"
    assert provider.requests == []


def test_a_key_and_a_url_work_as_they_are_pasted(daemon, provider):
    pasted = {"enabled": True, "baseUrl": f" {provider.url}/ \n", "apiKey": f"\u00a0{FAKE_KEY}\r\n"}
    answer = daemon.api.patch(VLLM, json=pasted)
    assert answer.json()["baseUrl"] == provider.url and FAKE_KEY not in answer.text
    daemon.api.ok("POST", f"{VLLM}/models/refresh")
    assert (provider.requests[0].path, provider.requests[0].headers["authorization"]) == (
        "/v1/models",
        f"Bearer {FAKE_KEY}",
    )
    for field, value in [
        ("apiKey", "one\r\nX-Injected: two"),
        *[("baseUrl", url) for url in ("ftp://x", "http://", "http://a:b@x", "http://x:port", "http://x/a b", "x")],
        ("maxConcurrent", 0),
    ]:
        assert daemon.api.patch(VLLM, json={field: value}).json()["field"] == field
    assert daemon.api.patch("/model/providers/nope", json={}).status_code == 404


def test_a_key_does_not_follow_its_provider_to_another_origin(api, provider):
    assert api.ok("PATCH", VLLM, {"baseUrl": f"{provider.origin}/other"})["hasApiKey"]
    with FakeProvider() as elsewhere:
        assert not api.ok("PATCH", VLLM, {"baseUrl": elsewhere.url})["hasApiKey"]
        api.ok("POST", f"{VLLM}/models/refresh")
        assert "authorization" not in elsewhere.requests[0].headers


def test_a_refresh_marks_and_restores_and_respects_the_users_switch(api, provider):
    odd = "/models/org/a b:1%"
    provider.models = ["fake-small", "fake-large", odd, "text-embedding-3"]
    api.ok("POST", f"{VLLM}/models/refresh")
    api.ok("PATCH", f"{VLLM}/models/{quote(odd, safe='')}", {"enabled": False, "contextWindow": 9000})

    provider.models = ["fake-small"]
    assert api.ok("POST", f"{VLLM}/models/refresh")["missing"] == ["fake-large", odd]
    assert switches(api) == {"fake-small": (True, False), "fake-large": (False, True), odd: (False, True)}

    provider.models = ["fake-small", "fake-large", odd]
    refreshed = api.ok("POST", f"{VLLM}/models/refresh")
    assert refreshed["restored"] == ["fake-large", odd] and refreshed["models"][2]["contextWindow"] == 9000
    assert switches(api) == {"fake-small": (True, False), "fake-large": (True, False), odd: (False, False)}


def test_a_failed_refresh_changes_nothing(api, provider):
    before = switches(api)
    for response, code in [
        (json_response({"error": "no"}, 401), "ModelDiscoveryFailed"),
        (Response([b"<html>Sign in</html>"], headers={"content-type": "text/html"}), "ModelDiscoveryFailed"),
        (json_response({"data": None}), "ModelDiscoveryEmpty"),
    ]:
        provider.listing = lambda request, response=response: response
        failed = api.post(f"{VLLM}/models/refresh")
        assert (failed.status_code, failed.json()["code"], switches(api)) == (502, code, before)

    provider.listing = lambda request: json_response({"detail": "Not Found"}, 404)
    assert api.post(f"{VLLM}/models/refresh").json()["failure"] == "no_model_list"


def test_a_refresh_is_a_job_in_the_tree_that_can_be_killed(api, provider):
    gate = Gate()
    provider.listing = lambda request: Response([gate])
    with ThreadPoolExecutor(1) as pool:
        refresh = pool.submit(api.post, f"{VLLM}/models/refresh")
        gate.wait_until_reached()
        api.ok(
            "POST", "/admin/actors/kill", {"path": next(p for p in api.actors() if p.startswith("root/jobs/refresh/"))}
        )
        assert refresh.result().status_code == 502


def test_secrets_and_text_stay_out_of_the_log_and_keys_out_of_the_files(tmp_path, provider):
    with Daemon(tmp_path, "log:\n  level: debug\n") as daemon:
        daemon.api.use(provider)
        session = daemon.login("owner")
        provider.script(json_response({"error": {"message": f"{FAKE_KEY} said marmalade"}}, 400))
        conversation = session.new_conversation()
        session.turn(conversation, "marmalade")
        session.post(f"/conversations/{conversation}/messages", json={"content": ["marmalade"]})
        token = session.headers["authorization"].split()[1]
        files = list((daemon.home / "data").rglob("*"))
        assert all(path.stat().st_mode & 0o077 == 0 for path in [daemon.home / "data", *files])
        everything = b"".join(path.read_bytes() for path in files if path.is_file())
        assert b"marmalade" in everything
        assert not any(secret.encode() in everything for secret in (FAKE_KEY, token, OWNER["password"]))
        daemon.stop()
        daemon.start().api.turn(conversation)
        assert provider.requests[-1].headers["authorization"] == f"Bearer {FAKE_KEY}"
    assert '"turn_ended"' in daemon.log
    assert not any(secret in daemon.log for secret in (FAKE_KEY, token, OWNER["password"], "marmalade"))


def test_any_number_of_endpoints_can_be_added_and_removed(daemon, provider):
    api, new = daemon.api, {"name": " My  Gateway ", "baseUrl": f"{provider.url}/", "apiKey": FAKE_KEY}
    added = [api.ok("POST", "/model/providers", new | {"name": name}) for name in (" My  Gateway ", "My gateway!")]
    assert [(one["id"], one["name"]) for one in added] == [
        ("custom-my-gateway", "My Gateway"),
        ("custom-my-gateway-2", "My gateway!"),
    ]
    assert api.post("/model/providers", json=new | {"name": "openai"}).json()["field"] == "name"
    api.ok("POST", "/model/providers/custom-my-gateway/models/refresh")
    daemon.stop()
    api = daemon.start().api
    assert api.turn(api.new_conversation()).meta["provider"] == "custom-my-gateway"

    assert api.delete(VLLM).json()["code"] == "provider_built_in"
    api.ok("DELETE", "/model/providers/custom-my-gateway")
    secrets = api.get("/secrets")
    assert [secret["name"] for secret in secrets.json()["secrets"]] == ["custom-my-gateway-2-api-key"]
    assert FAKE_KEY not in secrets.text and daemon.query("SELECT count(*) FROM secrets") == [(1,)]


def test_a_provider_offers_its_known_models_until_it_has_been_asked(daemon, provider):
    api, path = daemon.api, "/model/providers/openai"
    known = {model["id"]: model for model in api.ok("GET", path)["models"]}["gpt-5.5"]
    assert known["reasoning"]["source"] == "catalog" and known["catalog"]["date"] and known["price"]["input"] > 0
    api.ok("PATCH", path, {"enabled": True, "baseUrl": provider.url})
    provider.models = ["unheard-of", "gpt-5.5"]
    refreshed = api.ok("POST", f"{path}/models/refresh")
    assert (refreshed["models"][0], refreshed["missing"]) == (known, [])
    assert [refreshed["models"][1][fact] for fact in ("contextWindow", "reasoning", "price")] == [None] * 3


def test_a_refused_key_shows_until_it_is_replaced(api, provider):
    provider.script(json_response({"error": "no"}, 401))
    api.turn(api.new_conversation())
    assert api.ok("GET", VLLM)["authFailed"]
    assert not api.ok("PATCH", VLLM, {"apiKey": "another-made-up-key"})["authFailed"]


def test_an_enabled_ollama_is_read_when_connected_and_at_each_start(daemon, provider):
    streams.speak(provider, "ollama")
    path = "/model/providers/ollama"
    assert daemon.api.ok("PATCH", path, {"enabled": True, "baseUrl": provider.origin})["models"]
    provider.listing = lambda request: json_response({"models": [{"name": "pulled-meanwhile"}]})
    daemon.stop()
    api = daemon.start().api
    eventually(lambda: api.ok("GET", path)["models"][0]["id"] == "pulled-meanwhile")
