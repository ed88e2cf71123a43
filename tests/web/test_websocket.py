import json
from contextlib import asynccontextmanager

import pytest
import trio
from trio_websocket import ConnectionClosed, open_websocket_url

from tests.fakes.provider import Gate
from tests.harness import PATIENCE


class Tab:
    def __init__(self, socket):
        self.socket, self.items, self._unread = socket, [], []

    async def send(self, **command):
        await self.socket.send_message(json.dumps(command))

    async def until(self, item_type, frame_type=None):
        with trio.fail_after(PATIENCE):
            while True:
                while not self._unread:
                    self._unread = json.loads(await self.socket.get_message())
                self.items.append(item := self._unread.pop(0))
                if item["type"] == item_type and (not frame_type or frame_type in [f["type"] for f in item["frames"]]):
                    return item

    @property
    def text(self):
        frames = [frame for item in self.items for frame in item.get("frames", ())]
        return "".join(frame["text"] for frame in frames if frame["type"] == "text")


@asynccontextmanager
async def open_tab(daemon, client=None):
    headers = [("authorization", (client or daemon.api).headers["authorization"])]
    async with open_websocket_url(daemon.url.replace("http", "ws") + "/ws", extra_headers=headers) as socket:
        tab = Tab(socket)
        await tab.until("resync")
        yield tab


async def test_two_tabs_stay_in_step_and_a_stranger_hears_nothing(api, daemon, provider):
    provider.say("one ", gate := Gate(), "two")
    stranger = daemon.add_user("eve", "admin")
    async with open_tab(daemon) as sender, open_tab(daemon) as other, open_tab(daemon, stranger) as eve:
        await sender.send(type="send", requestId="r", message={"content": "hi"})
        conversation = (await sender.until("accepted"))["conversationId"]
        assert (await other.until("message"))["message"]["content"] == "hi"
        for tab in (other, eve):
            await tab.send(type="watch", conversationId=conversation)
        await other.until("frames", "text")
        gate.open()
        for tab in (sender, other):
            await tab.until("frames", "done")
            assert tab.text == "one two"

        await sender.send(type="send", conversationId=conversation, message={"content": "more"})
        await other.until("frames", "done")
        assert other.text == "one twoHello there."
        await eve.send(type="stop", conversationId=conversation)
        assert [(await eve.until("refused"))["status"] for _ in range(2)] == [404, 404]
        assert {item["type"] for item in eve.items} == {"resync", "refused"}


async def test_a_new_socket_picks_up_where_the_old_one_was(api, daemon, provider):
    provider.say("one ", gate := Gate(), "two", Gate())
    async with open_tab(daemon) as tab:
        await tab.send(type="send", message={"content": "hi"})
        seen = await tab.until("frames", "text")
    gate.open()
    async with open_tab(daemon) as tab:
        await tab.send(type="watch", conversationId=seen["conversationId"], lastEventId=seen["lastEventId"])
        await tab.until("frames", "text")
        await tab.send(type="stop", conversationId=seen["conversationId"])
        done = (await tab.until("frames", "done"))["frames"][-1]
        assert (tab.text, done["turnMeta"]["outcome"]) == ("two", "stopped")


async def test_stop_does_not_wait_behind_a_long_message_that_waits_for_the_disk(api, daemon, provider):
    provider.say("one ", gate := Gate())
    running, other = api.new_conversation(), api.new_conversation()
    api.start_turn(running).until("text")
    async with open_tab(daemon) as tab:
        with daemon.database() as db:
            db.execute("BEGIN IMMEDIATE")
            await tab.send(type="send", conversationId=other, message={"content": "word " * 60_000})
            await tab.send(type="stop", conversationId=running)
            gate.wait_for_hang_up()
        assert (await tab.until("accepted"))["conversationId"] == other


async def test_a_socket_subscribes_again_when_the_hub_restarts(api, daemon):
    async with open_tab(daemon) as tab:
        api.ok("POST", "/admin/actors/kill", {"path": "hub"})
        await tab.until("resync")
        made = api.new_conversation()
        assert (await tab.until("conversation"))["conversation"]["id"] == made


async def test_bad_commands_are_refused_and_the_socket_lives_on(api, daemon):
    async with open_tab(daemon, daemon.add_user("guest", "guest")) as tab:
        for garbage in ("{", '{"type": "dance"}', b"\xff", '{"type": "watch"}', "", b""):
            await tab.socket.send_message(garbage)
            assert (await tab.until("refused"))["status"] == 400
        await tab.send(type="send", requestId="r", message={"content": "hi"})
        refused = await tab.until("refused")
        assert (refused["requestId"], refused["status"]) == ("r", 403)


async def test_a_socket_closes_at_logout_and_at_shutdown(api, daemon):
    session = daemon.login("owner")
    for client, end, code in [
        (session, lambda: session.post("/auth/logout"), 4401),
        (api, daemon.process.terminate, 1001),
    ]:
        async with open_tab(daemon, client) as tab:
            end()
            with pytest.raises(ConnectionClosed) as closed:
                await tab.until("nothing")
            assert closed.value.reason.code == code
    assert daemon.process.wait(PATIENCE) == 0
