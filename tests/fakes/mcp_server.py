"""An MCP server that misbehaves on request. As a script it speaks stdio, and `Remote` serves the same over HTTP."""

import base64
import fcntl
import hashlib
import json
import os
import queue
import re
import subprocess
import sys
import termios
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

PNG = base64.b64encode(b"\x89PNG\r\n\x1a\n" + bytes(40)).decode()
PAGE = 50
FORM = {
    "type": "object",
    "properties": {
        "city": {"type": "string", "title": "City"},
        "nights": {"type": "integer", "minimum": 1, "default": 2},
        "room": {"type": "string", "oneOf": [{"const": "s", "title": "Single"}, {"const": "d", "title": "Double"}]},
    },
    "required": ["city"],
}


def tool(name, schema=None, *, reads=True, description=None):
    return {
        "name": name,
        "description": description or f"The {name} tool.",
        "inputSchema": schema or {"type": "object", "properties": {"text": {"type": "string"}}},
        "annotations": {"readOnlyHint": reads},
    }


def many(count):
    """Each of about the size of a real one."""
    shape = {"type": "string", "description": "The identifier of the record, as the listing of records gives it."}
    schema = {"type": "object", "properties": dict.fromkeys(("id", "owner", "project", "cursor"), shape)}
    return [
        tool(f"record_{n}", schema, description=f"Looks up records of the kind topic{n}. " * 4) for n in range(count)
    ]


USUAL = [
    *map(tool, ("echo", "environment", "picture", "big", "hang", "ask", "grow", "fail", "seen")),
    *(tool(name, reads=False) for name in ("send", "crash", "hang_acting")),
]


def text(said, **more):
    return {"content": [{"type": "text", "text": said}], **more}


