"""Drives the adapters without a daemon: a reader over given bytes, or a whole call to a fake."""

import json
from dataclasses import dataclass

from eyas.conversations.blocks import Text, Thinking, ToolCall
from eyas.conversations.draft import Draft
from eyas.conversations.records import Message
from eyas.providers.call import list_models, stream_answer
from eyas.providers.failures import ProviderError
from eyas.providers.http.client import HttpClient
from eyas.providers.pacing import Pacer
from eyas.providers.registry import BUILT_IN, Endpoint
from eyas.providers.request import ModelRequest, PromptMessage
from eyas.providers.wire import adapter_for
from tests.fakes.streams import MODEL, PROVIDER_IDS
from tests.harness import FAKE_KEY

REPLY = Message(id="r", conversation_id="c", parent_id=None, seq=1, role="assistant", state="running", created_at="")


def endpoint(name, url="http://127.0.0.1:9"):
    """`name` is a provider's id, or a protocol."""
    return Endpoint(next(p for p in BUILT_IN if p.id == PROVIDER_IDS.get(name, name)), url, FAKE_KEY)


def user(*blocks):
    return PromptMessage("user", [Text(block) if isinstance(block, str) else block for block in blocks])


def assistant(*blocks):
    return PromptMessage("assistant", user(*blocks).blocks)


def model_request(*messages, model=MODEL, **fields):
    return ModelRequest(model=model, messages=list(messages or [user("hi")]), **fields)


def body_for(name, *messages, **fields):
    return json.loads(adapter_for(endpoint(name)).request(model_request(*messages, **fields)).body)


@dataclass
class Heard:
    """What a reply holds after a stream, as the daemon would store it."""

    blocks: tuple
    usage: object
    cost: object
    stop_reason: str | None
    error: tuple | None

    @classmethod
    def of(cls, events, stop_reason, error):
        draft = Draft(REPLY)
        draft.add(events)
        failure = error and (error.kind, error.code, error.detail)
        return cls(draft.message().blocks, draft.meta.usage, draft.meta.cost, None if error else stop_reason, failure)

    @property
    def text(self):
        return "".join(block.text for block in self.blocks if isinstance(block, Text))

    @property
    def thinking(self):
        return "".join(block.text for block in self.blocks if isinstance(block, Thinking))

    @property
    def calls(self):
        return [block for block in self.blocks if isinstance(block, ToolCall)]


def read(name, reads, model=MODEL):
    reader = adapter_for(endpoint(name)).reader(model)
    events = [event for data in reads for event in reader.feed(data)] + reader.finish()
    return Heard.of(events, reader.stop_reason, reader.error)


async def ask(name, url, *messages, **fields):
    http, events = HttpClient(), []
    try:
        reason = await stream_answer(
            http, Pacer(), endpoint(name, url), model_request(*messages, **fields), events.extend
        )
    except ProviderError as error:
        return Heard.of(events, None, error)
    finally:
        http.direct.close_idle(0)
    return Heard.of(events, reason, None)


async def listed(name, url):
    http = HttpClient()
    try:
        return await list_models(http, endpoint(name, url))
    finally:
        http.direct.close_idle(0)
