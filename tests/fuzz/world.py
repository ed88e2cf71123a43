"""A daemon with one of everything, so that a generated request gets past "there is no such thing"."""

import json
from contextlib import ExitStack, contextmanager
from functools import cached_property

from tests.fakes import acp_cli, claude_cli, mcp_admin
from tests.fakes.agent import allow, calling, write
from tests.fakes.mcp_server import Remote
from tests.fakes.plans import PLANNED, skill_text
from tests.fakes.provider import FakeProvider, Gate, chat_answer
from tests.fakes.racing import last_race, lay_out, ref
from tests.fakes.teams import phase, proposing, with_background_model
from tests.forking import Forker
from tests.harness import FAKE_KEY, OWNER, Daemon, eventually

MODEL = ref("fake-small")
ROUTINE = {"name": "Daily", "prompt": "Go", "schedule": "0 9 29 2 *", "timeZone": "UTC"}


@contextmanager
def staged(folder, config=""):
    with ExitStack() as stack:
        daemon = Daemon(folder, f"model.cli.spareMemoryMb: 0\n{config}")
        # For its cheap password hashes.
        daemon.forker = Forker(daemon.environment)
        stack.callback(daemon.forker.close)
        claude_cli.install(folder / "bin")
        acp_cli.install(folder / "bin", "grok", login=("Signed in.", 0))
        acp_cli.install(folder / "bin", "opencode")
        fakes = [stack.enter_context(one) for one in (FakeProvider(), Remote(), Remote(oauth=True))]
        yield World(stack.enter_context(daemon), *fakes)


