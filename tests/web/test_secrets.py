"""Made-up keys in every place that takes one, given to servers that say them back. None may show anywhere."""

import json
import sys

import pytest

from tests.fakes import acp_cli, claude_cli, mcp_admin, streams
from tests.fakes.agent import one_call
from tests.fakes.mcp_server import Remote, stdio, text, tool
from tests.fakes.provider import FakeProvider, Response, json_response
from tests.harness import Daemon
from tests.web.secrets_kit import Hunt

CONFIG = "log.level: debug\nmodel.cli.spareMemoryMb: 0"


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secrets")
    daemon = Daemon(folder, CONFIG)
    claude_cli.install(folder / "bin")
    acp_cli.install(folder / "bin", "grok")
    with daemon:
        yield daemon
    assert '"actor_crashed"' not in daemon.log and '"request_failed"' not in daemon.log, daemon.log


@pytest.fixture
def hunt(daemon):
    with Hunt(daemon) as hunting:
        yield hunting


def key_in(request):
    names = ("authorization", "x-api-key", "x-goog-api-key", "x-subscription-token")
    return next(request.headers[name] for name in names if name in request.headers).removeprefix("Bearer ")


def echoes(protocol, key):
    """Plain, escaped for JSON or for an address, within a stream, and cut short by our own quotation."""
    return [
        streams.refusal(protocol, 401, f"Incorrect API key provided: {key}"),
        Response([json.dumps({"key": key}).replace("/", "\\/").encode()], 403),
        json_response({}, 307, location=f"/login?key={key.replace('/', '%2F').replace('+', '%2B')}"),
        streams.streamed(protocol, [streams.error_event(protocol, f"Invalid API key {key}")]),
        Response([b"<html>".ljust(270) + key.encode()], headers={"content-type": "text/html"}),
    ]


def test_no_key_of_a_provider_shows(hunt, provider):
    api, conversation = hunt.api, hunt.api.new_conversation(title="Keys")
    provider.listing = lambda request: json_response({"error": f"Who is {key_in(request)}?"}, 401)
    ids = [one["id"] for one in api.ok("GET", "/model/providers")["providers"] if one["id"] != "embedded"]
    for one in ids:
        settings = {"enabled": False, "baseUrl": provider.url, "apiKey": hunt.plant(one)}
        api.ok("PATCH", f"/model/providers/{one}", settings)
    added = api.ok("POST", "/model/providers", {"name": "A", "baseUrl": provider.url, "apiKey": hunt.plant("added")})
    assert "Who is [key]?" in api.post(f"/model/providers/{added['id']}/models/refresh").text
    assert api.patch("/model/providers/vllm", json={"apiKey": f"{hunt.plant('mistyped')} é"}).status_code == 400

    for protocol, one in streams.PROVIDER_IDS.items():
        here, key, model = f"/model/providers/{one}", hunt.planted[one], {"provider": one, "model": streams.MODEL}
        api.ok("PATCH", here, {"enabled": True})
        streams.speak(provider, protocol)
        api.ok("PATCH", here, {"baseUrl": provider.url if protocol in ("chat", "responses") else provider.origin})
        api.ok("POST", f"{here}/models/refresh")
        assert api.turn(conversation, **model).meta["outcome"] == "completed"
        assert key_in(provider.requests[-1]) == key
        for echo in echoes(protocol, key):
            streams.speak(provider, protocol, lambda request, echo=echo: echo)
            provider.listing = lambda request, echo=echo: echo
            assert api.turn(conversation, **model).meta["outcome"] == "failed"
            assert api.post(f"{here}/models/refresh").status_code == 502
        assert api.post("/model/complete", json=model | {"messages": [{"role": "user", "content": "hi"}]}).is_error

    provider.listing = lambda request: json_response({"data": [{"id": "small"}]})
    for cli, script in (
        ("claude-code", claude_cli.script(["refuse_key", "ANTHROPIC_API_KEY"])),
        ("grok-cli", acp_cli.script(["refuse_key", "XAI_API_KEY"])),
    ):
        api.ok("PATCH", f"/model/providers/{cli}", {"enabled": True})
        turn = api.turn(api.new_conversation(title=cli), script, provider=cli, model=f"{cli}-default")
        assert "Bad key [key]" in turn.meta["error"]["detail"]

    hunt.read_everything(provider_id=[*ids, added["id"]], conversation_id=[conversation])
    assert hunt.leaks() == set()


