"""The device flow of the real Grok and Kimi."""

import pytest

from tests.fakes.oauth import TOKEN, USER_CODE, FakeOAuth
from tests.fakes.provider import FakeProvider, json_response
from tests.harness import eventually
from tests.real.acp_kit import CONFIG, model_for, no_notes
from tests.real.cli_kit import cli_daemon, loopback_only, programs

pytestmark = pytest.mark.real


def session_when(api, route, check):
    return eventually(lambda: check(session := api.ok("GET", route)["session"]) and session)


@pytest.mark.parametrize("provider_id", ["grok-cli", "kimi-cli"])
def test_a_denied_and_then_a_confirmed_code(provider_id, tmp_path):
    paths, provider = programs(provider_id), f"/model/providers/{provider_id}"
    route = f"{provider}/sign-in"
    with (
        loopback_only() as variables,
        FakeProvider() as model,
        FakeOAuth() as oauth,
        cli_daemon(tmp_path, paths, CONFIG, **variables, **oauth.variables) as daemon,
    ):
        api, home = daemon.api, daemon.home / "data" / "cli-homes" / provider_id
        scripted = model_for(model, provider_id).answer
        model.answer = lambda request: scripted(request) if "stream" in (request.body or {}) else json_response({}, 404)
        if provider_id == "kimi-cli":
            listed = json_response({"data": [{"id": "kimi-for-coding", "limit": {"context": 262_144}}]})
            model.listing = lambda request: listed if request.path.endswith("/models") else json_response({}, 404)
        api.ok("PATCH", provider, {"enabled": True, "baseUrl": model.url})
        no_notes(api)
        conversation = api.new_conversation(title="T", providerId=provider_id, modelId=f"{provider_id}-default")
        assert api.turn(conversation).meta["error"]["code"] == "cliSignIn"

        oauth.verdict = "access_denied"
        assert api.post(route, json={"method": "device"}).status_code == 202
        denied = session_when(api, route, lambda session: session["state"] != "pending")
        assert denied["state"] == "failed" and denied["error"]
        assert not api.ok("GET", route)["signedIn"]

        oauth.verdict = "authorization_pending"
        api.ok("POST", route, {"method": "device"})
        pending = session_when(api, route, lambda session: session["userCode"])
        assert (pending["state"], pending["verificationUrl"], pending["userCode"]) == ("pending", oauth.link, USER_CODE)
        oauth.verdict = None
        assert session_when(api, route, lambda session: session["state"] != "pending")["state"] == "succeeded"
        assert api.ok("GET", route)["method"] == "device"

        eventually(lambda: len(api.ok("GET", provider)["models"]) > 1)
        assert api.turn(conversation).text == "Unscripted."
        asked = [request for request in model.requests if "stream" in (request.body or {})]
        assert [request.headers["authorization"] for request in asked] == [f"Bearer {TOKEN}"]

        assert not api.ok("DELETE", route)["signedIn"]
        assert not [path for path in home.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()]
        assert api.turn(conversation).meta["error"]["code"] == "cliSignIn"
