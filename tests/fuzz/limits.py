"""Each limit refuses quickly, in a daemon that cannot take more memory than its cap.

A flood has no end, so only a limit can stop it.
"""

import io
import itertools
import json
import re
import resource
import socket
import struct
import zipfile
from contextlib import suppress
from pathlib import Path
from traceback import format_exception

import httpx2
import psutil

from tests.fakes import claude_cli, mcp_admin, streams
from tests.fakes.agent import allow, one_call, read, statuses, write
from tests.fakes.agent import run as run_command
from tests.fakes.mcp_server import stdio
from tests.fakes.plans import PLANNED, skill_text
from tests.fakes.provider import DONE, Response, delta, event
from tests.fuzz.world import ROUTINE, staged
from tests.harness import PATIENCE, eventually

MIB = 2**20
QUOTA_MB = 200
# Linux then refuses the daemon more private memory, threads' stacks included. It is what the daemon may add.
CAP = 512 * MIB
# Of the daemon's CPU for one refusal. Wall-clock time would measure the machine's load.
MOST_SECONDS = 5
# Where a client gives up on being stopped.
FLOOD = 1024 * MIB

LIMITS = {}


def limit(stated, is_slow=False):
    def register(case):
        LIMITS[stated] = case, is_slow
        return case

    return register


def run(options, found):
    with staged(options.folder / "limits", f"storage.attachmentsPerUserMb: {QUOTA_MB}") as world:
        daemon = psutil.Process(world.daemon.process.pid)
        # Libraries that are loaded on first use are no part of any limit.
        world.server()
        world.api.ok("GET", "/openapi.json")
        daemon.rlimit(resource.RLIMIT_DATA, (_status(daemon, "VmData") + CAP,) * 2)
        for stated, (case, is_slow) in LIMITS.items():
            if not re.search(options.match, stated) or (is_slow and options.scale < 1):
                continue
            world.reset()
            Path(f"/proc/{daemon.pid}/clear_refs").write_text("5")
            size, cpu, logged = _status(daemon, "VmRSS"), sum(daemon.cpu_times()[:2]), len(world.daemon.log)
            try:
                case(world)
            except Exception as error:
                found(f"{stated}: {''.join(format_exception(error, limit=-2, chain=False))}")
            seconds, grown = sum(daemon.cpu_times()[:2]) - cpu, _status(daemon, "VmHWM") - size
            print(f"  {stated}: {seconds:.2f} s, {grown / MIB:+.0f} MiB", flush=True)
            if seconds > MOST_SECONDS:
                found(f"{stated}: the refusal took {seconds:.1f} s")
            if failures := re.findall(r'.*(?:"level":"error"|MemoryError).*', world.daemon.log[logged:]):
                found(f"{stated}: {failures[0][:200]} {failures[0][-400:]}")


