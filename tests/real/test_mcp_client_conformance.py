"""The official conformance suite's client scenarios, each played by the daemon through its API and a turn.

The suite starts a command for each scenario. That command only hands the scenario to this process.
"""

import json
import re
import subprocess
import sys
import threading

import pytest

from tests.fakes.agent import allow, calling
from tests.fakes.mcp_admin import card, sign_in
from tests.fakes.provider import FakeProvider, json_response
from tests.harness import Daemon, clean_environment, eventually
from tests.real.npm import CONFORMANCE, npm_command

pytestmark = pytest.mark.real

RELAY = """
import json, os, sys, urllib.request as web
scenario = {name[16:].lower(): value for name, value in os.environ.items() if name.startswith("MCP_CONFORMANCE_")}
web.urlopen(sys.argv[1], json.dumps(scenario | {"url": sys.argv[2]}).encode()).read()
"""
# The suite's other scenarios, which belong to no revision of the protocol.
EXCEPTIONS = {
    r"auth/(client-credentials-.*|wif-jwt-bearer|enterprise-managed-authorization)": "only people sign in",
    r"auth/dpop.*": "tokens are sent as bearer tokens, as the SDK has no DPoP",
    r"sep-2640-.*": "skills are not loaded from servers",
}
METADATA_DOCUMENT = "https://conformance-test.local/client-metadata.json"
SIGN_INS = 3
# Of scenarios, by revision.
COUNTS = {"2025-03-26": 2, "2025-11-25": 19, "2026-07-28": 33}


class Player:
    def __init__(self, api, model, scenario):
        self.api, self.model, self.name = api, model, scenario["scenario"]
        self.given = json.loads(scenario.get("context", "{}"))
        client = {"clientId": self.given.get("client_id"), "clientSecret": self.given.get("client_secret")}
        client |= {"clientMetadataUrl": METADATA_DOCUMENT} if self.name == "auth/basic-cimd" else {}
        body = {"name": "suite", "url": scenario["url"], "oauthClient": client}
        self.server, self.sign_ins = api.ok("POST", "/mcp/servers", body)["server"], 0
        self.path = f"/mcp/servers/{self.server['id']}"

    def play(self):
        try:
            eventually(lambda: card(self.api, self.server)["status"] != "connecting")
            self.sign_in_if_asked()
            offered = self.api.ok("GET", self.path)
            for tool, arguments in self.calls({one["ownName"]: one for one in offered["tools"]}):
                self.call(tool["name"], arguments)
                if self.sign_in_if_asked():
                    self.call(tool["name"], arguments)
            for resource in offered["resources"]:
                self.api.post(f"{self.path}/resources/read", json={"uri": resource["uri"]})
            for prompt in offered["prompts"]:
                self.api.post(f"{self.path}/prompts/get", json={"name": prompt["name"]})
        finally:
            self.api.ok("DELETE", self.path)

    def calls(self, tools):
        if "toolCalls" in self.given:
            return [(tools[call["name"]], call["arguments"]) for call in self.given["toolCalls"]]
        written = tools.get("json_schema_2020_12_tool", {}).get("inputSchema")
        known = {"a": 5, "b": 3, "schema": written, "region": "us-west1"}
        return [
            (tool, {name: known[name] for name in known if name in tool["inputSchema"].get("properties", {})})
            for tool in tools.values()
        ]

    def sign_in_if_asked(self):
        """As an admin would: again when the card asks again, but not for ever."""
        before = self.sign_ins
        while self.sign_ins < SIGN_INS and card(self.api, self.server)["status"] == "needs_sign_in":
            self.sign_ins += 1
            if "signedIn" not in (sign_in(self.api, self.server) or ""):
                break
        return self.sign_ins > before

    def call(self, name, arguments):
        allow(self.api, name)
        self.model.script(calling((name, arguments)))
        turn = self.api.start_turn(conversation := self.api.new_conversation(title="Suite"))
        for frame in turn._events:
            if frame.get("code") == "mcp_question":
                content = {f["name"]: True for f in frame["fields"] if f["kind"] == "boolean" and f["default"] is None}
                answer = {"action": "accept", "content": content}
                self.api.ok("POST", f"/conversations/{conversation}/questions/{frame['id']}", answer)


def checks_of(revision, folder):
    """By scenario, each as (check, status, message)."""
    (folder / "relay.py").write_text(RELAY)
    one_at_a_time = threading.Lock()
    with Daemon(folder) as daemon, FakeProvider() as model, FakeProvider() as stage:

        def play(request):
            with one_at_a_time:
                return json_response(Player(daemon.api, model, request.body).play())

        daemon.api.use(model)
        stage.answer = play
        relay = f"{sys.executable} -I {folder / 'relay.py'} {stage.url}"
        options = ["--command", relay, "--suite", "all", "--spec-version", revision, "--timeout", "100000"]
        command = [*npm_command(CONFORMANCE), "client", *options, "--output-dir", "results"]
        subprocess.run(command, env=clean_environment(folder), cwd=folder, capture_output=True, check=False)
    daemon.assert_nothing_crashed()
    results = folder / "results"
    assert not [file for file in results.rglob("stderr.txt") if file.read_text()], "a scenario was not played through"
    return {
        re.sub(r"-\d{4}-\d\d-\d\dT.*", "", str(file.parent.relative_to(results))): [
            (check["id"], check["status"], check.get("errorMessage") or check.get("description"))
            for check in json.loads(file.read_text())
        ]
        for file in results.rglob("checks.json")
    }


def test_every_scenario_is_run_or_excepted(tmp_path):
    command = [*npm_command(CONFORMANCE), "list", "--client"]
    listing = subprocess.run(command, env=clean_environment(tmp_path), capture_output=True, text=True, check=True)
    scenarios = re.findall(r"- (\S+) \[(.*)\]", listing.stdout)
    left = [name for name, revisions in scenarios if not COUNTS.keys() & revisions.split(",")]
    assert left and [name for name in left if not any(re.fullmatch(one, name) for one in EXCEPTIONS)] == []


@pytest.mark.parametrize(("revision", "count"), COUNTS.items())
def test_every_client_scenario_passes(tmp_path, revision, count):
    scenarios = checks_of(revision, tmp_path)
    faults = [(name, *c) for name, checks in scenarios.items() for c in checks if c[1] in ("FAILURE", "WARNING")]
    assert faults == []
    assert sum(any(check[1] == "SUCCESS" for check in checks) for checks in scenarios.values()) == count
