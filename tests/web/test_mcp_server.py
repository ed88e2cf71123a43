"""EYAS as an MCP server, in the real daemon."""

import itertools

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.harness import OWNER, Api, Daemon, eventually

CALL = "/mcp/tools/call"
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
_numbers = itertools.count()


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("served")) as daemon:
        yield daemon
    daemon.assert_nothing_crashed()


@pytest.fixture
def user(served):
    """A new one, with all three calls left."""
    return served.add_user(f"user{next(_numbers)}", "user")


def key_of(api, scope="mcp"):
    return api.ok("POST", "/api-keys", {"name": "editor", "scopes": [scope]})["key"]


def call(api, name, **arguments):
    result = api.ok("POST", CALL, {"name": name, "arguments": arguments})["result"]
    return result["content"][0]["text"], result["isError"]


@pytest.mark.parametrize(("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
async def test_the_official_client_lists_and_calls(served, user, mode, revision):
    user.ok("POST", "/memory/notes", {"text": "The kiln is fired on Fridays."})
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {key_of(user)}"}, trust_env=False) as http,
        Client(streamable_http_client(f"{served.url}/mcp", http_client=http), mode=mode) as client,
    ):
        assert client.protocol_version == revision
        assert [tool.name for tool in (await client.list_tools()).tools] == ["memory_search", "memory_expand"]
        found = await client.call_tool("memory_search", {"query": "kiln"})
        assert not found.is_error and "Fridays" in found.content[0].text


def test_only_a_bearer_with_the_scope_gets_in(served, user):
    url, browser = f"{served.url}/mcp", Api(served.url)
    browser.ok("POST", "/auth/login", OWNER)
    refused = browser.post(url, json=PING)
    assert refused.status_code == 401 and refused.headers["www-authenticate"].startswith("Bearer")
    for path in (url, CALL):
        assert Api(served.url, key_of(user, "chat")).post(path, json=PING).json()["code"] == "missing_scope"
    assert served.add_user("visitor", "guest").post(url, json=PING).status_code == 403
    assert Api(served.url, key_of(user)).ok("POST", url, PING)["result"] == {}


def test_the_transport_answers_with_the_status_that_clients_expect(served):
    url, api = f"{served.url}/mcp", served.api
    for method in ("GET", "DELETE"):
        assert ((response := api.request(method, url)).status_code, response.headers["allow"]) == (405, "POST")
    accepted = api.post(url, json={"jsonrpc": "2.0", "method": "notifications/initialized"})
    assert (accepted.status_code, accepted.content) == (202, b"")
    assert api.post(url, content=b"{}", headers={"content-type": "text/plain"}).status_code == 415
    assert api.post(url, json=PING, headers={"accept": "text/html"}).status_code == 406
    assert api.post(url, json=PING, headers={"mcp-protocol-version": "1999-01-01"}).status_code == 400
    assert api.post(url, json=PING | {"padding": "x" * 2**19}).status_code == 413


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        (b"", 400, -32600),
        (b"{oops", 400, -32600),
        (b"[]", 400, -32600),
        (b"{}", 400, -32602),
        (b'{"params": 3}', 400, -32602),
        (b'{"name": "memory_search", "arguments": "x"}', 400, -32602),
        (b'{"name": "nothing"}', 404, -32601),
        (b'{"params": {"name": "run_command", "arguments": {"command": "true"}}}', 404, -32601),
    ],
)
def test_the_plain_route_has_json_rpc_errors(served, body, status, code):
    response = served.api.post(CALL, content=body)
    assert (response.status_code, response.json()["error"]["code"]) == (status, code)


def test_a_caller_reads_only_their_own_global_notes_masked(served, user):
    project = user.ok("POST", "/projects", {"name": "Pots"})["id"]
    user.ok("POST", "/memory/notes", {"text": "Glaze comes from ada@example.org."})
    of_project = user.ok("POST", "/memory/notes", {"text": "Glaze for the shop is celadon.", "projectId": project})
    of_other = served.api.ok("POST", "/memory/notes", {"text": "Glaze of the owner is tenmoku."})
    outside = Api(served.url, key_of(user))

    text, failed = call(outside, "memory_search", query="glaze")
    assert not failed and "Glaze comes from [EMAIL_1]" in text and "celadon" not in text and "tenmoku" not in text
    for note in (of_project, of_other):
        text, failed = call(outside, "memory_expand", id=note["id"])
        assert failed and "no note" in text
    (entry,) = eventually(lambda: served.api.ok("GET", "/privacy/audit")["entries"])
    assert (entry["provider"], entry["model"], entry["types"]) == ("mcp", "editor", {"email": 1})


def test_three_calls_are_shared_by_a_users_keys_and_both_routes(served, user):
    first, second = (Api(served.url, key_of(user)) for _ in range(2))
    assert "Invalid arguments" in call(first, "memory_search")[0]
    request = {
        **PING,
        "id": "a",
        "method": "tools/call",
        "params": {"name": "memory_search", "arguments": {"query": "x"}},
    }
    routes = [(first, CALL), (second, f"{served.url}/mcp")] * 2
    answers = [api.ok("POST", path, request) for api, path in routes]
    assert [(one["id"], one["result"]["isError"]) for one in answers] == [("a", False)] * 3 + [("a", True)]
    assert "Try again in" in answers[-1]["result"]["content"][0]["text"]
    assert not call(served.api, "memory_search", query="x")[1]