def _status(process, name):
    return int(re.search(rf"{name}:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) * 1024


def _refused(response, code):
    assert response.json().get("code") == code, f"{response.status_code} {response.text[:300]}"


def _opened(world, line, *headers):
    connection = socket.create_connection(("127.0.0.1", httpx2.URL(world.daemon.url).port), PATIENCE * 3)
    lines = (f"{line} HTTP/1.1", "Host: localhost", f"Authorization: {world.api.headers['authorization']}", *headers)
    connection.sendall("".join(f"{one}\r\n" for one in lines).encode())
    return connection


def _flood(connection, piece):
    """What the daemon answers."""
    for _ in range(FLOOD // len(piece)):
        with suppress(BlockingIOError):
            connection.setblocking(False)
            return connection.recv(2**16)
        connection.settimeout(PATIENCE * 3)
        with suppress(ConnectionError):
            connection.sendall(piece)
    raise AssertionError("it was never stopped")


def _endless_body(world, line, content_type="application/json", beginning=b" ", piece=b" " * MIB):
    with _opened(world, line, f"Content-Type: {content_type}", "Transfer-Encoding: chunked", "") as connection:
        connection.sendall(b"%x\r\n%b\r\n" % (len(beginning), beginning))
        answer = _flood(connection, b"%x\r\n%b\r\n" % (len(piece), piece))
    assert answer.startswith(b"HTTP/1.1 413"), answer[:200]


def _here(world):
    return f"/conversations/{world.api.new_conversation(title='Limits')}"


def _upload(world, path, content, name="a.bin"):
    return world.api.post(path, files={"file": (name, content)})


@limit("A request's head: 16 KiB")
def head(world):
    with _opened(world, "GET /") as connection:
        assert _flood(connection, b"A: " + b"a" * 4096 + b"\r\n").startswith(b"HTTP/1.1 431")


@limit("A body: 256 KiB")
def small_body(world):
    for line in ("POST /api/v1/auth/login", "POST /api/v1/conversations", "POST /mcp"):
        _endless_body(world, line)


@limit("A body with messages: 16 MiB")
def large_body(world):
    _endless_body(world, f"POST /api/v1{_here(world)}/messages")


@limit("A body of very many, or very deep, values", is_slow=True)
def many_values(world):
    for path, body in (
        ("/model/complete", b'{"messages": [%b{}]}' % (b'{"role":"user","content":""},' * 500_000)),
        (f"{_here(world)}/messages", b'{"content": "a", "attachmentIds": [%b""]}' % (b'"ab",' * 3_000_000)),
        ("/mcp/tools/call", b'{"name": "a", "arguments": {"a": [%b{}]}}' % (b"{}," * 80_000)),
        ("/conversations", b"[" * 200_000),
    ):
        assert world.api.post(path, content=body).is_client_error, path


@limit("Bodies under way: 128 MiB a user", is_slow=True)
def many_bodies(world):
    here, connections = _here(world), []
    try:
        for _ in range(CAP * 2 // (15 * MIB)):
            connections.append(one := _opened(world, f"POST /api/v1{here}/messages", f"Content-Length: {16 * MIB}", ""))
            one.sendall(b" " * 15 * MIB)
            with suppress(BlockingIOError):
                one.setblocking(False)
                assert one.recv(99).startswith(b"HTTP/1.1 429")
                return
        raise AssertionError("none was refused")
    finally:
        for one in connections:
            one.close()


@limit("A body that no route reads", is_slow=True)
def unread_bodies(world):
    conversation = world.queue()["conversation_id"]
    line = f"GET /api/v1/conversations/{conversation}/stream"
    connections = [_opened(world, line, f"Content-Length: {48 * MIB}", "") for _ in range(CAP // (47 * MIB) + 2)]
    for one in connections:
        with suppress(ConnectionError):
            one.sendall(b" " * 47 * MIB)
    assert world.api.get("/health").is_success
    for one in connections:
        one.close()


@limit("A message: 2 MiB")
def message(world):
    _refused(world.api.post(f"{_here(world)}/messages", json={"content": "é" * (MIB + 1)}), "too_large")


@limit("An upload: 50 MiB")
def upload(world):
    path, part = f"{_here(world)}/attachments", b'--a\r\nContent-Disposition: form-data; name="file"'
    _refused(_upload(world, path, bytes(50 * MIB + 1)), "too_large")
    for beginning in (part + b'; filename="a"\r\n\r\n', part + b"\r\n\r\n", part):
        _endless_body(world, f"POST /api/v1{path}", "multipart/form-data; boundary=a", beginning)


@limit("An upload's parts: 16")
def parts(world):
    path, part = f"{_here(world)}/attachments", b'--a\r\nContent-Disposition: form-data; name="b"\r\n\r\n%b\r\n'
    _endless_body(world, f"POST /api/v1{path}", "multipart/form-data; boundary=a", part % b"", part % bytes(400_000))
    form = {"content-type": "application/x-www-form-urlencoded"}
    assert world.api.post(path, content=b"a&" * 24 * MIB, headers=form).is_client_error


@limit("A message's attachments: 100 MiB, and a user's", is_slow=True)
def attachments(world):
    here, content = _here(world), bytes(45 * MIB)
    ids = [_upload(world, f"{here}/attachments", content).json()["id"] for _ in range(QUOTA_MB // 45)]
    _refused(world.api.post(f"{here}/messages", json={"content": "a", "attachmentIds": ids}), "too_large")
    _refused(_upload(world, f"{_here(world)}/attachments", content), "attachment_quota")
    world.api.ok("DELETE", here)


def _socket(world):
    headers = ("Upgrade: websocket", "Connection: upgrade", "Sec-WebSocket-Version: 13")
    connection = _opened(world, "GET /ws", *headers, f"Sec-WebSocket-Key: {'a' * 22}==", "")
    assert connection.recv(2**16).startswith(b"HTTP/1.1 101")
    return connection


def _frame_head(length):
    return struct.pack(">BBQI", 0x81, 0xFF, length, 0)


@limit("A websocket message: 16 MiB", is_slow=True)
def frame(world):
    with _socket(world) as connection, suppress(ConnectionError):
        connection.sendall(_frame_head(2**40))
        # A client need not heed the close.
        for _ in range(CAP // MIB + 64):
            connection.sendall(b" " * MIB)
        assert struct.pack(">BBH", 0x88, 2, 1009) in connection.recv(2**16)


@limit("A websocket's commands that wait: 48 MiB", is_slow=True)
def unread_answers(world):
    """Its client does not read, so each answer, which quotes the id, holds up the next command."""
    command = json.dumps({"type": "stop", "conversationId": "a" * 15 * MIB}).encode()
    daemon = psutil.Process(world.daemon.process.pid)
    with _socket(world) as connection, suppress(ConnectionError):
        port = connection.getsockname()[1]
        for _ in range(CAP // len(command) + 8):
            connection.sendall(_frame_head(len(command)) + command)
    eventually(lambda: not any(one.raddr and one.raddr.port == port for one in daemon.net_connections()))
    eventually(lambda: _status(daemon, "VmRSS") < CAP / 2)


def _archive(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


@limit("A skill: 256 KiB; its archive: 30 MiB and 1,000 files")
def skill(world):
    main = {"SKILL.md": skill_text()}
    _refused(_upload(world, "/skills/upload", skill_text(body="a" * MIB), "a.md"), "skill_too_large")
    _refused(_upload(world, "/skills/upload", _archive(main | {"a": bytes(31 * MIB)})), "too_large")
    _refused(_upload(world, "/skills/upload", _archive(main | {str(n): "" for n in range(1000)})), "skill_archive")


@limit("An archive that lies about its size", is_slow=True)
def lying_archive(world):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        with archive.open("SKILL.md", "w") as member:
            for _ in range(CAP // MIB + 64):
                member.write(bytes(MIB))
        archive.getinfo("SKILL.md").file_size = 100
    _refused(_upload(world, "/skills/upload", content.getvalue()), "skill_archive")


@limit("A design: 2 MiB")
def design(world):
    assert world.api.post("/designs", json={"name": "A", "markup": "<p>" * MIB}).status_code == 413
    assert _upload(world, "/designs/upload", b"<p>" * MIB, "a.html").status_code == 413


@limit("An import: 200,000 files; its archive: 64 MiB or 100 times its size")
def imported(world):
    here = f"/imports/{world.api.ok('POST', '/imports', {})['id']}"
    assert world.api.post(f"{here}/selection", json={"names": ["a"] * 200_001}).is_client_error
    _upload(world, f"{here}/files", _archive({f"{n}.md": bytes(7 * MIB) for n in range(10)}), "a.zip")
    world.api.ok("POST", f"{here}/preview")
    eventually(lambda: world.api.ok("GET", "/imports")["current"]["state"] != "previewing")
    outcome = world.api.get("/imports").text + world.api.get(f"{here}/entries").text
    assert "import_bomb" in outcome, outcome


@limit("A user's routines: 200", is_slow=True)
def routines(world):
    routine = ROUTINE | {"agentId": world.lasting["agent_id"]}
    assert next(n for n in range(201) if world.api.post("/routines", json=routine).is_client_error) == 200


def _endless(piece, beginning=b""):
    return itertools.chain([beginning], itertools.repeat(piece, FLOOD // len(piece)))


def _failure(world, response, **fields):
    world.provider.script(response)
    turn = world.api.turn(world.api.new_conversation(title="Limits"), **fields)
    return (turn.meta["error"] or {}).get("code")


@limit("A provider's event: 32 MiB")
def provider_event(world):
    assert _failure(world, Response(_endless(b"a" * MIB, b"data: "))) == "bad_stream"


@limit("A provider's answer: 16 Mi characters")
def provider_answer(world):
    assert _failure(world, Response(_endless(delta(content="a" * MIB)))) == "bad_stream"


@limit("A provider's stream: 128 MiB", is_slow=True)
def provider_stream(world):
    arguments = delta(tool_calls=[{"index": 0, "function": {"arguments": "a" * MIB}}])
    assert _failure(world, Response(_endless(arguments))) == "bad_stream"


@limit("A provider's calls in one answer: 128")
def provider_calls(world):
    calls = [delta(tool_calls=[{"index": n, "function": {"name": "a"}}]) for n in range(50_000)]
    assert _failure(world, Response([b"".join(calls), event({"error": "The end."})])) == "provider_error"


@limit("A provider's error: 64 KiB; its list of models: 64 MiB", is_slow=True)
def provider_error(world):
    assert _failure(world, Response(_endless(b"[" * MIB), 400)) == "provider_rejected"
    usual, world.provider.listing = world.provider.listing, lambda request: Response(_endless(b" " * MIB))
    try:
        assert world.api.post("/model/providers/vllm/models/refresh").status_code == 502
    finally:
        world.provider.listing = usual


@limit("Objects looked for in a model's answer: 1,000")
def model_objects(world):
    world.provider.script(streams.answer("chat", ['{"a"' * (MIB // 4) + PLANNED]))
    assert world.api.turn(world.api.new_conversation(title="Limits"), planFirst=True).meta["card"] is None


@limit("A CLI's line: 32 MiB")
def cli_line(world):
    world.claude()
    script = claude_cli.script(["raw", "{"], ["raw", "a", 33 * MIB], "hang")
    turn = world.api.turn(
        world.api.new_conversation(title="A"), script, provider="claude-code", model="claude-code-default"
    )
    assert turn.meta["error"]["code"] == "cli_protocol", turn.meta


@limit("An MCP server's message: 16 MiB", is_slow=True)
def mcp_message(world):
    mcp_admin.add(world.api, stdio())
    row = mcp_admin.called(world.api, world.provider, "mcp_fake_big", {"text": str(40 * MIB)})
    assert "16 MiB" in row["output"], row["output"][:200]


def _tool_row(world, call):
    allow(world.api, "write_file", "run_command")
    conversation = world.api.new_conversation(title="Limits", workingDirectories=[str(world.folder)])
    return one_call(world.api, world.provider, conversation, call)


@limit("A file that is read: 64 KiB of its first 256 MiB; one that is written: 8 MiB", is_slow=True)
def files(world):
    with (world.folder / "huge.txt").open("w") as file:
        file.write("a\n" * MIB)
        file.truncate(2**40)
    assert len(_tool_row(world, read("huge.txt"))["output"]) <= 2**16
    assert _tool_row(world, ("read_file", {"path": "huge.txt", "offset": 2**30}))["status"] == "failed"
    (world.folder / "huge.txt").unlink()
    name, arguments = write("a.txt", "a" * (8 * MIB + 1))
    call = delta(tool_calls=[{"index": 0, "id": "a", "function": {"name": name, "arguments": json.dumps(arguments)}}])
    world.provider.script(Response([call, delta("tool_calls"), DONE]))
    turn = world.api.turn(world.api.new_conversation(title="Limits", workingDirectories=[str(world.folder)]))
    assert statuses(turn) == ["failed"] and not (world.folder / "a.txt").exists()


@limit("A command's output: 64 MiB")
def output(world):
    row = _tool_row(world, run_command("/usr/bin/yes"))
    assert row["status"] == "failed" and len(row["output"]) <= 2**16, row["status"]
