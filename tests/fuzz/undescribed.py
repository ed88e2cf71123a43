"""Input that the API's description does not cover."""

import json
import re
import socket

import httpx2

from tests.fakes.agent import allow, calling, rows
from tests.fuzz import examples, spoiling
from tests.fuzz.world import MODEL

ODD_TARGETS = (b"*", b"?a", b"a", b"http://[", b"http://localhost", b"//", b"/%", b"/%00", b"/%ff", b"/\xff", b"/?\xff")
HEADERS = (
    *("Host", "Origin", "Authorization", "Cookie", "Content-Type", "Content-Length", "Accept", "Accept-Encoding"),
    *("Range", "If-None-Match", "If-Modified-Since", "Last-Event-ID", "X-Forwarded-For", "Mcp-Name", "Upgrade"),
)
ODD_HEADER_VALUES = (
    b"",
    b"\xff\xb2",
    b"[",
    b"9" * 5000,
    b'a;q=x;b="',
    b"bytes=9-1",
    b"Bearer \xff",
    b"=?base64?\xff?=",
)


def odd_heads(fuzzer):
    """No client library would send these."""
    conversation, page = fuzzer.world.lasting["conversation_id"], fuzzer.world.api.get(f"{fuzzer.world.daemon.url}/")
    usual = {"Host": b"localhost", "Authorization": fuzzer.world.api.headers["authorization"].encode()}
    posted = usual | {"Content-Type": b"application/json", "Content-Length": b"0"}
    upgrade = {"Upgrade": b"websocket", "Connection": b"upgrade", "Sec-WebSocket-Version": b"13"}
    upgrade |= usual | {"Sec-WebSocket-Key": b"a" * 22 + b"=="}
    requests = [("GET", "/", usual), ("GET", "/metrics", usual), ("GET", "/ws", upgrade), ("POST", "/mcp", posted)]
    requests += [("GET", f"/{asset}", usual) for asset in re.findall(r"assets/[\w.-]+", page.text)[:1]]
    requests += [
        ("GET", f"/api/v1{path}", usual) for path in (f"/conversations/{conversation}/stream", "/admin/actors")
    ]
    requests += [("POST", f"/api/v1{path}", posted) for path in ("/auth/login", "/skills/upload", "/internal/cli-mcp")]
    for method, path, headers in requests:
        for target in (*ODD_TARGETS, path.encode() + b"?%ff=%00&terminal=%ff"):
            _send_head(fuzzer, method, target, headers)
        for name in HEADERS:
            for value in ODD_HEADER_VALUES:
                _send_head(fuzzer, method, path.encode(), headers | {name: value})


def _send_head(fuzzer, method, target, headers):
    lines = [b"%b %b HTTP/1.1" % (method.encode(), target), *(n.encode() + b": " + v for n, v in headers.items())]
    if not fuzzer.is_drawn():
        return
    with socket.create_connection(("127.0.0.1", httpx2.URL(fuzzer.world.daemon.url).port), 30) as connection:
        connection.sendall(b"\r\n".join([*lines, b"", b""]))
        status = connection.recv(12)[9:]
    fuzzer.statuses[int(status[:1] or 0)] += 1
    shown = repr([line[:60] for line in lines if not line.startswith(b"Authorization: Bearer eyas_")])
    if status == b"500":
        fuzzer.report("an odd head", f"500 at {target}", shown)
    fuzzer.read_log("an odd head", shown)


def tool_calls(fuzzer):
    """A model's arguments, each spoiled in turn."""
    world, api = fuzzer.world, fuzzer.world.api
    fields = {"title": "Tools", "workingDirectories": [str(world.folder)], **MODEL}
    fields |= {"sourceIds": [world.lasting["source_id"]], "designIds": [world.lasting["design_id"]]}
    world.reset()
    api.turn(api.new_conversation(**fields))
    offered = [tool["function"] for tool in next(call for call in world.provider.calls if "tools" in call)["tools"]]
    usual = {"path": "notes.md", "command": "true", "old_string": "cents", "url": world.provider.url}
    allow(api, "write_file", "edit_file", "run_command")
    for tool in offered:
        example = examples.value_for(tool["parameters"], tool["parameters"].get("$defs"), usual.__getitem__)
        example |= {name: False for name, value in example.items() if value is True}
        for path in spoiling.places(example):
            parts = [part for part in spoiling.spoilers(example, path) if fuzzer.is_drawn()]
            for part in parts:
                world.provider.script(calling((tool["name"], json.dumps(spoiling.with_part(example, path, part)))))
                fuzzer.tool_calls += len(rows(api.turn(api.new_conversation(**fields))))
                fuzzer.read_log(tool["name"], f"{path} {ascii(part)[:100]}")
