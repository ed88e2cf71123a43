"""Fifty specialists at once against one, and how soon Stop ends a subtree."""

import time
from statistics import median

import psutil

from tests.bench import subjects
from tests.bench.model import words
from tests.fakes import claude_cli
from tests.fakes.agent import calling, rows
from tests.fakes.crew import specialist
from tests.fakes.provider import FakeProvider, Response
from tests.harness import Daemon, eventually
from tests.web.clis.kit import CLI, NO_SPARES, processes, with_fake_cli

MANY, ROUNDS = 50, 3
# Two seconds of text, which is little for a real specialist.
TOKENS, RATE = 100, 50


def fan_out(folder, model_url):
    """The parent's own model answers at once, so that it does not pad both times."""
    with Daemon(folder) as daemon, FakeProvider() as lead:
        api, process = daemon.api, psutil.Process(daemon.process.pid)
        api.ok("PATCH", "/agents/researcher", subjects.connect(daemon, model_url))
        api.use(lead, "lmstudio")

        def seconds(count):
            calls = calling(*[specialist(f"count={TOKENS} rate={RATE}", "Researcher")] * count)
            lead.script(Response([b"".join(calls.steps)]))
            conversation, began = api.new_conversation(title="Bench"), time.perf_counter()
            turn = api.start_turn(conversation)
            for _ in range(count + 1):
                turn.until("tool")
            # The first result: the others are about to end, and are at their largest.
            sizes.append(process.memory_info().rss)
            took = turn.finish() and time.perf_counter() - began
            assert [row["output"] for row in rows(turn)] == ["".join(words(TOKENS)).strip()] * count
            return took

        sizes = []
        one = median(seconds(1) for _ in range(ROUNDS))
        before = process.memory_info().rss
        many = median(seconds(MANY) for _ in range(ROUNDS))
    return {"one_s": one, "many_s": many, "mb_each": (max(sizes) - before) / MANY / 1e6}


def stop_ms(folder):
    """Each CLI ignores SIGTERM, and has started a process that has detached and ignores it too."""
    config = NO_SPARES + "privacy.loopbackIsLocal: false"
    with with_fake_cli(folder, config) as daemon, FakeProvider() as lead:
        (api := daemon.api).use(lead)
        api.ok("PATCH", CLI, {"maxConcurrent": 8})
        api.ok("PATCH", "/agents/tester", {"providerId": "claude-code", "modelId": "claude-code-default"})
        lead.script(calling(*[specialist(claude_cli.script("fork", "hang"), "Tester")] * 8))
        turn = api.start_turn(conversation := api.new_conversation(title="Bench"))
        eventually(lambda: len([one for one in processes(daemon) if _is_detached(one)]) == 8)
        began = time.perf_counter()
        api.ok("POST", f"/conversations/{conversation}/stop")
        eventually(lambda: not processes(daemon))
        took = time.perf_counter() - began
        assert turn.finish().meta["outcome"] == "stopped"
    return took * 1000


def _is_detached(process):
    try:
        return process.name() == "sh"
    except psutil.Error:
        return False
