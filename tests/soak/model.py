"""A model that follows the plan which a message names, and never words an answer the same way twice."""

import itertools
import json
import re
import socket
import time

from tests.fakes.agent import calling
from tests.fakes.provider import CUT, FakeProvider, Gate, chat_answer

BETWEEN_WORDS = 0.015


class Plan:
    """Steps of tool calls, and then an answer of some words. A step may also be CUT, or a Gate."""

    def __init__(self, steps=(), words=6):
        self.steps, self.words, self.position = list(steps), words, 0
        self.answers = set()


class _Pause(Gate):
    def __init__(self, mishaps):
        self._mishaps = mishaps

    def hold(self, connection):
        time.sleep(self._mishaps.strikes("stall a stream") or BETWEEN_WORDS)
        if self._mishaps.strikes("cut a stream"):
            connection.shutdown(socket.SHUT_RDWR)
            raise ConnectionError


class Model(FakeProvider):
    def __init__(self, mishaps):
        super().__init__()
        self.plans = {}
        self._pause, self._numbers = _Pause(mishaps), itertools.count()

    def respond_to(self, request):
        if request.method == "GET":
            return self.listing(request)
        asked = json.dumps([one["content"] for one in request.body["messages"] if one["role"] == "user"])
        names = re.findall(r"Follow (\w+)\.", asked)
        if re.search(r"<call>.*(\./allowed|written/effect)", asked):
            return chat_answer("ALLOW")
        # The judge of anything else, a title or a note to remember.
        if "tools" not in request.body or not (plan := names and self.plans.get(names[-1])):
            return chat_answer("ASK")
        number, step = next(self._numbers), plan.steps[plan.position : plan.position + 1]
        plan.position += 1
        if not step:
            words = [f"wörd{number}.{index} " for index in range(plan.words)]
            plan.answers.add("".join(words))
            return chat_answer(*(piece for word in words for piece in (word, self._pause)))
        if step[0] is CUT or isinstance(step[0], Gate):
            plan.answers.add(f"Half{number} ")
            return chat_answer(f"Half{number} ", step[0])
        response = calling(*step[0], says=[f"Step{number} "])
        response.steps.insert(-1, self._pause)
        return response