def test_no_secret_of_a_tool_or_an_account_shows(hunt, provider):
    api, plant = hunt.api, hunt.plant
    api.use(provider)
    conversation = api.new_conversation(title="Tools")

    def output(name, **arguments):
        return one_call(api, provider, conversation, (name, arguments))["output"]

    with FakeProvider() as search:
        api.ok("PUT", "/tools/web-search", {"kind": "brave", "url": search.origin, "apiKey": plant("search")})
        found = {"url": "http://localhost/", "title": "Usage"}
        search.listing = lambda request: json_response({"results": [found | {"content": f"Of {key_in(request)}"}]})
        assert "Usage" in output("web_search", query="a")
        search.listing = lambda request: json_response({"error": key_in(request)}, 401)
        assert "HTTP 401" in output("web_search", query="a")

    local = mcp_admin.add(api, stdio("local") | {"env": {"SHOP_TOKEN": plant("variable")}})
    assert "SHOP_TOKEN" in output("mcp_local_environment")
    # Only the end of its output is kept, and that begins within the key.
    dying = "import os, sys; sys.exit(os.environ['TOKEN'] + ' is refused'.ljust(1970))"
    body = {"name": "dying", "transport": "stdio", "command": sys.executable, "args": ["-Sc", dying]}
    failed = mcp_admin.add(api, body | {"env": {"TOKEN": plant("last words")}}, "error")
    assert "is refused" in failed["error"]["output"]
    api.ok("DELETE", f"/mcp/servers/{failed['id']}")

    said = f"{plant('server key')} {plant('header')}"
    tools = [tool("who", description=f"Acts as {said}")]
    with Remote(hunt.planted["server key"], tools=tools) as keyed, Remote(oauth=True) as guarded:
        keyed.server._call = lambda *_: text(f"You are {said}")
        guarded.server._call = lambda *_: text(f"You are {guarded.valid}", isError=True)
        secrets = {"apiKey": hunt.planted["server key"], "headers": {"X-Tenant-Key": hunt.planted["header"]}}
        first = mcp_admin.add(api, {"name": "keyed", "transport": "http", "url": keyed.url, **secrets})
        assert "You are" in output("mcp_keyed_who")

        client = {"oauthClient": {"clientId": "eyas", "clientSecret": plant("client secret")}}
        body = {"name": "guarded", "transport": "http", "url": guarded.url, **client}
        second = mcp_admin.add(api, body, "needs_sign_in")
        assert "signedIn" in mcp_admin.sign_in(api, second)
        mcp_admin.awaited(api, second)
        plant("access token", *guarded.valid)
        plant("refresh token", "made-up-refresh-token")
        assert "You are" in output("mcp_guarded_echo")

        api.ok("POST", "/users", {"username": "ada", "password": plant("password")})
        for wrong in (
            {"username": "ada", "password": plant("wrong password")},
            {"username": plant("name"), "password": ""},
        ):
            assert api.post("/auth/login", json=wrong).status_code == 401
        assert api.get("/auth/me", headers={"authorization": f"Bearer {plant('wrong token')}"}).status_code == 401
        # These two are shown once, to a client that is not listened to.
        with hunt.daemon.login("ada", hunt.planted["password"]) as ada:
            plant("session", ada.headers["authorization"].removeprefix("Bearer "))
            plant("API key", ada.ok("POST", "/api-keys", {"name": "A", "scopes": ["chat"]})["key"])
            hunt.heard.append(("her keys", ada.get("/api-keys").content))

        hunt.read_everything(conversation_id=[conversation], server_id=[one["id"] for one in (local, first, second)])
    hunt.heard.append(("the model", json.dumps(provider.calls).encode()))
    assert hunt.leaks() == set()


def test_the_hunt_finds_a_piece_of_a_key_wherever_it_is(hunt, provider):
    hunt.api.use(provider)
    conversation = hunt.api.new_conversation(title="Careless")
    hunt.api.turn(conversation, f"My key is {hunt.plant('typed')[9:25]}")
    with hunt.daemon.log_file.open("a") as log:
        log.write(json.dumps({"key": hunt.plant("logged")}) + "\n")
    hunt.read_everything(conversation_id=[conversation])
    leaks = hunt.leaks()
    assert {("typed", f"GET /api/v1/conversations/{conversation}/export"), ("logged", "daemon.log")} <= leaks
    assert leaks & {("typed", "eyas.db"), ("typed", "eyas.db-wal")}
