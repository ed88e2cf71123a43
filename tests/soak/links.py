"""A client's connection to one turn, by SSE or by websocket. Making one returns once the daemon has acknowledged."""

import json
import logging
from contextlib import ExitStack

import httpx2
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from tests.harness import Stream

BROKEN = (httpx2.TransportError, WebSocketException, OSError)

# It takes a message that arrives after an abrupt close for a bug of its own.
logging.getLogger("websockets").setLevel(logging.CRITICAL)


class Refused(Exception):
    def __init__(self, status, body):
        super().__init__(status, body)
        self.status = status


def accepted(response):
    if not response.is_success:
        raise Refused(response.status_code, response.read().decode())
    return response


class SseLink:
    def __init__(self, api, method, path, body=None, **options):
        response = api.send(api.build_request(method, path, json=body, **options), stream=True)
        self._stream = Stream(accepted(response))
        self.close = self._stream.close

    @classmethod
    def send(cls, api, conversation, message):
        return cls(api, "POST", f"/conversations/{conversation}/messages", message)

    @classmethod
    def watch(cls, api, conversation, event_id):
        return cls(api, "GET", f"/conversations/{conversation}/stream", headers={"Last-Event-ID": event_id})

    def __iter__(self):
        """Frames, with the event id that follows them."""
        for frame in self._stream._events:
            yield self._stream.ids[-1], [frame]


class SocketLink:
    def __init__(self, api, turn_id=None, **command):
        self._turn_id, self._unread, self._patience = turn_id, [], api.timeout.read
        url = str(api.base_url).replace("http", "ws").replace("/api/v1/", "/ws")
        login = {"authorization": api.headers["authorization"]}
        with ExitStack() as stack:
            options = {"proxy": None, "max_queue": 1, "ping_interval": None, "close_timeout": 0}
            self._socket = stack.enter_context(connect(url, additional_headers=login, **options))
            self._socket.send(json.dumps(command))
            while self._turn_id is None:
                self._receive()
            self.close = stack.pop_all().close

    @classmethod
    def send(cls, api, conversation, message):
        return cls(api, type="send", conversationId=conversation, message=message)

    @classmethod
    def watch(cls, api, conversation, event_id):
        return cls(api, event_id.partition(".")[0], type="watch", conversationId=conversation, lastEventId=event_id)

    def _receive(self):
        for item in json.loads(self._socket.recv(self._patience)):
            if item["type"] == "refused":
                raise Refused(item["status"], item["error"])
            if item["type"] == "accepted":
                self._turn_id = item["turnId"]
            if item["type"] == "frames":
                self._unread.append(item)

    def __iter__(self):
        while True:
            items, self._unread = [item for item in self._unread if item["turnId"] == self._turn_id], []
            for item in items:
                yield item["lastEventId"], item["frames"]
            if any(item["lastEventId"].endswith(".done") for item in items):
                return
            # Heartbeats would keep a read from ever timing out, so the client gets to look at its clock.
            yield None, []
            self._receive()
