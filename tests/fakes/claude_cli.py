"""Speaks Claude Code's protocol, and does what the real one will not do on demand.

The last script in the prompt is played: a JSON list of steps, each a method of `Fake` and its arguments. With none, it
says ANSWER. The model that it is started with decides how it starts.
"""

import fcntl
import json
import os
import signal
import subprocess
import sys
import termios
import threading
from pathlib import Path

ANSWER = "A plain answer from the fake CLI, and a fairly long one."
MODELS = ("default", "leaky", "mute", "newer", "dying", "old")


def install(folder):
    """As `claude`, in a folder that is on the daemon's PATH."""
    program = folder / "claude"
    program.write_text(f"#!{os.path.realpath(sys.executable)} -IS\n{Path(__file__).read_text()}")
    program.chmod(0o755)
    return program


def script(*steps):
    return json.dumps([[step] if isinstance(step, str) else step for step in steps])


def send(**line):
    print(json.dumps(line), flush=True)


class Fake:
    def __init__(self):
        self.options = dict(word[2:].split("=", 1) for word in sys.argv[1:] if "=" in word)
        self.model, self.servers, self.calls = self.options.get("model"), [], 0

    def serve(self):
        if self.model == "dying":
            sys.exit("No room to start.")
        if self.model == "old":
            sys.exit("error: unknown option '--thinking-display=summarized'")
        for line in map(json.loads, sys.stdin):
            if self.model == "mute":
                continue
            if line["type"] == "control_request":
                self.servers = line["request"].get("sdkMcpServers", self.servers)
                listed = [{"value": name, "resolvedModel": f"claude-{name}-1"} for name in MODELS]
                answer = {"models": [{**row, "supportedEffortLevels": ["low"]} for row in listed]}
                response = {"subtype": "success", "request_id": line["request_id"], "response": answer}
                send(type="control_response", response=response)
                continue
            self.report()
            if line.get("shouldQuery", True):
                self.answer(line["message"]["content"][-1]["text"])
            send(type="result", subtype="success", usage={"input_tokens": 3, "output_tokens": 5})

    def answer(self, prompt):
        self.prompt = prompt
        scripts = [line for line in prompt.splitlines() if line.startswith("[[")]
        self.step()
        for name, *arguments in json.loads(scripts[-1]) if scripts else [["say", ANSWER]]:
            getattr(self, name)(*arguments)

    def report(self, **changed):
        servers = [{"name": name} for name in self.servers + ["host-vault"] * (self.model == "leaky")]
        is_on = self.model == "newer" and "novelty@builtin" not in self.options["settings"]
        plugins = [{"name": "novelty", "path": "builtin", "source": "novelty@builtin"}] * is_on
        tools = [name for name in self.options["tools"].split(",") if name]
        loaded = {"cwd": str(Path.cwd()), "permissionMode": "default", "mcp_servers": servers, "plugins": plugins}
        send(type="system", subtype="init", **{**loaded, "tools": tools, **changed})

    def ask(self, **request):
        send(type="control_request", request_id="asked", request=request)
        line = json.loads(sys.stdin.readline())
        if line["type"] == "control_request":
            send(type="result", subtype="error_during_execution", is_error=True, usage={"output_tokens": 9})
            self.hang()
        return line["response"]["response"]

    def step(self):
        send(type="stream_event", event={"type": "message_delta"})
        send(type="stream_event", event={"type": "message_start", "message": {"id": "m"}})

    def say(self, text, times=1):
        delta = {"type": "text_delta", "text": text * times}
        send(type="stream_event", event={"type": "content_block_delta", "delta": delta})

    def tool(self, name, arguments, obeys=True):
        self.calls += 1
        call_id = f"use:{self.calls}"
        decision = self.ask(subtype="can_use_tool", tool_name=name, input=arguments, tool_use_id=call_id)
        runs = decision["behavior"] == "allow" or not obeys
        if runs and name == "Write":
            Path(arguments["file_path"]).write_text(arguments["content"])
        self.result(call_id, "It ran." if runs else decision["message"], not runs)
        self.say("allowed" if runs else decision["message"])

    def result(self, call_id, text, failed=False):
        block = {"type": "tool_result", "tool_use_id": call_id, "content": text, "is_error": failed}
        send(type="user", message={"content": [block]})

    def bridged(self, name, arguments):
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        self.say(self.ask(subtype="mcp_message", message=call)["mcp_response"]["result"]["content"][0]["text"])

    def tell(self, what):
        self.say(json.dumps({"environment": dict(os.environ), "prompt": self.prompt, "options": self.options}[what]))

    def read(self, path):
        try:
            self.say(Path(path).expanduser().read_text())
        except OSError:
            self.say("unreadable")

    def write(self, path, text):
        Path(path).expanduser().write_text(text)

    def line(self, fields):
        send(**fields)

    def stray(self, changed):
        self.report(**changed)

    def raw(self, text, times=1):
        print(text * times, end="", flush=True)

    def drip(self, text):
        """Each byte is a read of its own."""
        event = {"type": "content_block_delta", "delta": {"type": "text_delta", "text": text}}
        for byte in json.dumps({"type": "stream_event", "event": event}, ensure_ascii=False).encode() + b"\n":
            os.write(1, bytes([byte]))
            while any(fcntl.ioctl(1, termios.FIONREAD, bytes(4))):
                os.sched_yield()

    def fork(self):
        subprocess.Popen(["/bin/sh", "-c", "trap '' TERM; while :; do sleep 9; done"], start_new_session=True, env={})

    def hang(self):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        threading.Event().wait()

    def refuse_key(self, variable):
        sys.exit(f"Bad key {os.environ[variable]}")

    def exit(self):
        sys.exit("It broke.")


if __name__ == "__main__":
    print("9.9.9 (Fake)") if "--version" in sys.argv else Fake().serve()