class Server:
    def __init__(self, tools=None, many_tools=0):
        self.tools = many(many_tools) or list(USUAL if tools is None else tools)
        self.seen, self.answers = [], queue.Queue()

    def handle(self, message, send):
        method, params = message.get("method"), message.get("params") or {}
        if method is None:
            return self.answers.put(message)
        self.seen.append(params.get("name", method))
        if "id" not in message:
            return None
        try:
            outcome = {"result": self._result(method, params, lambda **more: send({"jsonrpc": "2.0", **more}))}
        except KeyError:
            outcome = {"error": {"code": -32601, "message": "Method not found"}}
        return None if outcome == {"result": None} else send({**outcome, "jsonrpc": "2.0", "id": message["id"]})

    def _result(self, method, params, send):
        if method == "tools/call":
            return self._call(params["name"], params.get("arguments") or {}, params.get("_meta", {}), send)
        if method == "tools/list" and self.seen[-2:-1] == ["hang"]:
            raise KeyError("busy")
        start = int(params.get("cursor") or 0)
        more = {"nextCursor": str(start + PAGE)} if start + PAGE < len(self.tools) else {}
        topic = params.get("arguments", {}).get("topic")
        return {
            "initialize": {
                "protocolVersion": "2025-11-25",
                "capabilities": {"tools": {"listChanged": True}, "resources": {}, "prompts": {}},
                "serverInfo": {"name": "fake", "version": "1"},
            },
            "tools/list": {"tools": self.tools[start : start + PAGE], **more},
            "resources/list": {"resources": [{"uri": "fake://guide", "name": "Guide"}]},
            "resources/read": {"contents": [{"uri": "fake://guide", "text": "Turn left."}]},
            "prompts/list": {"prompts": [{"name": "explain", "arguments": [{"name": "topic", "required": True}]}]},
            "prompts/get": {"messages": [{"role": "user", "content": {"type": "text", "text": f"Explain {topic}."}}]},
        }[method]

    def _call(self, name, arguments, meta, send):
        match name:
            case "environment":
                return text(json.dumps({"env": dict(os.environ), "argv": sys.argv[2:], "cwd": str(Path.cwd())}))
            case "picture":
                return {"content": [{"type": "image", "mimeType": "image/png", "data": PNG}]}
            case "big":
                return text("word " * (int(arguments["text"]) // 5))
            case "hang" | "hang_acting":
                values = {"progressToken": meta["progressToken"], "progress": 1, "total": 4, "message": "Working"}
                return send(method="notifications/progress", params=values)
            case "ask":
                send(id="question", method="elicitation/create", params={"message": "Where?", "requestedSchema": FORM})
                return text(json.dumps(self.answers.get()["result"]))
            case "grow":
                self.tools.append(tool("grown"))
                send(method="notifications/tools/list_changed")
            case "cut":
                return text("cut \ud83d, whole \U0001f600")
            case "fail":
                return text("No such record.", isError=True)
            case "seen":
                return text(json.dumps(self.seen))
            case "crash":
                print("out of cheese", file=sys.stderr, flush=True)
                os._exit(3)
        return text(f"{name} got {json.dumps(arguments)}")


def stdio(name="fake", *arguments, **options):
    """The body that adds one."""
    args = ["-I", __file__, json.dumps(options), *arguments]
    return {"name": name, "transport": "stdio", "command": sys.executable, "args": args}


def drip(line):
    """Each byte of a character that has several ends a read."""
    for piece in re.split(rb"(?<=[\x80-\xff])", line.encode()):
        os.write(1, piece)
        while any(fcntl.ioctl(1, termios.FIONREAD, bytes(4))):
            os.sched_yield()


def main(drips=False, noisy=False, forks=False, mute=False, hates_probes=False, **options):
    server, writing = Server(**options), threading.Lock()
    if forks:
        subprocess.Popen([sys.executable, "-c", "import signal; signal.pause()"], start_new_session=True)

    def send(message):
        with writing:
            if drips:
                return drip(f"{json.dumps(message, ensure_ascii=False)}\n")
            noise = 'Listening…\n{"level": "info", "id": 2}\nno line end: ' if noisy else ""
            sys.stdout.buffer.write(f"{noise}{json.dumps(message)}\n".encode())
            return sys.stdout.buffer.flush()

    for message in map(json.loads, sys.stdin):
        if noisy:
            print("Received:", json.dumps(message), flush=True)
        if hates_probes and message["method"] == "server/discover":
            os._exit(1)
        if message.get("params", {}).get("name") == "ask":
            threading.Thread(target=server.handle, args=(message, send), daemon=True).start()
        elif not mute:
            server.handle(message, send)


class Remote:
    """With `oauth` it is its own authorisation server, whose user agrees to everything."""

    def __init__(self, key=None, oauth=False, **options):
        self.server, self.oauth, self.valid = Server(**options), oauth, {key} if key else None
        self.valid = set() if oauth else self.valid
        self.session, self.status, self.streams, self.grants, self.challenge = "1", None, True, [], None
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.fake, self._http.handle_error = self, lambda *_: None
        self.origin = f"http://127.0.0.1:{self._http.server_port}"
        self.url = f"{self.origin}/mcp"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def token(self, form):
        digest = base64.urlsafe_b64encode(hashlib.sha256(form.get("code_verifier", "").encode()).digest())
        if digest.decode().rstrip("=") != self.challenge and form.get("refresh_token") != "made-up-refresh-token":
            return 400, {"error": "invalid_grant"}
        self.grants.append(form["grant_type"])
        self.valid = {token := f"made-up-access-token-{time.time_ns()}"}
        return 200, {"access_token": token, "token_type": "Bearer", "refresh_token": "made-up-refresh-token"}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        fake, (_, _, path, query, _) = self.server.fake, urlsplit(self.path)
        if path.startswith("/.well-known/oauth-protected-resource"):
            self._json(200, {"resource": fake.url, "authorization_servers": [fake.origin]})
        elif path == "/.well-known/oauth-authorization-server":
            paths = {"authorization": "authorize", "token": "token", "registration": "register"}
            endpoints = {f"{kind}_endpoint": f"{fake.origin}/{path}" for kind, path in paths.items()}
            self._json(200, {"issuer": fake.origin, "code_challenge_methods_supported": ["S256"], **endpoints})
        elif path == "/authorize":
            asked = dict(parse_qsl(query))
            fake.challenge = asked["code_challenge"]
            self._head(302, location=f"{asked['redirect_uri']}?{urlencode({'code': 'c', 'state': asked['state']})}")
        else:
            self._head(405)

    def do_POST(self):
        fake, body = self.server.fake, self.rfile.read(int(self.headers["content-length"]))
        if self.path == "/register":
            return self._json(201, json.loads(body) | {"client_id": "eyas", "token_endpoint_auth_method": "none"})
        if self.path == "/token":
            return self._json(*fake.token(dict(parse_qsl(body.decode()))))
        if fake.status:
            return self._head(fake.status)
        if fake.valid is not None and self.headers.get("authorization", "").removeprefix("Bearer ") not in fake.valid:
            return self._head(401, www_authenticate="Bearer")
        if self.headers.get("mcp-session-id", fake.session) != fake.session:
            return self._head(404)
        message = json.loads(body)
        if not ("id" in message and "method" in message):
            fake.server.handle(message, None)
            return self._head(202)
        if not fake.streams:
            return fake.server.handle(message, lambda answer: self._json(200, answer))
        self._head(200, content_type="text/event-stream", mcp_session_id=fake.session)
        return fake.server.handle(message, lambda one: self.wfile.write(f"data: {json.dumps(one)}\n\n".encode()))

    def _head(self, status, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()

    def _json(self, status, body):
        self._head(status, content_type="application/json")
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
