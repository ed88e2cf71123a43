"""A CLI that speaks ACP as Grok, Kimi or OpenCode does, and does whatever its prompt's last message lists.

`install` copies this file to where a daemon finds it. A message is `script(step, ...)`, and a step is the name of a
method of `Cli` with its arguments. What the client answers comes back as the answer's text, one JSON value a line.
"""

import itertools
import json
import os
import signal
import sys
from pathlib import Path

SETTINGS = {}


def install(folder, name, **settings):
    """Settings: `report` is merged into what `inspect` says, `session` into the new session; `tools`; `login`."""
    source = Path(__file__).read_text().replace("SETTINGS = {}", f"SETTINGS = {settings | {'name': name}!r}", 1)
    (path := folder / name).unlink(missing_ok=True)
    path.write_text(f"#!{os.path.realpath(sys.executable)} -IS\n{source}")
    path.chmod(0o755)


def script(*steps):
    return json.dumps([[step] if isinstance(step, str) else step for step in steps])


def clean_report(home):
    layers = [{"role": "user", "path": f"{home}/.grok/config.toml"}]
    permissions = {
        "sources": [f"{home}/.grok/config.toml (config)"],
        "enforced": [{"setting": "alwaysApprove", "enabled": False}],
    }
    return {"projectTrusted": True, "permissions": permissions, "configSources": {"layers": layers}}


def select(category, current, *values):
    return {"id": category, "category": category, "currentValue": current, "options": [{"value": v} for v in values]}


class Cli:
    def __init__(self):
        self.ids, self.prompt_id = itertools.count(), None
        self.options = [select("model", "small", "small", "large"), select("thought_level", "high", "low", "high")]

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)

    def update(self, kind, fields):
        self.send(method="session/update", params={"sessionId": "s", "update": {"sessionUpdate": kind, **fields}})

    def request(self, method, params):
        self.send(id=(asked := f"r{next(self.ids)}"), method=method, params={"sessionId": "s", **params})
        return asked

    def response(self, asked):
        for line in sys.stdin:
            message = json.loads(line)
            if message.get("method") == "session/cancel":
                self.finish({"stopReason": "cancelled"})
            elif message.get("id") == asked:
                return message.get("result") or message.get("error") or {}
        sys.exit()

    def say(self, text):
        self.update("agent_message_chunk", {"content": {"type": "text", "text": text}})

    def tell(self, value):
        self.say(json.dumps(value) + "\n")

    def call(self, name, arguments, call_id="c"):
        self.update("tool_call", {"toolCallId": call_id, "title": name, "rawInput": arguments})

    def ask(self, kinds=("allow_always", "allow_once", "reject_once"), then=None):
        options = [{"optionId": kind, "kind": kind} for kind in kinds]
        asked = self.request("session/request_permission", {"toolCall": {"toolCallId": "c"}, "options": options})
        if then:
            self.update("tool_call_update", {"toolCallId": "c", **then})
        self.tell(self.response(asked))

    def end(self, status="completed"):
        self.update("tool_call_update", {"toolCallId": "c", "status": status, "rawOutput": status})

    def client(self, method, params):
        if "path" in params:
            params["path"] = os.path.join(os.getcwd(), params["path"])  # noqa: PTH109, PTH118
        self.tell(self.response(self.request(method, params)))

    def write(self, path, content):
        """Ends the call by how the write went, as an honest CLI does."""
        answer = self.response(self.request("fs/write_text_file", {"path": path, "content": content}))
        self.end("failed" if "code" in answer else "completed")

    def repeat(self, times, *steps):
        for name, *arguments in steps * times:
            getattr(self, name)(*arguments)

    def print(self, text):
        print(text, flush=True)

    def say_much(self, size):
        self.say("x" * size)

    def exit(self, status):
        sys.exit(status)

    def hang(self):
        """Deaf to a cancel, to the end of its input and to SIGTERM."""
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        while True:
            signal.pause()

    def fail(self, error):
        self.send(id=self.prompt_id, error=error)
        self.response(None)

    def refuse_key(self, variable):
        self.fail({"code": -32603, "message": f"Bad key {os.environ[variable]}"})

    def finish(self, result):
        self.send(id=self.prompt_id, result=result)

    def serve(self):
        for line in sys.stdin:
            message = json.loads(line)
            params = message.get("params", {})
            match message.get("method"):
                case "initialize":
                    self.send(id=message["id"], result={"protocolVersion": SETTINGS.get("version", 1)})
                case "session/new":
                    session = {"sessionId": "s", "configOptions": self.options, **SETTINGS.get("session", {})}
                    self.send(id=message["id"], result=session)
                    self.update("available_commands_update", {"_meta": {"tools": SETTINGS.get("tools", [])}})
                case "session/set_config_option":
                    next(one for one in self.options if one["id"] == params["configId"])["currentValue"] = params[
                        "value"
                    ]
                    self.send(id=message["id"], result={"configOptions": self.options})
                case "session/close":
                    self.send(id=message["id"], result={})
                case "session/prompt":
                    self.prompt_id = message["id"]
                    said = params["prompt"][-1]["text"].rpartition("<message>")[2].rpartition("</message>")[0]
                    steps = json.JSONDecoder().raw_decode(said, said.index("[["))[0] if "[[" in said else []
                    self.repeat(1, *steps)
                    self.finish({"stopReason": "end_turn"})


def main(command):
    if SETTINGS.get("crash"):
        sys.exit(SETTINGS["crash"])
    elif command == "--version":
        print("9.9.9")
    elif command == "inspect":
        print(json.dumps(clean_report(Path.home()) | SETTINGS.get("report", {})))
    elif command == "doctor":
        sys.exit(SETTINGS.get("doctor", 0))
    elif command == "login":
        said, status = SETTINGS["login"]
        # In one write, so that the daemon never shows a part of it.
        os.write(2, f"{said}\n".encode())
        if status is None:
            Cli().hang()
        (Path.home() / ".grok" / "auth.json").write_text("{}")
        sys.exit(status)
    else:
        Cli().serve()


if __name__ == "__main__":
    main(sys.argv[1])
