from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

from tests.fakes.provider import FakeProvider, Gate, Response, json_response
from tests.harness import FAKE_KEY, OWNER, Daemon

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
