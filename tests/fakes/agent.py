"""Scripts a model that calls tools."""

import itertools
import json

from tests.fakes import streams
from tests.fakes.provider import chat_answer

_numbers = itertools.count()


def calling(*calls, says=(), protocol="chat"):
    """One step. Each call is a tool's name and its arguments, or the text that stands for them."""
    made = [
        streams.Call(f"call_{next(_numbers)}", name, sent if isinstance(sent, str) else json.dumps(sent))
        for name, sent in calls
    ]
    return streams.answer(protocol, list(says), calls=made)


def write(path, content="text"):
    return "write_file", {"path": str(path), "content": content}


def read(path):
    return "read_file", {"path": str(path)}


def run(command, **more):
    return "run_command", {"command": command, **more}


def rows(turn):
    return turn.frames[-1]["message"]["toolCalls"]


def statuses(turn):
    return [row["status"] for row in rows(turn)]


def results_in(call):
    """What a Chat Completions request tells the model that its calls gave."""
    return [message["content"] for message in call["messages"] if message["role"] == "tool"]


def allow(api, *tools, **narrowed):
    return [api.ok("POST", "/autonomy/rules", {"tool": tool, **narrowed}) for tool in tools]


def one_call(api, provider, conversation, call, **fields):
    """The row of a call that the model makes once."""
    answers = iter([calling(call)])
    judge = provider.answer
    provider.answer = lambda request: next(answers, chat_answer("Done.")) if "tools" in request.body else judge(request)
    (row,) = rows(api.turn(conversation, fields.pop("content", "hi"), **fields))
    provider.answer = judge
    return row
