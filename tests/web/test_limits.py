"""The smallest case of each limit that `make fuzz` has found missing. It tries them all at their real size."""

import socket
from contextlib import asynccontextmanager
from types import SimpleNamespace

import httpx2
import pytest
import trio
from hypercorn.protocol import ws_stream
from quart import websocket
from quart_trio import QuartTrio
from werkzeug.exceptions import RequestEntityTooLarge
from wsproto.events import BytesMessage

import web.server  # noqa: F401 - it replaces Hypercorn's buffer
from eyas.errors import Refusal
from tests.harness import PATIENCE, Daemon
from web import bodies, socket_limits


def opened(daemon, line):
    connection = socket.create_connection(("127.0.0.1", httpx2.URL(daemon.url).port), PATIENCE)
    lines = (f"{line} HTTP/1.1", "Host: localhost", f"Authorization: Bearer {daemon.token}", "")
    connection.sendall("".join(f"{one}\r\n" for one in lines).encode())
    return connection


async def test_a_body_with_no_stated_length_ends_at_the_limit_though_it_is_being_read(monkeypatch):
    monkeypatch.setattr(bodies, "LARGEST_BODY", 10)
    body = bodies.LimitedRequest.body_class(None, 10)
    body.append(b"123456")
    assert await anext(body) == b"123456"
    body.append(b"123456")
    with pytest.raises(RequestEntityTooLarge):
        await anext(body)


async def test_a_users_large_bodies_share_one_limit_while_they_are_under_way(monkeypatch):
    monkeypatch.setattr(bodies, "MOST_SENDING", 150_000)
    shares = bodies.Shares()

    @asynccontextmanager
    async def sent(user, size):
        request = SimpleNamespace(body=bodies.LimitedRequest.body_class(None, None))
        with shares.charging(user, request, is_upload=False):
            request.body.append(bytes(size))
            await anext(request.body)
            yield

    async with sent("ada", 140_000), sent("ada", 20_000), sent("bob", 140_000):
        with pytest.raises(Refusal, match="Too many large requests"):
            await sent("ada", 70_000).__aenter__()
    async with sent("ada", 140_000):
        pass


def test_no_more_is_kept_of_a_websocket_message_that_has_been_refused():
    buffer = ws_stream.WebsocketBuffer(10)
    for _ in range(3):
        with pytest.raises(ws_stream.FrameTooLargeError):
            buffer.extend(BytesMessage(bytes(11), message_finished=False))
    assert buffer.value is None


async def test_a_socket_is_closed_when_too_much_of_what_it_has_sent_is_unread(monkeypatch):
    monkeypatch.setattr(socket_limits, "MOST_UNREAD", 10_000)
    app, sent = QuartTrio(__name__), []

    @app.websocket("/")
    async def deaf():
        await websocket.accept()
        await trio.sleep_forever()

    async def receive():
        await trio.lowlevel.checkpoint()
        return {"type": "websocket.disconnect"} if sent[1:] else {"type": "websocket.receive", "text": "a"}

    async def send(message):
        sent.append(message)

    scope = {"path": "/", "query_string": b"", "scheme": "ws", "headers": [(b"host", b"localhost")]}
    await socket_limits.LimitedSocket(app, scope)(receive, send)
    assert sent[-1] == {"type": "websocket.close", "code": 1008}


def test_a_user_has_a_quota_and_an_odd_target_is_no_failure(tmp_path, provider):
    with Daemon(tmp_path, "storage.attachmentsPerUserMb: 1") as daemon:
        api, other = daemon.api, daemon.add_user("ada", "user")
        api.use(provider)
        first, second = api.new_conversation(title="First"), api.new_conversation()

        def attach(client, conversation):
            return client.post(
                f"/conversations/{conversation}/attachments", files={"file": b"\x89PNG\r\n\x1a\n" * 80_000}
            )

        api.turn(first, attachmentIds=[attach(api, first).json()["id"]])
        for refused in (attach(api, second), api.post(f"/conversations/{first}/fork", json={})):
            assert (refused.status_code, refused.json()["code"]) == (413, "attachment_quota")
        assert sum(file.is_file() for file in (daemon.home / "data" / "attachments").rglob("*")) == 1
        assert attach(other, other.new_conversation()).status_code == 201
        api.ok("DELETE", f"/conversations/{first}")
        assert attach(api, second).status_code == 201

        for target, status in (("?a", b"200"), ("http://[", b"200"), ("http://localhost/api/v1/users/a", b"405")):
            with opened(daemon, f"GET {target}") as connection:
                assert connection.recv(12)[9:] == status
    assert '"level":"error"' not in daemon.log