class World:
    """Each scene makes new objects, and returns their ids by the names that paths and fields have for them."""

    def __init__(self, daemon, provider, remote, guarded):
        self.daemon, self.api, self.provider = daemon, daemon.api, provider
        self._remote, self._guarded = remote, guarded
        self._count, self._gates, self._open_turn = 0, [], None
        self.folder = daemon.folder / "home" / "project"
        lay_out(self.folder, {"notes.md": "# Notes\n\nAmounts are in cents.\n"})
        provider.answer = self._answer
        self.reset()

    def reset(self):
        """Takes back the settings that would keep later turns from running."""
        api = self.api
        self.release()
        self.provider.requests.clear()
        api.ok("PATCH", "/model/providers/vllm", {"maxConcurrent": None})
        api.use(self.provider)
        api.ok("PUT", "/routing/budget", {})
        api.ok("PUT", "/privacy/policy", {})
        api.ok("PUT", "/tools/web-search", {"kind": None})
        api.ok("PUT", "/memory/settings", {"capture": False})
        with_background_model(api)
        for server in api.ok("GET", "/mcp/servers")["servers"]:
            api.ok("DELETE", f"/mcp/servers/{server['id']}")
        for routine in api.ok("GET", "/routines")["routines"]:
            api.ok("DELETE", f"/routines/{routine['id']}")
        for rule in api.ok("GET", "/autonomy/rules")["rules"]:
            api.ok("DELETE", f"/autonomy/rules/{rule['id']}")

    def release(self):
        if self._open_turn:
            conversation, turn = self._open_turn
            self.api.post(f"/conversations/{conversation}/stop")
            turn.close()
        self._open_turn = None

    def name(self):
        self._count += 1
        return f"name{self._count}"

    def _answer(self, request):
        last = request.body["messages"][-1]
        said = json.dumps(last["content"]) if last["role"] == "user" else ""
        if "Judge the others" in json.dumps(request.body["messages"][0]):
            return chat_answer("They are all fine.")
        calls = {
            "to-write": write(f"{self.name()}.txt"),
            "to-approve": write(".envrc"),
            "to-ask": ("mcp_remote_ask", {}),
        }
        # A winner's change to such a file waits to be applied.
        calls["to-race"] = write("AGENTS.md")
        if "tools" in request.body and (call := next((calls[word] for word in calls if word in said), None)):
            return calling(call)
        if "to-hold" in said and self._gates:
            return chat_answer("Wait.", self._gates.pop())
        if "to-plan" in said:
            return chat_answer(PLANNED)
        if "to-team" in said:
            return proposing(phase("Look", ("Researcher", "Compare"), ("Nobody yet", "Count")))
        return chat_answer("Done.")

    def _made(self, path, body, **options):
        return self.api.ok("POST", path, body, **options)["id"]

    def _talk(self, content, conversation=None, **fields):
        conversation = conversation or self.api.new_conversation(title="Seed")
        reply = self.api.turn(conversation, content, **fields).frames[-1]["message"]
        return {"conversation_id": conversation, "message_id": reply["id"], "turn_id": reply["id"]}

    def _hold(self, content):
        self.release()
        conversation, self._gates = self.api.new_conversation(title="Held"), [Gate()]
        self._open_turn = conversation, self.api.start_turn(conversation, content)
        return self._open_turn

    @cached_property
    def lasting(self):
        """What fields may name, and no request is given to change or delete."""
        project = self.api.ok("POST", "/projects", {"name": "Lasting"})
        return {
            **self.agent(),
            **self.design(),
            **self.source(),
            **self.project_type(),
            **self.conversation(),
            "project_id": project["id"],
            "user_id": self.api.ok("GET", "/auth/me")["user"]["id"],
            "provider_id": MODEL["providerId"],
            "model_id": MODEL["modelId"],
        }

    def conversation(self):
        ids = self._talk("And then?", self._talk("Hello")["conversation_id"])
        here = f"/conversations/{ids['conversation_id']}"
        return ids | {
            "attachment_id": self._made(f"{here}/attachments", None, files={"file": ("a.txt", b"a")}),
            "stage_id": self.api.conversation(ids["conversation_id"])["stages"][0]["id"],
        }

    def question(self):
        ids = self._talk("Hello")
        return ids | {"message_id": self.api.conversation(ids["conversation_id"])["messages"][0]["id"]}

    def rail(self):
        here = f"/conversations/{(conversation := self.api.new_conversation())}"
        return {
            "conversation_id": conversation,
            "activity_id": self._made(f"{here}/activities", {"dueDate": "2030-01-01"}),
            "note_id": self._made(f"{here}/history", {"text": "Noted"}),
        }

    def card(self):
        return {"conversation_id": self.api.new_conversation(title="Count the stock", agentId=self.lasting["agent_id"])}

    def edits(self):
        conversation = self.api.new_conversation(title="Edits", workingDirectories=[str(self.folder)])
        allow(self.api, "write_file", conversationId=conversation)
        return self._talk("to-write", conversation)

    def approval(self):
        ids = self._talk("to-approve")
        listed = self.api.ok("GET", "/autonomy/approvals", params={"conversationId": ids["conversation_id"]})
        return ids | {"approval_id": listed["approvals"][0]["id"]}

    def plan(self):
        return self._talk("to-plan", planFirst=True)

    def team(self):
        return self._talk("/team to-team")

    def race(self):
        self.api.ok("PUT", "/god-mode/roster", {"models": [MODEL, ref("fake-large")], "chair": MODEL})
        folder = self.folder.with_name(self.name())
        folder.mkdir()
        fields = {"title": "Race", "godMode": True, "raceConfirmed": True, "workingDirectories": [str(folder)]}
        turn = self.api.start_turn(conversation := self.api.new_conversation(**fields), "to-race")

        def has_ended():
            for asked in self.api.ok("GET", "/autonomy/approvals?status=pending")["approvals"]:
                self.api.post(f"/autonomy/approvals/{asked['id']}/approve", json={})
            return self.api.conversation(conversation)["status"] == "idle"

        eventually(has_ended)
        turn.finish()
        race = last_race(self.api, conversation)
        return {"conversation_id": conversation, "race_id": race["id"], "racer": race["racers"][0]["id"]}

    def stopped(self):
        conversation, turn = self._hold("to-hold")
        turn.until("text")
        self.api.ok("POST", f"/conversations/{conversation}/stop")
        turn.finish()
        return {"conversation_id": conversation}

    def queue(self):
        conversation, turn = self._hold("to-hold")
        turn.until("text")
        self.api.start_turn(conversation, "Next").close()
        asked = [one for one in self.api.conversation(conversation)["messages"] if one["role"] == "user"]
        return {"conversation_id": conversation, "message_id": asked[-1]["id"]}

    def server(self, name=None):
        body = {"name": name or self.name(), "transport": "http", "url": self._remote.url}
        return {"server_id": mcp_admin.add(self.api, body)["id"]}

    def guarded_server(self):
        body = {"name": self.name(), "transport": "http", "url": self._guarded.url}
        return {"server_id": mcp_admin.add(self.api, body, "needs_sign_in")["id"]}

    def server_question(self):
        if not any(server["name"] == "remote" for server in self.api.ok("GET", "/mcp/servers")["servers"]):
            self.server("remote")
        conversation, turn = self._hold("to-ask")
        mcp_admin.question_in(turn)
        (asked,) = self.api.ok("GET", f"/conversations/{conversation}/questions")["questions"]
        return {"conversation_id": conversation, "question_id": asked["id"]}

    def catalog_entry(self):
        """Its program is not on the daemon's PATH."""
        for server in self.api.ok("GET", "/mcp/servers")["servers"]:
            self.api.ok("DELETE", f"/mcp/servers/{server['id']}")
        return {"entry_id": "fetch"}

    def terminal(self):
        settings = {"enabled": True, "baseUrl": self.provider.url, "apiKey": FAKE_KEY}
        self.api.ok("PATCH", "/model/providers/opencode", settings)
        return {"conversation_id": self.api.new_conversation(title="Terminal")}

    def claude(self):
        self.api.ok("PATCH", "/model/providers/claude-code", {"enabled": True, "apiKey": FAKE_KEY})
        return {"provider_id": "claude-code"}

    def web_search(self):
        self.api.ok("PUT", "/tools/web-search", {"kind": "searxng", "url": self.provider.origin})
        return {}

    def grok(self):
        self.api.ok("PATCH", "/model/providers/grok-cli", {"enabled": True, "apiKey": FAKE_KEY})
        return {"provider_id": "grok-cli"}

    def endpoint(self):
        made = self._made("/model/providers", {"name": self.name(), "baseUrl": self.provider.url})
        self.api.ok("POST", f"/model/providers/{made}/models/refresh")
        return {"provider_id": made}

    def new_import(self):
        def begun():
            return (response := self.api.post("/imports", json={})).is_success and response.json()["id"]

        made = eventually(begun)
        self.api.ok("POST", f"/imports/{made}/files", files={"file": ("a.md", b"# A\n\nWords.")})
        return {"import_id": made}

    def user(self):
        user_id = self._made("/users", {"username": self.name(), "password": OWNER["password"]})
        project_id = self._made("/projects", {"name": self.name(), "members": [user_id]})
        return {"user_id": user_id, "project_id": project_id}

    def session(self):
        """For the routes that end or throttle one."""
        with self.daemon.add_user(self.name(), "owner") as client:
            return {"authorization": client.headers["authorization"]}

    def skill(self):
        made = self._made("/skills", {"source": skill_text(self.name(), "never-said")})
        return {"skill_id": made, "conversation_id": self.api.new_conversation()}

    def source(self):
        lay_out(folder := self.folder.with_name(self.name()), {"a.md": "Words."})
        return {"source_id": self._made("/search-sources", {"path": str(folder)})}

    def agent(self):
        return {"agent_id": self._made("/agents", {"name": self.name()})}

    def design(self):
        return {"design_id": self._made("/designs", {"name": self.name(), "markup": "<p>Hello</p>"})}

    def project_type(self):
        return {"type_id": self._made("/project-types", {"name": self.name()})}

    def note(self):
        return {"note_id": self._made("/memory/notes", {"text": self.name()})}

    def routine(self):
        return {"routine_id": self._made("/routines", ROUTINE | {"agentId": self.lasting["agent_id"]})}

    def key(self):
        return {"key_id": self._made("/api-keys", {"name": "Key", "scopes": ["chat"]})}

    def rule(self):
        return {"rule_id": self._made("/autonomy/rules", {"tool": "edit_file"})}
